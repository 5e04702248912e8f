#include <dlfcn.h>

#include "runtime/base/os/shared_library.h"

namespace hfb {

Result<SharedLibrary> SharedLibrary::open(const std::string& name) {
  auto* handle = static_cast<Handle*>(dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE));
  if (!handle) return fail(Errc::no_device, printable(dlerror()));
  return SharedLibrary(handle, name);
}

void* SharedLibrary::find(const char* symbol) const { return dlsym(handle_, symbol); }

}  // namespace hfb
