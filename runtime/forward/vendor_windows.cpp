// A Windows import names its DLL, and the linker took ours because our import library came first. The vendor's DLL is
// among the other imports of the same module, which tells the right one even if two releases are loaded.

#include <algorithm>
#include <vector>

#include "runtime/base/os/address_space.h"
#include "runtime/base/os/system_windows.h"
#include "runtime/forward/vendor.h"

// It needs windows.h first.
#include <psapi.h>

namespace hfb::forward {
namespace {

// Without a flag that says otherwise, it takes no reference.
HMODULE module_at(const void* address, DWORD flags = GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT) {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags, static_cast<LPCWSTR>(address), &module);
  return module;
}

// The DLLs that one of a module's tables of imports names.
template <class Row>
std::vector<const char*> imports_of(HMODULE module, std::size_t table, DWORD Row::* name) {
  const auto* base = reinterpret_cast<const char*>(module);
  const LONG headers = reinterpret_cast<const IMAGE_DOS_HEADER*>(base)->e_lfanew;
  const DWORD start =
      reinterpret_cast<const IMAGE_NT_HEADERS*>(base + headers)->OptionalHeader.DataDirectory[table].VirtualAddress;
  std::vector<const char*> names;
  for (const auto* row = reinterpret_cast<const Row*>(base + start); start != 0 && row->*name != 0; ++row) {
    names.push_back(base + row->*name);
  }
  return names;
}

bool name_starts_with(const char* file, const char* start) { return _strnicmp(file, start, std::strlen(start)) == 0; }

bool name_starts_with(HMODULE module, const char* start) {
  return name_starts_with(owning_module(module).value_or("").filename().string().c_str(), start);
}

std::optional<Vendor> look_in(HMODULE module, const VendorNames& names) {
  // Each of our two DLLs does all that is needed, and they would pass a registration back and forth.
  if (!module || module == module_at(&kLinkAdvice) || name_starts_with(module, "hip_fatbin")) return std::nullopt;
  const auto find = [&](const char* name) { return reinterpret_cast<Vendor::Function*>(GetProcAddress(module, name)); };
  const Vendor vendor{find(names.add), find(names.remove)};
  if (!vendor.add || !vendor.remove) return std::nullopt;
  // We stay too, since the runtime holds on to images that we have mapped.
  module_at(module, GET_MODULE_HANDLE_EX_FLAG_PIN);
  module_at(&kLinkAdvice, GET_MODULE_HANDLE_EX_FLAG_PIN);
  return vendor;
}

std::optional<Vendor> among_imports(const VendorNames& names, HMODULE owner) {
  if (!owner) return std::nullopt;
  for (const char* name : imports_of(owner, IMAGE_DIRECTORY_ENTRY_IMPORT, &IMAGE_IMPORT_DESCRIPTOR::Name)) {
    if (const auto vendor = look_in(GetModuleHandleA(name), names)) return vendor;
  }
  // With /delayload, this very call would have loaded the runtime, and in the same way.
  for (const char* name :
       imports_of(owner, IMAGE_DIRECTORY_ENTRY_DELAY_IMPORT, &IMAGE_DELAYLOAD_DESCRIPTOR::DllNameRVA)) {
    if (const auto vendor = look_in(name_starts_with(name, names.library) ? LoadLibraryA(name) : nullptr, names))
      return vendor;
  }
  return std::nullopt;
}

// For a module that holds device code and calls nothing else of the runtime.
std::optional<Vendor> loaded_anywhere(const VendorNames& names) {
  std::vector<HMODULE> modules(4096);
  DWORD needed = 0;
  EnumProcessModules(GetCurrentProcess(), modules.data(), static_cast<DWORD>(std::span(modules).size_bytes()), &needed);
  for (HMODULE module : modules) {
    if (!module || !name_starts_with(module, names.library)) continue;
    if (const auto vendor = look_in(module, names)) return vendor;
  }
  return std::nullopt;
}

}  // namespace

const char* const kLinkAdvice = "Link the runtime's import library after hip_fatbin_forward's, and call into it.";

std::optional<Vendor> find_vendor(const VendorNames& names, const void* record) {
  const std::optional<Vendor> vendor = among_imports(names, record ? module_at(record) : nullptr);
  return vendor ? vendor : loaded_anywhere(names);
}

}  // namespace hfb::forward
