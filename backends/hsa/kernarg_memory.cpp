#include "backends/hsa/kernarg_memory.h"

#include <immintrin.h>

#include "backends/hsa/newer_rocr.h"
#include "runtime/base/settings.h"

namespace hfb::hsa {

// Absent if the arguments stay on the host.
std::optional<KernargMemory::Flush> KernargMemory::flush_for_vram(const Gpu& gpu) {
  const bool wanted = switch_setting("HIP_FORCE_DEV_KERNARG").value_or(gpu.chip.has(AmdHardware::kWantsKernargsInVram));
  if (!wanted || !gpu.info.has_large_bar) return std::nullopt;
  if (gpu.is_linked_by_xgmi) return Flush::fence;
  if (gpu.info.memory_flush_register && gpu.chip.has(AmdHardware::kOrderedByHdpFlush)) return Flush::flush_register;
  if (gpu.chip.has(AmdHardware::kOrderedByReadBack)) return Flush::read_back;
  return std::nullopt;
}

Result<KernargMemory> KernargMemory::allocate(const Topology& topology, const Gpu& gpu, std::size_t size) {
  // Newer command processors fetch arguments as they do code, and fault on memory that is not executable.
  const std::uint32_t flags = topology.extension_version >= kVersionWithAllocationFlags ? kAllocateExecutable : 0;
  const std::optional<Flush> in_vram = flush_for_vram(gpu);
  KernargMemory made;
  HFB_TRY(made.memory_, in_vram ? PoolMemory::allocate({gpu.memory, flags}, size, {gpu.agent, gpu.host.cpu})
                                : PoolMemory::allocate({gpu.host.kernargs, flags}, size, {gpu.agent}));
  made.flush_ = in_vram.value_or(Flush::none);
  made.flush_register_ = gpu.info.memory_flush_register;
  return made;
}

// The BAR is write-combining, which only the processor's own fences order. A read does not return before the writes
// that went ahead of it have arrived.
void KernargMemory::flush_through_bar(MutableBytes block) const {
  _mm_sfence();
  if (flush_ == Flush::flush_register) {
    *flush_register_ = 1;
    [[maybe_unused]] const std::uint32_t arrived = *flush_register_;
  } else if (flush_ == Flush::read_back) {
    _mm_mfence();
    [[maybe_unused]] const std::byte arrived = *static_cast<volatile std::byte*>(&block.back());
  }
}

}  // namespace hfb::hsa
