#include "tools/cc/checks.h"

#include <algorithm>

#include "tools/cc/compile.h"

namespace hfb::tool::cc {
namespace {

Status check_file(const Options& options, const Input& input) {
  const Path file = input.text;
  if (input.language == "hip-cpp-output" || input.language.starts_with("cuda")) {
    return fail(Errc::unsupported, shown(file), ": cc does not compile ", printable(input.language),
                ". Give it the source, after -x hip.");
  }
  if (file == "-") return input.is_source() ? Status() : fail(Errc::invalid_argument, "put -x and a language before -");
  std::error_code absent;
  if (!exists(file, absent)) return fail(Errc::file, "there is no file ", shown(file));
  if (is_directory(file)) return fail(Errc::file, shown(file), " is a folder");
  if (is_stream(file)) return {};
  for (const Path& output : {options.output, options.dependencies.file, options.database}) {
    HFB_CHECK(check_not_overwritten(file, output));
  }
  const bool has_product = input.is_source() && (options.goal == Goal::object || options.goal == Goal::assembly);
  return has_product ? check_not_overwritten(file, product_of(options, input)) : Status();
}

Status check_device_only(const Options& options) {
  const auto is_other_source = [](const Input& input) { return input.is_source() && !input.is_hip(); };
  if (std::ranges::any_of(options.inputs, is_other_source)) {
    return fail(Errc::invalid_argument, "--offload-device-only takes only HIP sources");
  }
  if (!options.report_flags.empty()) {
    return fail(Errc::unsupported, printable(options.report_flags.front()),
                " is for the host's pass, which --offload-device-only leaves out");
  }
  if (options.goal != Goal::object && options.goal != Goal::assembly) return {};
  const bool is_image = options.goal == Goal::object && !options.emits_llvm;
  if (is_image && options.relocatable) {
    return fail(Errc::invalid_argument, "--offload-device-only takes HIP sources, without -fgpu-rdc");
  }
  if (is_image && !options.bundles_output && (options.output.empty() || options.targets.size() > 1)) {
    return fail(Errc::invalid_argument, "--no-gpu-bundle-output needs -o, and one target");
  }
  if (!is_image && !options.output.empty() && options.targets.size() > 1) {
    return fail(Errc::invalid_argument, "-o names one file, but there are ", options.targets.size(), " targets");
  }
  const auto is_amd = [](const TargetId& target) { return target.architecture == Architecture::amdgcn; };
  if (!is_image && !options.emits_llvm && (options.targets.empty() || !std::ranges::all_of(options.targets, is_amd))) {
    return fail(Errc::unsupported, "-S cannot show SPIR-V. Add -emit-llvm, or give the image to spirv-dis.");
  }
  return {};
}

Status check_hip_request(const Options& options) {
  if (options.goal == Goal::front_end) {
    return fail(Errc::unsupported, join(options.phase_flags, " "), " is refused for a HIP source");
  }
  const bool is_no_object = options.goal == Goal::assembly || (options.goal == Goal::object && options.emits_llvm);
  if (options.relocatable && options.side == Side::both && is_no_object) {
    return fail(Errc::unsupported, "with -fgpu-rdc only an object can hold the device code, so -S and -emit-llvm need ",
                "--offload-host-only or --offload-device-only");
  }
  return options.side == Side::device ? check_device_only(options) : Status();
}

}  // namespace

Status check_request(const Options& options) {
  for (const Input& input : options.inputs) {
    if (input.is_source() || input.kind == Input::Kind::file) HFB_CHECK(check_file(options, input));
  }
  const auto sources = std::ranges::count_if(options.inputs, &Input::is_source);
  if (sources == 0 && !has_something_to_link(options)) {
    return fail(Errc::invalid_argument, "cc has no input files; see hip-fatbin cc --help");
  }
  if (!options.links() && sources == 0) {
    return fail(Errc::invalid_argument, "no input is a source; put -x hip before one whose name does not say so");
  }
  const auto products = options.links()
                            ? std::ranges::count_if(options.inputs, &Input::is_header) + has_something_to_link(options)
                            : sources;
  if (products > 1 && !options.output.empty() && options.goal != Goal::syntax) {
    return fail(Errc::invalid_argument, "-o names one file, but there are ", sources, " sources");
  }
  if (options.goal == Goal::device_link && sources != 0) {
    return fail(Errc::invalid_argument, "--device-link takes objects and archives; compile the sources with -c first");
  }
  if (options.links() && options.emits_llvm) return fail(Errc::invalid_argument, "-emit-llvm needs -c or -S");
  if (options.goal == Goal::link && options.is_for_windows && has_something_to_link(options))
    return no_link_for_windows();

  const bool has_hip = std::ranges::any_of(options.inputs, &Input::is_hip);
  for (const std::string& flag : options.flags + options.report_flags) {
    if (flag.starts_with("-save-") && flag.ends_with("=obj") && (has_hip || (options.links() && sources != 0))) {
      return fail(Errc::unsupported, printable(flag), " is refused, since some objects are temporary. Leave out =obj.");
    }
  }
  if (!options.unit_id.empty() && std::ranges::count_if(options.inputs, &Input::is_hip) > 1) {
    return fail(Errc::invalid_argument, "-cuid names one source");
  }
  return has_hip || options.side == Side::device ? check_hip_request(options) : Status();
}

bool has_something_to_link(const Options& options) {
  // Objects can hide in a linker's flags.
  return std::ranges::any_of(options.inputs, [](const Input& input) {
    return input.kind == Input::Kind::flag ? input.text.starts_with("-Wl,") || input.text == "-Xlinker"
                                           : !input.is_header();
  });
}

Error no_link_for_windows() {
  return fail(Errc::unsupported, "cc does not link for Windows. Compile with -c, give any -fgpu-rdc objects to ",
              "cc --device-link, and link the objects and hip_fatbin's import library with MinGW's g++ or lld-link.");
}

}  // namespace hfb::tool::cc
