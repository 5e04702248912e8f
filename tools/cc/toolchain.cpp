#include "tools/cc/toolchain.h"

#include <algorithm>
#include <charconv>

#include "runtime/base/settings.h"

namespace hfb::tool::cc {
namespace {

constexpr int kOldestClang = 15;
constexpr int kOldestForSpirv = 19;
constexpr int kOldestForGenericTargets = 19;
constexpr int kOldestSpirvBackend = 22;

// Clang 19 comes first because, with its translator, it is the one that builds every feature for every target.
constexpr const char* kCandidates[] = {"clang++-19", "clang++-22", "clang++-21", "clang++-20", "clang++",
                                       "clang++-18", "clang++-17", "clang++-16", "clang++-15"};

bool is_number(std::string_view text) { return text.find_first_not_of("0123456789") == std::string_view::npos; }

}  // namespace

Toolchain::Toolchain(Path clang, int version, std::vector<Path> folders)
    : clang_(std::move(clang)), version_(version), folders_(std::move(folders)) {}

Result<Toolchain> Toolchain::find(const Options& options, const std::vector<TargetId>& targets) {
  const auto try_clang = [&](const Path& clang) -> Result<Toolchain> {
    HFB_TRY(Toolchain toolchain, open(clang, options));
    for (const TargetId& target : targets) HFB_CHECK(toolchain.check_can_build(target));
    return toolchain;
  };

  const std::string chosen = options.clang.empty() ? setting("HIP_FATBIN_CLANG").value_or("") : options.clang;
  if (!chosen.empty()) {
    const std::string name = is_number(chosen) ? "clang++-" + chosen : chosen;
    const std::optional<Path> clang = find_program(name, options.tool_folders);
    if (!clang) return fail(Errc::file, "cannot find the compiler ", printable(name));
    return try_clang(*clang);
  }

  Arguments objections;
  for (const char* name : kCandidates) {
    const std::optional<Path> clang = find_program(name, options.tool_folders);
    if (!clang) continue;
    Result<Toolchain> toolchain = try_clang(*clang);
    if (toolchain) return toolchain;
    if (std::ranges::count(objections, toolchain.error().message) == 0) objections.push_back(toolchain.error().message);
  }
  if (objections.empty()) return fail(Errc::file, "cannot find clang. Install clang-19, or name one with --clang.");
  return fail(Errc::unsupported, "no installed clang can build this:\n  ", join(objections, "\n  "));
}

Result<Toolchain> Toolchain::open(const Path& clang, const Options& options) {
  HFB_TRY(const std::string text, output_of({clang, "-dumpversion"}));
  int version = 0;
  std::from_chars(text.data(), text.data() + text.size(), version);
  if (version < kOldestClang) return fail(Errc::unsupported, shown(clang), " is not clang ", kOldestClang, " or later");

  // Distributions put a link on PATH. Called where it really is, clang finds its own lld and not an older one.
  const Path home = canonical(clang).parent_path();
  std::vector<Path> folders = options.tool_folders;
  folders.push_back(home);
  return Toolchain(exists(home / "clang++") && equivalent(home / "clang++", clang) ? home / "clang++" : clang, version,
                   std::move(folders));
}

std::optional<Path> Toolchain::find_tool(const std::string& name) const {
  // A name with no version is not looked for on PATH, where it may belong to any release.
  for (const Path& folder : folders_) {
    if (auto found = find_program(absolute(folder) / name)) return found;
  }
  return find_program(concat(name, '-', version_), folders_);
}

Result<std::string> Toolchain::tool(const std::string& name) const {
  if (const std::optional<Path> found = find_tool(name)) return found->string();
  return fail(Errc::file, "clang ", version_, " needs ", name, ", which is not installed. Debian has it in ",
              name == "lld" ? "lld-" : "llvm-", version_, '.');
}

std::optional<Path> Toolchain::translator() const { return find_tool("llvm-spirv"); }

Status Toolchain::check_can_build(const TargetId& target) const {
  if (target.architecture == Architecture::amdgcn) {
    if (target.is_generic() && version_ < kOldestForGenericTargets) {
      return fail(Errc::unsupported, "clang ", version_, " does not know generic targets");
    }
    HFB_CHECK(tool("lld"));
    return {};
  }
  if (version_ < kOldestForSpirv) {
    return fail(Errc::unsupported, "clang ", version_, " makes broken SPIR-V (printf, atomics, switch); use clang ",
                kOldestForSpirv, " or later");
  }
  if (translator()) {
    HFB_CHECK(tool("llvm-as"));
  } else if (version_ >= kOldestSpirvBackend) {
    HFB_CHECK(tool("llc"));
  } else {
    return fail(Errc::file, "clang ", version_, " needs llvm-spirv-", version_,
                " for SPIR-V. Install that package (conda-forge has it, and so has Debian 13), then put it on PATH or ",
                "give its folder with -B.");
  }
  return {};
}

std::optional<Path> Toolchain::device_libraries(const Options& options, const TargetId& target,
                                                unsigned code_object) const {
  if (!options.device_libraries) return std::nullopt;
  std::vector<Path> folders = {folders_.back() / concat("../lib/clang/", version_, "/amdgcn/bitcode"),
                               "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode", "/usr/lib64/amdgcn/bitcode",
                               Path(setting("ROCM_PATH").value_or("/opt/rocm")) / "amdgcn/bitcode",
                               "/usr/lib/llvm-17/lib/clang/17/amdgcn/bitcode"};  // Debian 13's and Ubuntu 24.04's
  // Those have the wchar_t of Linux, and clang may refuse to link them into code with another.
  if (options.is_for_windows) folders.clear();
  if (const auto named = setting("HIP_DEVICE_LIB_PATH")) folders = {*named};
  if (!options.device_library_folder.empty()) folders = {options.device_library_folder};

  const std::string processor = target.processor.substr(std::string_view("gfx").size());
  for (const Path& folder : folders) {
    if (exists(folder / concat("oclc_isa_version_", processor, ".bc")) &&
        exists(folder / concat("oclc_abi_version_", code_object, "00.bc"))) {
      return folder;
    }
  }
  return std::nullopt;
}

}  // namespace hfb::tool::cc
