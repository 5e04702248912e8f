#include "backends/opencl/hosting/platforms.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <mutex>

#include "backends/opencl/hosting/imports.h"
#include "backends/opencl/hosting/pocl.h"
#include "runtime/base/attempt.h"
#include "runtime/base/log.h"
#include "runtime/base/settings.h"

namespace hfb::opencl {
namespace {

namespace fs = std::filesystem;

struct LeftOut {
  std::mutex mutex;
  std::vector<std::string> reasons;
};

LeftOut& left_out() {
  static LeftOut& never_destroyed = *new LeftOut;
  return never_destroyed;
}

void leave_out(std::string reason) {
  log(LogLevel::info, reason);
  const std::lock_guard lock(left_out().mutex);
  left_out().reasons.push_back(std::move(reason));
}

const link_map* icd_loader() { return library_at(reinterpret_cast<const void*>(api().clGetPlatformIDs)); }

// The releases of PoCL in the loader's folder of drivers, best first. Only the first to load can be asked what it can
// do, so the best is a guess: the newest, and of equals one that was installed beside the system's.
std::vector<fs::path> listed_releases() {
  const fs::path vendors =
      setting("OCL_ICD_VENDORS").value_or(setting("OPENCL_VENDOR_PATH").value_or("/etc/OpenCL/vendors"));
  std::vector<fs::path> releases;
  std::error_code error;
  for (fs::directory_iterator entry(vendors, error), end; !error && entry != end; entry.increment(error)) {
    std::string library;
    if (entry->path().extension() == ".icd") std::getline(std::ifstream(entry->path()), library);
    if (names_pocl(library)) releases.emplace_back(library);
  }
  const auto is_added = [](const fs::path& path) {
    return path.is_absolute() && !path.native().starts_with("/usr/lib");
  };
  std::ranges::sort(releases, [&](const fs::path& a, const fs::path& b) {
    const int order = strverscmp(a.filename().c_str(), b.filename().c_str());
    return order != 0 ? order > 0 : is_added(a) > is_added(b);
  });
  return releases;
}

// The loader's own search path is lost when we make its call. It can only have been its own folder.
void* open_like_the_loader(const fs::path& name, int flags) {
  const link_map* loader = icd_loader();
  void* library = dlopen(name.c_str(), flags);
  if (library || name.has_parent_path() || !loader) return library;
  const fs::path beside = fs::path(loader->l_name).replace_filename(name);
  std::error_code absent;
  return dlopen((fs::exists(beside, absent) ? beside : name).c_str(), flags);
}

void* open_driver_library(const char* name, int flags) {
  void* pocl = names_pocl(name) ? dlopen(kPoclSoname, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  void* library = open_like_the_loader(name, pocl ? flags | RTLD_NOLOAD : flags);
  if (library) {
    adopt_pocl();
  } else if (pocl) {
    leave_out(concat(printable(name),
                     " was not tried, since only one PoCL can load in a process; to try it, set "
                     "OCL_ICD_VENDORS to its .icd file"));
  } else if (const char* reason = dlerror()) {
    leave_out(concat(printable(name), " does not load: ", printable(reason)));
  }
  return library;
}

void* open_for_icd_loader(const char* name, int flags) {
  if (!name) return dlopen(name, flags);
  void* library = nullptr;
  attempt("loading an OpenCL driver", [&] { library = open_driver_library(name, flags); });
  return library;
}

}  // namespace

Platforms start_platforms() {
  if (const link_map* loader = icd_loader()) {
    const Status rebound = rebind_imports(*loader, {{"dlopen", open_for_icd_loader}});
    if (!rebound) log(LogLevel::error, rebound.error().message);
  }
  adopt_pocl();  // the host may have loaded it
  if (const std::vector<fs::path> releases = listed_releases(); releases.size() > 1 && !has_adopted_pocl()) {
    for (const fs::path& release : releases) {
      if (open_like_the_loader(release, RTLD_LAZY)) break;
    }
  }

  Platforms platforms;
  cl_uint count = 0;
  if (api().clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS) count = 0;
  platforms.started.resize(count);
  if (count && api().clGetPlatformIDs(count, platforms.started.data(), nullptr) != CL_SUCCESS)
    platforms.started.clear();
  const std::lock_guard lock(left_out().mutex);
  platforms.left_out = left_out().reasons;
  return platforms;
}

}  // namespace hfb::opencl
