// The loader looks for a symbol in the global scope, and then among the dependencies of the library that was opened.
// RTLD_NEXT continues only the first search, and a runtime that came with a Python module is in the second.

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

#include "runtime/forward/loaded_modules.h"
#include "runtime/forward/vendor.h"

namespace hfb::forward {
namespace {

constexpr std::string_view kShimSoname = "libhip_fatbin_forward.so";

struct Closer {
  void operator()(void* handle) const { dlclose(handle); }
};
using Handle = std::unique_ptr<void, Closer>;

Handle open_if_loaded(const char* name, int flags = 0) { return Handle(dlopen(name, RTLD_LAZY | RTLD_NOLOAD | flags)); }

const link_map* module_of(const Handle& handle) {
  link_map* module = nullptr;
  return handle && dlinfo(handle.get(), RTLD_DI_LINKMAP, &module) == 0 ? module : nullptr;
}

const link_map* module_at(const void* address) {
  Dl_info info;
  void* module = nullptr;
  return dladdr1(address, &info, &module, RTLD_DL_LINKMAP) != 0 ? static_cast<link_map*>(module) : nullptr;
}

DynamicSection section_of(const link_map& module) { return {module.l_ld, module.l_addr}; }

// The first definition in `scope`, which must lie in `only` if that is given. The shim is never one: it would come back
// to the core, which does all that the shim does.
std::optional<Vendor> look_in(void* scope, const VendorNames& names, const link_map* only = nullptr) {
  void* add = dlsym(scope, names.add);
  void* remove = dlsym(scope, names.remove);
  const link_map* module = add && remove ? module_at(add) : nullptr;
  if (!module || (only && module != only) || module->l_ld == _DYNAMIC ||
      section_of(*module).has(DT_SONAME, kShimSoname)) {
    return std::nullopt;
  }
  open_if_loaded(module->l_name, RTLD_NODELETE);
  return Vendor{reinterpret_cast<Vendor::Function*>(add), reinterpret_cast<Vendor::Function*>(remove),
                section_of(*module).has(DT_SONAME, kCoreSoname)};
}

std::optional<Vendor> next_in_global_scope(const VendorNames& names) {
  // Outside that scope, RTLD_NEXT goes by whichever library brought us in, whose runtime need not be this one's.
  const Handle global = open_if_loaded(nullptr);
  return dlsym(global.get(), names.add) ? look_in(RTLD_NEXT, names) : std::nullopt;
}

// Breadth first, as the loader goes.
std::optional<Vendor> among_dependencies(const VendorNames& names, const link_map* owner) {
  if (!owner) return std::nullopt;
  std::vector<const link_map*> modules = {owner};
  for (std::size_t next = 0; next < modules.size(); ++next) {
    for (const char* name : section_of(*modules[next]).strings(DT_NEEDED)) {
      const Handle handle = open_if_loaded(name);
      const link_map* module = module_of(handle);
      if (!module || std::ranges::find(modules, module) != modules.end()) continue;
      if (const auto vendor = look_in(handle.get(), names, module)) return vendor;
      modules.push_back(module);
    }
  }
  return std::nullopt;
}

// For a library that names no runtime: it was linked without one, or --as-needed dropped it.
std::optional<Vendor> loaded_anywhere(const VendorNames& names) {
  for (const LoadedLibrary& library : loaded_libraries(names.library)) {
    const Handle handle = open_if_loaded(library.path.c_str());
    if (const auto vendor = handle ? look_in(handle.get(), names) : std::nullopt) return vendor;
  }
  return std::nullopt;
}

}  // namespace

const char* const kLinkAdvice = "Link the runtime after -lhip_fatbin_forward, with -Wl,--no-as-needed before it.";

std::optional<Vendor> find_vendor(const VendorNames& names, const void* record) {
  std::optional<Vendor> vendor = next_in_global_scope(names);
  if (!vendor) vendor = among_dependencies(names, module_at(record));
  if (!vendor) vendor = loaded_anywhere(names);
  dlerror();  // a lookup that failed here is nothing that the program should hear of
  return vendor;
}

}  // namespace hfb::forward
