#include "tests/rigs/amd_gpu/kfd/device.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>

#include "tests/rigs/amd_gpu/settings.h"
#include "tests/rigs/amd_gpu/topology.h"

namespace hfb::sim::kfd {

void start() {
  static std::once_flag once;
  std::call_once(once, [] { the<Settings>() = read_settings(/*svm_by_default=*/true); });
}

std::optional<Node> node_of(GpuId id) {
  for (Node node = 1; node < node_count(); ++node) {
    if (gpu_id_of(node) == id) return node;
  }
  return std::nullopt;
}

DeviceFile::DeviceFile() : file_(memfd_create("sim-amd-gpu", MFD_CLOEXEC)) {
  if (file_ >= 0 && ftruncate(file_, kSize) == 0 && fstat(file_, &identity_) == 0) {
    doorbells_ = reinterpret_cast<u64*>(map(kDoorbellOffset, kFirstBufferOffset - kDoorbellOffset));
  }
  if (!doorbells_) fatal("cannot make the file that holds the GPUs' memory: %s", std::strerror(errno));
}

int DeviceFile::open(Node node) {
  const std::lock_guard lock(mutex_);
  const int descriptor = fcntl(file_, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (descriptor >= 0) opened_[descriptor] = node;
  return descriptor;
}

std::optional<Node> DeviceFile::gpu_of(int descriptor) {
  const std::lock_guard lock(mutex_);
  const auto found = opened_.find(descriptor);
  if (found == opened_.end() || found->second == 0 || !is(descriptor)) return std::nullopt;
  return found->second;
}

bool DeviceFile::is(int descriptor) const {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && status.st_dev == identity_.st_dev && status.st_ino == identity_.st_ino;
}

u8* DeviceFile::map(u64 offset, u64 size) const {
  void* pages =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file_, static_cast<off_t>(offset));
  return pages == MAP_FAILED ? nullptr : static_cast<u8*>(pages);
}

void DeviceFile::discard(u64 offset, u64 size) const {
  fallocate(file_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset), static_cast<off_t>(size));
}

}  // namespace hfb::sim::kfd
