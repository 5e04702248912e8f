#include "tests/rigs/ze_cpu/host_arena.h"

#include <sys/mman.h>

namespace hfb::ze_cpu {
namespace {

constexpr std::size_t kArenaSize = std::size_t{4} << 30;

// Kernels have the address in their code, so the engine's cache serves only if it is the same in each run.
constexpr std::uintptr_t kPreferredAddress = std::uintptr_t{0x7e8} << 36;

struct Blocks {
  std::mutex mutex;
  std::map<std::size_t, std::size_t> ends = {{0, kPageSize}};  // by start, both as offsets
};

}  // namespace

MutableBytes host_arena() {
  static void* const start = mmap(reinterpret_cast<void*>(kPreferredAddress), kArenaSize, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  require(start != MAP_FAILED, "there is no address space for host memory");
  return {static_cast<std::byte*>(start), kArenaSize};
}

std::shared_ptr<std::byte> allocate_in_host_arena(std::size_t size) {
  static Blocks& blocks = *new Blocks;
  if (size > kArenaSize) return nullptr;
  size = align_up(size, kPageSize);
  std::size_t offset = 0;
  {
    const std::lock_guard lock(blocks.mutex);
    for (const auto& [start, end] : blocks.ends) {
      if (start - offset >= size) break;
      offset = end;
    }
    if (!fits(offset, size, kArenaSize)) return nullptr;
    blocks.ends[offset] = offset + size;
  }
  return {&host_arena()[offset], [offset, size](std::byte* block) {
            madvise(block, size, MADV_DONTNEED);
            const std::lock_guard lock(blocks.mutex);
            blocks.ends.erase(offset);
          }};
}

}  // namespace hfb::ze_cpu
