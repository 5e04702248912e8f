#include "tools/cc/amd_code.h"

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/amdgpu/processors.h"
#include "runtime/format/target_spelling.h"

namespace hfb::tool::cc {
namespace {

// The oldest that serves, so that old drivers load the image too. Version 5 was unfinished in clang 15.
unsigned code_object_version(const Build& build, const TargetId& target) {
  return build.options.code_object_version.value_or(target.is_generic() ? 6 : build.toolchain.version() > 15 ? 5 : 4);
}

std::optional<Path> device_libraries(const Build& build, const TargetId& target) {
  return build.toolchain.device_libraries(build.options, target, code_object_version(build, target));
}

// Without the libraries most kernels still build, so their absence is mentioned only after a failure.
Status run_with_hint(const Build& build, const Arguments& command, const TargetId& target, std::string_view doing) {
  Status status = build.run(command, doing);
  if (status || device_libraries(build, target) || !find_amd_processor(target.processor)) return status;
  return fail(status.error().code, status.error().message,
              "\n  If a symbol named __ocml_* or __ockl_* is undefined: maths and printf need ROCm's device libraries",
              "\n  for this processor. Install rocm-device-libs, or give --rocm-device-lib-path.");
}

// When a function that stays a call uses `extern __shared__`, clang 19 has it look the address up by a kernel number
// that the kernel never passes. With this switch such functions are inlined instead.
constexpr const char* kInlineSharedMemoryUsers = "-amdgpu-enable-lower-module-lds=false";
bool misplaces_dynamic_shared(const Build& build) {
  return build.toolchain.version() >= 19 && build.toolchain.version() < 22;
}

std::string link_optimization(const std::string& flag) {
  if (flag == "-O0" || flag == "-O1") return flag.substr(1);
  return flag.empty() || flag == "-O3" || flag == "-Ofast" ? "O3" : "O2";
}

}  // namespace

Error with_unknown_processors(const Build& build, Error error) {
  for (const TargetId& target : build.targets) {
    if (target.architecture != Architecture::amdgcn || find_amd_processor(target.processor)) continue;
    if (!device_libraries(build, target)) error.message += "\n  " + unknown_target_note(target.processor);
  }
  return error;
}

Arguments amd_flags(const Build& build, const TargetId& target) {
  // The version is always spelt out. Left to its default, Debian's clang 19 writes version 5 but links the libraries
  // for version 4, and printf then reads the wrong hidden argument.
  Arguments command = {"--offload-arch=" + to_string(target),
                       concat("-mcode-object-version=", code_object_version(build, target))};
  if (misplaces_dynamic_shared(build)) command += {"-mllvm", kInlineSharedMemoryUsers};
  if (const std::optional<Path> folder = device_libraries(build, target)) {
    command.push_back("--rocm-device-lib-path=" + folder->string());
    // Older libraries read this switch, which clang 22 no longer links. Where it does, this adds nothing.
    if (const Path denormals = *folder / "oclc_daz_opt_off.bc"; exists(denormals)) {
      command += {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", denormals};
    }
  } else {
    command += {"-nogpulib", "-DHIP_FATBIN_NO_DEVICE_LIBRARIES"};
  }
  return command;
}

Result<Path> compile_amd(const Build& build, Arguments command, const TargetId& target, std::string_view doing) {
  Path output = build.scratch.file(build.options.relocatable ? "amd.bc" : "amd.hsaco");
  command += amd_flags(build, target) + Arguments{"-c", "-o", output};
  if (build.options.relocatable) command.emplace_back("-emit-llvm");
  HFB_CHECK(run_with_hint(build, command, target, doing));
  if (build.options.relocatable) return output;
  const Result<std::string> image = read_file(output);
  if (!image || !parse_code_object_header(as_bytes(*image))) {
    return fail(Errc::unsupported, "clang wrote no code object while ", doing, "; a flag must have changed its action");
  }
  return output;
}

Result<Path> link_amd(const Build& build, const Arguments& bitcode, const TargetId& target, std::string_view doing) {
  HFB_TRY(const std::string lld, build.toolchain.tool("lld"));
  Path output = build.scratch.file("amd.hsaco");
  Arguments command = {lld, "-flavor", "gnu", "--no-undefined", "-shared", "-o", output};
  command += {"-plugin-opt=-amdgpu-internalize-symbols", "-plugin-opt=mcpu=" + target.processor,
              "-plugin-opt=" + link_optimization(build.options.optimization)};
  if (misplaces_dynamic_shared(build)) command.push_back(concat("-plugin-opt=", kInlineSharedMemoryUsers));
  Arguments features;
  for (const auto& [name, state] : {std::pair{"sramecc", target.sramecc}, std::pair{"xnack", target.xnack}}) {
    if (state != Feature::any) features.push_back(concat(state == Feature::on ? '+' : '-', name));
  }
  if (!features.empty()) command.push_back("-plugin-opt=-mattr=" + join(features, ","));
  HFB_CHECK(run_with_hint(build, command + build.options.device_linker_flags + bitcode, target, doing));
  return output;
}

}  // namespace hfb::tool::cc
