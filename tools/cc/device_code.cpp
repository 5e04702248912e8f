#include "tools/cc/device_code.h"

#include <algorithm>

#include "runtime/format/bundle/bundle_writer.h"
#include "tools/cc/amd_code.h"
#include "tools/cc/outputs.h"
#include "tools/cc/spirv_code.h"

namespace hfb::tool::cc {
namespace {

Arguments device_command(const Build& build, const Input& source) {
  Arguments command = build.compiler_for(source) + Arguments{"--cuda-device-only", "--no-gpu-bundle-output"};
  // As with other HIP compilers, kernels are optimised unless the user says otherwise.
  if (build.options.optimization.empty()) command.emplace_back("-O3");
  return command;
}

std::string compiling(const Input& source, const TargetId& target) {
  return concat("compiling ", printable(source.text), " for ", printable(to_string(target)));
}

}  // namespace

Status run_device_pass(const Build& build, const Input& source, const TargetId& target, const Arguments& flags) {
  const Arguments choice = target.architecture == Architecture::amdgcn ? amd_flags(build, target)
                                                                       : Arguments{"--offload=spirv64", "-nogpulib"};
  return build.run(device_command(build, source) + choice + flags, compiling(source, target));
}

Result<DeviceFile> compile_device_code(const Build& build, const Input& source, const TargetId& target,
                                       const Arguments& extra) {
  const Arguments command = device_command(build, source) + extra;
  const std::string doing = compiling(source, target);
  HFB_TRY(Path path, target.architecture == Architecture::amdgcn ? compile_amd(build, command, target, doing)
                                                                 : compile_spirv(build, command, doing));
  return DeviceFile{target, std::move(path)};
}

Result<DeviceFile> link_device_code(const Build& build, const TargetId& target, const Arguments& bitcode) {
  const std::string doing = concat("linking the device code for ", printable(to_string(target)));
  HFB_TRY(Path path, target.architecture == Architecture::amdgcn ? link_amd(build, bitcode, target, doing)
                                                                 : link_spirv(build, bitcode, doing));
  return DeviceFile{target, std::move(path)};
}

Status write_fat_binary(const Build& build, std::vector<DeviceFile> images, const Path& output) {
  for (const TargetId& target : build.targets) {
    if (target.architecture != Architecture::intel_gpu) continue;
    const Path spirv = std::ranges::find(images, TargetId{Architecture::spirv}, &DeviceFile::target)->path;
    HFB_TRY(const std::optional<Path> native, compile_intel(build, spirv, target));
    if (native) images.push_back({target, *native});
  }

  std::vector<std::string> contents(images.size());
  std::vector<BundleEntry> entries;
  for (std::size_t i = 0; i < images.size(); ++i) {
    HFB_TRY(contents[i], read_file(images[i].path));
    entries.push_back({entry_id(images[i].target), as_bytes(contents[i])});
  }
  std::vector<std::byte> bundle = write_bundle(entries);
  if (build.options.compress) {
    HFB_TRY(bundle, compress_bundle(bundle));
  }
  return deliver(output, bundle);
}

}  // namespace hfb::tool::cc
