#include "tools/cc/hipcc.h"

#include <algorithm>
#include <sstream>

#include "hip/hip_version.h"
#include "runtime/base/settings.h"
#include "tools/cc/llvm_ir.h"

namespace hfb::tool::cc {
namespace {

Arguments words_of(const std::string& text) {
  Arguments words;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

}  // namespace

bool hipcc_takes_as_hip(const Path& file) {
  return ir::is_one_of(file.extension().native(), {".cpp", ".cc", ".cxx", ".C"}) &&
         setting("HIP_COMPILE_CXX_AS_HIP") != "0";
}

Result<Options> parse_with_hipcc_settings(const Arguments& arguments) {
  HFB_TRY(Options options, parse_options(arguments));
  if (!options.is_hipcc || options.goal == Goal::query) return options;
  Arguments more;
  const std::string targets = setting("HCC_AMDGPU_TARGET").value_or("");
  if (options.targets.empty() && !options.wants_native && !targets.empty()) more = {"--offload-arch=" + targets};
  if (std::ranges::any_of(options.inputs, &Input::is_source)) {
    more += words_of(setting("HIPCC_COMPILE_FLAGS_APPEND").value_or(""));
  }
  if (options.goal == Goal::link) more += words_of(setting("HIPCC_LINK_FLAGS_APPEND").value_or(""));
  return parse_options(arguments + more);
}

std::string hip_version_line() {
  return concat("HIP version: ", HIP_VERSION_MAJOR, '.', HIP_VERSION_MINOR, '.', HIP_VERSION_PATCH, "-hip-fatbin\n");
}

// Another process asks, because a driver's threads would take the signals that this one waits for.
Result<std::vector<TargetId>> native_targets() {
  const Result<std::string> names =
      output_of({std::filesystem::read_symlink("/proc/self/exe"), "devices", "--targets"});
  if (!names) return fail(Errc::no_device, "--offload-arch=native found no device; `hip-fatbin devices` says why");
  std::vector<TargetId> targets;
  for (const std::string& name : words_of(*names)) {
    // A driver may print too.
    if (const Result<TargetId> target = parse_offload_arch(name)) targets.push_back(*target);
  }
  return targets;
}

}  // namespace hfb::tool::cc
