// The driver's device nodes. One sparse file in memory stands for all of them, and buffers and doorbells are offsets in
// it, so the thunk's calls of mmap need no help.
#pragma once

#include <sys/stat.h>

#include <map>
#include <mutex>
#include <optional>

#include "tests/rigs/amd_gpu/common.h"

namespace hfb::sim::kfd {

// Reads the settings, once. Every way into the driver starts with this.
void start();

// The driver's name for a GPU, which differs from its node so that a mix-up shows.
using GpuId = u32;
constexpr GpuId gpu_id_of(Node node) { return node == 0 ? 0 : 1000 + node; }
// Absent unless it names a GPU.
std::optional<Node> node_of(GpuId id);

constexpr const char* kComputeDevice = "/dev/kfd";
constexpr const char* kRenderDevice = "/dev/dri/renderD";  // and a minor number
constexpr u32 render_minor_of(Node node) { return 127 + node; }

// Thread-safe.
class DeviceFile {
 public:
  static constexpr u64 kMailboxOffset = 0x1'0000;
  static constexpr u32 kDoorbellsPerGpu = 1024;
  static constexpr u64 kFirstBufferOffset = 0x100'0000;
  static constexpr u64 kSize = u64{1} << 46;

  DeviceFile();

  // A new descriptor for a GPU's render node, or with node 0 for /dev/kfd. On failure -1, with errno set.
  int open(Node node);
  bool is(int descriptor) const;
  // Absent unless it is for a render node.
  std::optional<Node> gpu_of(int descriptor);

  // Null if the process has no room for it.
  u8* map(u64 offset, u64 size) const;
  void discard(u64 offset, u64 size) const;
  int descriptor() const { return file_; }

  u64& doorbell(Node node, u32 index) const { return doorbells_[node * kDoorbellsPerGpu + index]; }
  static u64 doorbell_offset(Node node, u32 index) {
    return kDoorbellOffset + (node * kDoorbellsPerGpu + index) * sizeof(u64);
  }

 private:
  static constexpr u64 kDoorbellOffset = 0x10'0000;

  int file_;
  struct stat identity_{};
  u64* doorbells_ = nullptr;
  std::mutex mutex_;
  std::map<int, Node> opened_;  // what each descriptor was last opened for
};

}  // namespace hfb::sim::kfd
