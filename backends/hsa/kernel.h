// One kernel of a loaded code object, and the layout of its arguments.
#pragma once

#include <atomic>

#include "backends/hsa/api.h"
#include "backends/hsa/device_printf.h"
#include "runtime/device/queue.h"
#include "runtime/format/amdgpu/code_object_metadata.h"

namespace hfb::hsa {

// The widest cache line of any of these GPUs. A block that shared a line with an earlier one could be read stale.
inline constexpr std::uint32_t kMinKernargAlignment = 128;

// One bit for each of a device's rings. Should there be more rings than bits, they share.
using RingSet = std::uint64_t;

// What a module's kernels have in common.
struct ModuleState {
  std::atomic<RingSet> rings_used = 0;
  std::shared_ptr<const PrintfFormats> printf_formats;  // null unless it has buffered printf
};

// What hidden arguments can ask of the ring that a kernel runs on.
struct RingResources {
  const hsa_queue_t* queue;
  const std::byte* hostcall_buffer;
  const std::byte* heap;
  const std::byte* printf_buffer;
  const std::byte* grid_state;  // null on all but the cooperative ring
};

// How far a kernel looks for what others have written before it.
enum class Acquire { as_needed, from_system };

// Immutable, and independent of the image's bytes.
class HsaKernel final : public Kernel {
 public:
  // `descriptor` is the kernel's address on the device. `module` outlives the kernel.
  static Result<std::unique_ptr<HsaKernel>> create(const KernelMetadata& metadata, std::uint64_t descriptor,
                                                   ModuleState& module);

  std::uint32_t kernarg_size() const { return kernarg_size_; }
  std::uint32_t kernarg_alignment() const { return kernarg_alignment_; }
  bool has_ring_arguments() const { return !ring_hidden_.empty(); }
  bool needs_hostcall() const { return needs_hostcall_; }
  bool needs_heap() const { return needs_heap_; }

  // Null if it does not print into a buffer.
  const std::shared_ptr<const PrintfFormats>& printf_formats() const { return printf_formats_; }

  // `block` has kernarg_size() bytes. The first fills all of it, and the second adds what depends on the ring.
  void write_arguments(MutableBytes block, const Launch& launch) const;
  void write_ring_arguments(MutableBytes block, const RingResources& ring) const {
    if (has_ring_arguments()) put_ring_arguments(block, ring);
  }

  // All but the header and the address of the arguments.
  hsa_kernel_dispatch_packet_t make_packet(const Launch& launch) const;

  void note_use(RingSet ring) const {
    if (!(rings_used_.load(std::memory_order_relaxed) & ring)) rings_used_ |= ring;
  }

  // The hidden arguments that are not simply zero.
  enum class Hidden {
    block_count,
    group_size,
    remainder,
    grid_dims,
    dynamic_lds_size,
    hostcall_buffer,  // from here on they depend on the ring
    grid_state,
    heap,
    printf_buffer,
    queue,
    private_base,
    shared_base,
  };

 private:
  struct HiddenArgument {
    Hidden kind;
    std::size_t axis;
    Parameter place;
  };

  HsaKernel(const KernelMetadata& metadata, std::uint64_t descriptor, ModuleState& module);
  void put_ring_arguments(MutableBytes block, const RingResources& ring) const;

  std::uint64_t descriptor_;
  std::atomic<RingSet>& rings_used_;
  std::uint32_t kernarg_size_;
  std::uint32_t kernarg_alignment_;
  bool uses_dynamic_stack_;
  bool needs_hostcall_ = false;
  bool needs_heap_ = false;
  std::shared_ptr<const PrintfFormats> printf_formats_;
  std::vector<HiddenArgument> hidden_, ring_hidden_;
};

}  // namespace hfb::hsa
