// What the preloaded library takes over from the C library. Everything that is not the driver's passes through.
#undef _FORTIFY_SOURCE  // which would define some of these inline

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "tests/rigs/amd_gpu/kfd/device.h"
#include "tests/rigs/amd_gpu/kfd/requests.h"
#include "tests/rigs/amd_gpu/kfd/shared_pages.h"
#include "tests/rigs/amd_gpu/kfd/sysfs.h"
#include "tests/rigs/amd_gpu/settings.h"
#include "tests/rigs/amd_gpu/topology.h"

using namespace hfb::sim;
using namespace hfb::sim::kfd;

// The C library's own function.
#define NEXT(name)                                                                         \
  [] {                                                                                     \
    static const auto next = reinterpret_cast<decltype(&::name)>(dlsym(RTLD_NEXT, #name)); \
    return next;                                                                           \
  }()

namespace {

// A forked child has not, as with the real driver, and must not take locks that its parent's threads held.
std::atomic<bool> has_driver{false};

bool is_device(std::string_view path) { return path == kComputeDevice || path.starts_with(kRenderDevice); }

int open_device(std::string_view path) {
  start();
  if (!has_driver.exchange(true)) pthread_atfork(nullptr, nullptr, [] { has_driver = false; });
  for (Node node = 0; node < node_count(); ++node) {
    if (path == (node == 0 ? kComputeDevice : kRenderDevice + std::to_string(render_minor_of(node))))
      return the<DeviceFile>().open(node);
  }
  errno = ENOENT;
  return -1;
}

FILE* fopen_with(FILE* (*next)(const char*, const char*), const char* path, const char* mode) {
  if (!path || !is_in_sysfs(path)) return next(path, mode);
  const std::optional<std::string_view> text = sysfs_text(path);
  if (!text) {
    errno = ENOENT;
    return nullptr;
  }
  // C++ streams read the descriptor, so fmemopen will not do.
  const int file = memfd_create("sim-sysfs", MFD_CLOEXEC);
  if (file < 0) return nullptr;
  FILE* stream = pwrite(file, text->data(), text->size(), 0) == std::ssize(*text) ? fdopen(file, "r") : nullptr;
  if (!stream) close(file);
  return stream;
}

// An open folder of the driver's. A real folder lends its handle.
struct Listing {
  DIR* handle;
  std::set<std::string> names;  // those not yet read
  Listing* outer;
  dirent entry{};
};
thread_local Listing* listings = nullptr;

// The link that points at the folder's listing, or at none.
Listing*& listing_of(DIR* folder) {
  Listing** link = &listings;
  while (*link && (*link)->handle != folder) link = &(*link)->outer;
  return *link;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int open(const char* path, int flags, ...) {
  if (is_device(path)) return open_device(path);
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return NEXT(open)(path, flags, mode);
}

int open64(const char* path, int flags, ...) __attribute__((alias("open")));

FILE* fopen(const char* path, const char* mode) { return fopen_with(NEXT(fopen), path, mode); }
FILE* fopen64(const char* path, const char* mode) { return fopen_with(NEXT(fopen64), path, mode); }

DIR* opendir(const char* path) {
  if (!is_in_sysfs(path)) return NEXT(opendir)(path);
  std::set<std::string> names = sysfs_names(path);
  if (names.empty()) {
    errno = ENOENT;
    return nullptr;
  }
  DIR* handle = NEXT(opendir)("/");
  if (handle) listings = new Listing{handle, std::move(names), listings};
  return handle;
}

dirent* readdir(DIR* folder) {
  Listing* listing = listing_of(folder);
  if (!listing) return NEXT(readdir)(folder);
  if (listing->names.empty()) return nullptr;
  listing->entry = {};
  listing->names.extract(listing->names.begin()).value().copy(listing->entry.d_name, sizeof(dirent::d_name) - 1);
  return &listing->entry;
}

int closedir(DIR* folder) {
  if (Listing*& listing = listing_of(folder)) delete std::exchange(listing, listing->outer);
  return NEXT(closedir)(folder);
}

int ioctl(int descriptor, unsigned long request, ...) noexcept {
  va_list rest;
  va_start(rest, request);
  void* args = va_arg(rest, void*);
  va_end(rest);
  if (_IOC_TYPE(request) != AMDKFD_IOCTL_BASE || !has_driver || !the<DeviceFile>().is(descriptor)) {
    return NEXT(ioctl)(descriptor, request, args);
  }
  if (the<Settings>().traces_calls) trace("ioctl number=%#lx", _IOC_NR(request));
  const int error = serve(_IOC_NR(request), args);
  if (error == 0) return 0;
  errno = error;
  return -1;
}

// The real driver hears of this from the kernel. An allocator may be the caller, so dlsym is avoided.
int munmap(void* pages, size_t size) noexcept {
  const auto start = reinterpret_cast<Address>(pages);
  if (has_driver && start % kPageSize == 0) the<SharedPages>().forget({start, start + round_up(size, kPageSize)});
  return static_cast<int>(syscall(SYS_munmap, pages, size));
}

// A ROCr from a newer system needs that system's C library, so a program is started by naming its loader. The kernel
// then takes the loader for the program, and a runtime that reads its own executable would find no device code.
ssize_t readlink(const char* path, char* text, size_t capacity) noexcept {
  const ssize_t size = NEXT(readlink)(path, text, capacity);
  if (size <= 0 || std::string_view(path) != "/proc/self/exe") return size;
  if (!std::string_view(text, static_cast<size_t>(size)).ends_with("/ld-linux-x86-64.so.2")) return size;
  static const char* const program = realpath(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), nullptr);
  return program ? static_cast<ssize_t>(std::string_view(program).copy(text, capacity)) : size;
}

}  // extern "C"
#pragma GCC visibility pop
