#include "tests/rigs/amd_gpu/rocr_kernels.h"

#include <algorithm>

namespace hfb::sim {
namespace {

// ROCr still gives its kernels the 256-byte header of code object v2. That has the machine kind where a descriptor has
// the kernarg size, and leaves it zero.
constexpr i64 kHeaderSize = 256;

// Each kernel works in phases, and its 64-bit arguments give where each phase starts and where the last one ends.
// A copy has them in pairs of source and destination, three pairs if misaligned and five if aligned. All its pairs are
// equally far apart, which tells the three kernels from each other in any release and on any chip.
constexpr u32 kCopySource = 0;
constexpr u32 kCopyDestination = 1;
constexpr u32 kSecondPair = 2;
constexpr u32 kFourthPair = 6;
constexpr u32 kAlignedCopySourceEnd = 8;
constexpr u32 kMisalignedCopySourceEnd = 4;
constexpr u32 kFillStart = 0;
constexpr u32 kFillEnd = 2;
constexpr u32 kFillValue = 3;

}  // namespace

bool is_rocr_kernel(const Dispatch& dispatch) {
  // A linker never puts code on the same page as a descriptor.
  return dispatch.packet.kernel_object % kPageSize == 0 && dispatch.descriptor.kernarg_size == 0 &&
         dispatch.descriptor.entry_offset == kHeaderSize;
}

void run_rocr_kernel(const Dispatch& dispatch, GpuView& memory) {
  const auto argument = [&](u32 index) {
    const Address address = reinterpret_cast<Address>(dispatch.packet.kernarg_address) + index * sizeof(u64);
    return read_as<u64>(memory.translate(address, sizeof(u64), Access::kRead));
  };
  const auto is_pair = [&](u32 index) {
    return argument(index + 1) - argument(index) == argument(kCopyDestination) - argument(kCopySource);
  };
  if (!is_pair(kSecondPair)) {
    const u64 size = argument(kFillEnd) - argument(kFillStart);
    if (size == 0) return;
    auto* words = reinterpret_cast<u32*>(memory.translate(argument(kFillStart), size, Access::kWrite));
    std::fill_n(words, size / sizeof(u32), static_cast<u32>(argument(kFillValue)));
    return;
  }
  const bool aligned = is_pair(kFourthPair) && is_pair(kAlignedCopySourceEnd);
  const u64 size = argument(aligned ? kAlignedCopySourceEnd : kMisalignedCopySourceEnd) - argument(kCopySource);
  if (size == 0) return;
  const u8* source = memory.translate(argument(kCopySource), size, Access::kRead);
  std::memmove(memory.translate(argument(kCopyDestination), size, Access::kWrite), source, size);
}

}  // namespace hfb::sim
