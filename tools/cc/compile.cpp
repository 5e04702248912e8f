#include "tools/cc/compile.h"

#include <algorithm>

#include "tools/cc/relocatable.h"

namespace hfb::tool::cc {
namespace {

// Each pass can include headers that the others do not, so each writes a rule and the rules are joined.
class Dependencies {
 public:
  Dependencies(const Build& build, Path rule_target) : build_(build), rule_target_(std::move(rule_target)) {}

  Arguments flags_for_next_pass() {
    const DependencyRequest& request = build_.options.dependencies;
    if (!request.wants_file) return {};
    files_.push_back(build_.scratch.file("pass.d"));
    const Arguments targets = request.targets.empty() ? Arguments{"-MQ", rule_target_} : request.targets;
    return request.flags + targets + Arguments{"-MF", files_.back()};
  }

  Result<std::string> rules() const {
    std::string all;
    for (const Path& file : files_) {
      if (!exists(file)) continue;  // plain assembly has no dependencies
      HFB_TRY(const std::string rule, read_file(file));
      all += rule;
    }
    return all;
  }

 private:
  const Build& build_;
  Path rule_target_;
  std::vector<Path> files_;
};

// The host pass needs a device target only to spell the names of kernels, which all targets spell alike.
Arguments host_command(const Build& build, const Input& source) {
  Arguments command = build.compiler_for(source) + Arguments{source.text};
  if (source.language != "hip") return command;
  const auto amd = std::ranges::find(build.targets, Architecture::amdgcn, &TargetId::architecture);
  command += {"--cuda-host-only", "-nogpulib"};
  if (amd == build.targets.end()) return command + Arguments{"--offload=spirv64"};
  return command + Arguments{"--offload-arch=" + to_string(*amd)};
}

}  // namespace

Result<std::string> compile(const Build& build, const Input& source, const Path& output, const Path& rule_target) {
  const Options& options = build.options;
  const bool is_hip = source.language == "hip";
  Dependencies dependencies(build, rule_target);

  std::vector<DeviceFile> device_files;
  for (const TargetId& target : build.targets) {
    if (!is_hip || target.architecture == Architecture::intel_gpu) continue;
    HFB_TRY(DeviceFile file, compile_device_code(build, source, target, dependencies.flags_for_next_pass()));
    device_files.push_back(std::move(file));
  }
  if (options.goal == Goal::bundle) {
    HFB_CHECK(write_fat_binary(build, std::move(device_files), output));
    return dependencies.rules();
  }

  Arguments command = host_command(build, source) + dependencies.flags_for_next_pass();
  command += {options.goal == Goal::assembly ? "-S" : "-c", "-o", output};
  if (is_hip && options.relocatable) {
    command.emplace_back("-fno-lto");  // the device code needs an ELF section
  } else if (is_hip) {
    const Path fat_binary = build.scratch.file("source.hipfb");
    HFB_CHECK(write_fat_binary(build, device_files, fat_binary));
    command += {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", fat_binary};
  }
  HFB_CHECK(build.run(command, concat("compiling ", printable(source.text), is_hip ? " for the host" : "")));

  if (is_hip && options.relocatable && options.goal != Goal::assembly) {
    if (const Status status = embed_bitcode(build, device_files, output); !status) {
      if (is_regular_file(output)) remove(output);  // or make would take the half-made object for finished
      return status.error();
    }
  }
  return dependencies.rules();
}

Status preprocess(const Build& build, const Input& source) {
  const Options& options = build.options;
  Arguments command = host_command(build, source) + options.preprocessing;
  command += options.dependencies.flags + options.dependencies.targets;
  if (!options.dependencies.file.empty()) command += {"-MF", options.dependencies.file};
  if (!options.output.empty()) command += {"-o", options.output};
  return build.run(command, concat("reading ", printable(source.text)));
}

}  // namespace hfb::tool::cc
