#include "tools/cc/device_code.h"

#include <algorithm>

#include "backends/spirv/rewrite.h"
#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/amdgpu/processors.h"
#include "runtime/format/bundle/bundle_writer.h"
#include "runtime/format/target_spelling.h"
#include "tools/cc/llvm_passes.h"
#include "tools/cc/outputs.h"

namespace hfb::tool::cc {
namespace {

// The steps for AMD targets. Those that make a file put it in the build's scratch folder.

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

// What makes a device-only clang command one for this target.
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

// Completes and runs a device-only clang command.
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

// The same for SPIR-V and Intel targets.

// Clang would allow every extension, and drivers refuse a module with one that they do not know. The runtime removes
// the need for all but the first of these.
constexpr std::string_view kExtensions =
    "+SPV_INTEL_subgroups,+SPV_EXT_relaxed_printf_string_address_space,+SPV_KHR_linkonce_odr";

// The module as the translator, or else LLVM's own SPIR-V back end, can take it.
Result<std::string> prepare(std::string_view module, const Toolchain& toolchain) {
  HFB_CHECK(check_all_defined(module));
  HFB_TRY(std::string text, drop_empty_assembly(module));
  HFB_TRY(text, expand_operations(zero_undefined_elements(text)));
  HFB_TRY(text, legalize_widths(text));
  if (toolchain.translator()) return repair_for_translator(text);
  HFB_CHECK(check_for_spirv_backend(text, toolchain.version()));
  return text;
}

// Clang's own call of the translator cannot be given flags or a repaired module, so it is made here.
Result<Path> translate(const Build& build, const Path& module, std::string_view doing) {
  HFB_TRY(const std::string original, read_file(module));
  const Result<std::string> text = prepare(original, build.toolchain);
  if (!text) return about(concat("while ", doing), text.error());
  const Path repaired = build.scratch.file("repaired.ll");
  HFB_CHECK(write_file(repaired, as_bytes(*text)));

  Path output = build.scratch.file("module.spv");
  if (const std::optional<Path> translator = build.toolchain.translator()) {
    const Path bitcode = build.scratch.file("repaired.bc");
    HFB_TRY(const std::string assembler, build.toolchain.tool("llvm-as"));
    HFB_CHECK(build.run({assembler, repaired, "-o", bitcode}, doing));
    HFB_CHECK(build.run(
        {*translator, "--spirv-max-version=1.2", concat("--spirv-ext=-all,", kExtensions), bitcode, "-o", output},
        doing));
  } else {
    HFB_TRY(const std::string llc, build.toolchain.tool("llc"));
    HFB_CHECK(build.run({llc, "-O0", "-filetype=obj", "-mtriple=spirv64v1.2-unknown-unknown",
                         concat("--spirv-ext=", kExtensions), repaired, "-o", output},
                        doing));
  }
  return output;
}

// Completes and runs a device-only clang command.
Result<Path> compile_spirv(const Build& build, Arguments command, std::string_view doing) {
  const bool relocatable = build.options.relocatable;
  Path output = build.scratch.file(relocatable ? "spirv.bc" : "spirv.ll");
  // With any other visibility, clang 22 turns an `extern __shared__` array into one scalar and gives wrong results.
  command += {"--offload=spirv64", "-nogpulib", "-fvisibility=default"};
  HFB_CHECK(build.run(command + Arguments{"-emit-llvm", relocatable ? "-c" : "-S", "-o", output}, doing));
  if (relocatable) return output;
  return translate(build, output, doing);
}

Result<Path> link_spirv(const Build& build, const Arguments& bitcode, std::string_view doing) {
  HFB_TRY(const std::string linker, build.toolchain.tool("llvm-link"));
  const Path linked = build.scratch.file("linked.ll");
  HFB_CHECK(build.run(Arguments{linker, "-S", "-o", linked} + bitcode, doing));
  return translate(build, linked, doing);
}

// Compiles finished SPIR-V for one Intel GPU. Absent if the module has no kernel, and so nothing to gain.
Result<std::optional<Path>> compile_intel(const Build& build, const Path& spirv, const TargetId& target) {
  const std::optional<Path> ocloc = find_program("ocloc", build.options.tool_folders);
  if (!ocloc) {
    return fail(Errc::file, "the target ", printable(target.processor),
                " needs ocloc, which is not installed. Debian has it in intel-opencl-icd.");
  }
  // A native image cannot be rewritten when it loads, so that happens now.
  HFB_TRY(const std::string original, read_file(spirv));
  HFB_TRY(const spirv::Rewritten module, spirv::rewrite(as_bytes(original)));
  if (module.signatures.empty()) return std::nullopt;
  const Path input = build.scratch.file("rewritten.spv");
  HFB_CHECK(write_file(input, module.bytes()));

  // The bundle has the SPIR-V already. Left in, it would also make the driver of another chip compile it uncached.
  const Path output = build.scratch.file("native");
  HFB_CHECK(build.run({*ocloc, "compile", "-q", "-spirv_input", "-file", input, "-device", target.processor, "-options",
                       spirv::intel_build_flags(module.uses_doubles), "-exclude_ir", "-out_dir", output.parent_path(),
                       "-output", output.filename(), "-output_no_suffix"},
                      concat("compiling for ", printable(target.processor))));
  // Later releases of ocloc add an extension in spite of -output_no_suffix.
  return exists(output) ? output : Path(output.string() + ".bin");
}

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

std::optional<Path> device_libraries_for(const Build& build, const TargetId& target) {
  return target.architecture == Architecture::amdgcn ? device_libraries(build, target) : std::nullopt;
}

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

Error with_unknown_processors(const Build& build, Error error) {
  for (const TargetId& target : build.targets) {
    if (target.architecture != Architecture::amdgcn || find_amd_processor(target.processor)) continue;
    if (!device_libraries(build, target)) error.message += "\n  " + unknown_target_note(target.processor);
  }
  return error;
}

}  // namespace hfb::tool::cc
