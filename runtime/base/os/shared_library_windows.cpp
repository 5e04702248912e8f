#include "runtime/base/os/address_space.h"
#include "runtime/base/os/paths.h"
#include "runtime/base/os/shared_library.h"
#include "runtime/base/os/system_windows.h"

namespace hfb {
namespace {

// A loaded module, the program's folder, those from AddDllDirectory, and System32. Anybody may have put a DLL in the
// working directory or on PATH, and where no driver is installed that one would be found.
constexpr DWORD kTrustedFolders = LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;

HMODULE load_by_path(const std::filesystem::path& path) {
  // With the prefix, a library would see it in its own name too, which few expect.
  const std::wstring name = path.native().size() < MAX_PATH ? std::filesystem::absolute(path).make_preferred().native()
                                                            : windows::unlimited_path(path);
  return LoadLibraryExW(name.c_str(), nullptr, kTrustedFolders | LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR);
}

HMODULE load_by_name(const std::filesystem::path& name) {
  const std::optional<std::filesystem::path> ours = owning_module(&kTrustedFolders);
  HMODULE module = LoadLibraryExW(name.c_str(), nullptr, kTrustedFolders);
  if (module || !ours || GetLastError() != ERROR_MOD_NOT_FOUND) return module;
  return load_by_path(ours->parent_path() / name);
}

}  // namespace

Result<SharedLibrary> SharedLibrary::open(const std::string& name) {
  const std::filesystem::path path = to_path(name);
  // A damaged DLL would otherwise bring up a dialog.
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  HMODULE module = path.has_parent_path() ? load_by_path(path) : load_by_name(path);
  const DWORD error = GetLastError();
  SetThreadErrorMode(mode, nullptr);
  if (!module) return fail(Errc::no_device, "cannot load ", printable(name), ": ", windows::error_text(error));
  return SharedLibrary(reinterpret_cast<Handle*>(module), name);
}

void* SharedLibrary::find(const char* symbol) const {
  return reinterpret_cast<void*>(GetProcAddress(reinterpret_cast<HMODULE>(handle_), symbol));
}

}  // namespace hfb
