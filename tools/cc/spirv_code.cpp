#include "tools/cc/spirv_code.h"

#include "backends/spirv/rewrite.h"
#include "tools/cc/llvm_operations.h"
#include "tools/cc/llvm_text.h"
#include "tools/cc/llvm_widths.h"

namespace hfb::tool::cc {
namespace {

// Clang would allow every extension, and drivers refuse a module with one that they do not know. The runtime removes
// the need for all but the first of these.
constexpr std::string_view kExtensions =
    "+SPV_INTEL_subgroups,+SPV_EXT_relaxed_printf_string_address_space,+SPV_KHR_linkonce_odr";

// The module as the translator, or else LLVM's own SPIR-V back end, can take it.
Result<std::string> prepare(std::string_view module, const Toolchain& toolchain) {
  HFB_CHECK(check_all_defined(module));
  HFB_TRY(std::string text, expand_operations(zero_undefined_elements(module)));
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

}  // namespace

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

}  // namespace hfb::tool::cc
