#include "backends/opencl/hosting/pocl_settings.h"

#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdlib>
#include <map>
#include <vector>

#include "runtime/base/log.h"
#include "runtime/base/settings.h"
#include "runtime/store/user_files.h"

namespace hfb::opencl {
namespace {

constexpr std::string_view kPoclPrefix = "POCL_";

Status check_holds_code(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  struct statvfs disk{};
  if (!error && (eaccess(folder.c_str(), R_OK | W_OK | X_OK) != 0 || statvfs(folder.c_str(), &disk) != 0)) {
    error.assign(errno, std::generic_category());
  }
  if (error) return fail(Errc::file, "cannot write in ", printable(folder.native()), ": ", error.message());
  if (disk.f_flag & ST_NOEXEC) return fail(Errc::file, printable(folder.native()), " is mounted noexec");
  return {};
}

Result<std::filesystem::path> choose_cache_folder() {
  std::vector<std::string> reasons;
  const auto passes = [&](const Status& status) {
    if (status) return true;
    log(LogLevel::info, "PoCL's cache goes elsewhere: ", status.error().message);
    reasons.push_back(status.error().message);
    return false;
  };
  const std::filesystem::path chosen = setting("POCL_CACHE_DIR").value_or("");
  std::error_code unknown;  // the host may change its folder later
  if (!chosen.empty() && passes(check_holds_code(chosen))) return std::filesystem::absolute(chosen, unknown);
  if (const auto caches = user_cache_folder()) {
    // PoCL makes its folder for the user alone, too.
    std::filesystem::path usual = *caches / "pocl" / "kcache";
    std::ignore = make_private_folder(usual);
    if (passes(check_holds_code(usual))) return usual;
  }
  for (const std::string& shared : {setting("TMPDIR").value_or(""), {"/tmp"}, {"/var/tmp"}, {"/dev/shm"}}) {
    if (!shared.starts_with('/')) continue;
    std::filesystem::path own = std::filesystem::path(shared) / concat("hip-fatbin-pocl-", geteuid());
    if (passes(make_private_folder(own)) && passes(check_holds_code(own))) return own;
  }
  return fail(Errc::no_device, "PoCL needs a folder for its kernels; set POCL_CACHE_DIR. ", join(reasons, "; "));
}

using PoclSettings = std::map<std::string, std::string, std::less<>>;

PoclSettings gather_settings() {
  PoclSettings settings;
  for (char** entry = environ; entry && *entry; ++entry) {
    const std::string_view text = *entry;
    if (!text.starts_with(kPoclPrefix)) continue;
    const std::string name(text.substr(0, text.find('=')));
    if (const auto value = setting(name.c_str())) settings[name] = *value;
  }
  if (const auto& folder = pocl_cache_folder()) settings["POCL_CACHE_DIR"] = *folder;
  // The linker is looked for here before PATH.
  std::string& flags = settings["POCL_ARGS_CLANG"];
  flags += flags.empty() ? "-B/usr/bin/" : ";-B/usr/bin/";
  // PoCL would put this in the host's environment, so that hwloc does not start OpenCL in its turn.
  settings["HWLOC_PLUGINS_PATH"] = "/dev/null";
  return settings;
}

const PoclSettings& pocl_settings() {
  static const PoclSettings& never_destroyed = *new PoclSettings(gather_settings());
  return never_destroyed;
}

}  // namespace

const Result<std::filesystem::path>& pocl_cache_folder() {
  static const auto& never_destroyed = *new Result<std::filesystem::path>(choose_cache_folder());
  return never_destroyed;
}

void read_pocl_settings() { pocl_settings(); }

const char* get_pocl_setting(const char* name) {
  const std::string_view wanted = name;
  const PoclSettings& settings = pocl_settings();
  if (const auto found = settings.find(wanted); found != settings.end()) return found->second.c_str();
  return wanted.starts_with(kPoclPrefix) ? nullptr : secure_getenv(name);
}

int ignore_pocl_setting(const char*, const char*, int) { return 0; }

}  // namespace hfb::opencl
