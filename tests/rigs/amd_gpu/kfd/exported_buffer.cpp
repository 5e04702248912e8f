#include "tests/rigs/amd_gpu/kfd/exported_buffer.h"

#include <fcntl.h>
#include <linux/kfd_ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <string>

namespace hfb::sim::kfd {

std::optional<ExportedBuffer> ExportedBuffer::read(int descriptor) {
  ExportedBuffer buffer;
  if (pread(descriptor, &buffer, sizeof buffer, 0) != sizeof buffer || buffer.magic != kMagic) return std::nullopt;
  return buffer;
}

bool ExportedBuffer::write(int descriptor) const { return pwrite(descriptor, this, sizeof *this, 0) == sizeof *this; }

std::optional<Window> ExportedBuffer::map() const {
  const int file = open_descriptor_of(process, device_file);
  if (file < 0) return std::nullopt;
  void* pages =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file, static_cast<off_t>(offset));
  close(file);
  if (pages == MAP_FAILED) return std::nullopt;
  return Window{.size = size,
                .storage = static_cast<u8*>(pages),
                .block = {pages, [length = size](void* mapped) { munmap(mapped, length); }},
                .vram_of = flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM ? node : 0};
}

int open_descriptor_of(int process, int descriptor) {
  return open(("/proc/" + std::to_string(process) + "/fd/" + std::to_string(descriptor)).c_str(), O_RDWR | O_CLOEXEC);
}

}  // namespace hfb::sim::kfd
