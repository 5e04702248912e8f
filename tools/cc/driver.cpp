#include "tools/cc/driver.h"

#include <algorithm>
#include <iostream>
#include <set>

#include "tools/cc/compile.h"
#include "tools/cc/device_code.h"
#include "tools/cc/hipcc.h"
#include "tools/cc/relocatable.h"
#include "tools/cc/response_files.h"
#include "tools/support/process.h"
#include "tools/support/terminal.h"

namespace hfb::tool::cc {
namespace {

// A header is precompiled, and gives the linker nothing.
bool has_something_to_link(const Options& options) {
  // Objects can hide in a linker's flags.
  return std::ranges::any_of(options.inputs, [](const Input& input) {
    return input.kind == Input::Kind::flag ? input.text.starts_with("-Wl,") || input.text == "-Xlinker"
                                           : !input.is_header();
  });
}

bool compiles_hip(const Options& options) { return std::ranges::any_of(options.inputs, &Input::is_hip); }

Error no_link_for_windows() {
  return fail(Errc::unsupported, "cc does not link for Windows. Compile with -c, give any -fgpu-rdc objects to ",
              "cc --device-link, and link the objects and hip_fatbin's import library with MinGW's g++ or lld-link.");
}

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

// What cc refuses before it runs anything.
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

  const bool has_hip = compiles_hip(options);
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

// The archive that the linker will take for -l, if it is in a folder of -L.
std::optional<Path> find_archive(const Options& options, const std::string& name, bool only_static) {
  for (const Path& folder : options.library_folders) {
    if (!only_static && exists(folder / concat("lib", name, ".so"))) break;
    Path archive = folder / (name.starts_with(':') ? name.substr(1) : concat("lib", name, ".a"));
    if (exists(archive)) return archive;
  }
  return std::nullopt;
}

// The objects and archives among the inputs.
std::vector<Path> linked_files(const Options& options, const std::vector<Input>& inputs) {
  std::vector<Path> files;
  bool only_static = options.has_link_flag("-static");
  for (const Input& input : inputs) {
    if (input.kind == Input::Kind::file) {
      files.emplace_back(input.text);
    } else if (input.kind == Input::Kind::library) {
      if (const auto archive = find_archive(options, input.text, only_static)) files.push_back(*archive);
    } else if (input.text.ends_with("-Bstatic") || input.text.ends_with("-Bdynamic")) {
      only_static = input.text.ends_with("-Bstatic");
    }
  }
  return files;
}

Result<Options> read_options(const Arguments& words) {
  HFB_TRY(Options options, parse_with_hipcc_settings(words));
  const bool by_default = options.is_hipcc && options.targets.empty() && compiles_hip(options);
  if ((!options.wants_native && !by_default) || options.goal >= Goal::query) return options;
  const SignalsHeld held(interrupts());  // until the folder that takes the answer is gone
  const Result<std::vector<TargetId>> native = native_targets();
  if (!native) return options.wants_native ? Result<Options>(native.error()) : options;
  for (const TargetId& target : *native) {
    if (std::ranges::count(options.targets, target) == 0) options.targets.push_back(target);
  }
  return options;
}

// With none given, a link takes those of its -fgpu-rdc objects, and a compile takes SPIR-V.
Result<std::vector<TargetId>> choose_targets(const Options& options) {
  if (!options.targets.empty()) return options.targets;
  std::set<std::string> names;
  if (options.links()) {
    HFB_TRY(const UnlinkedCode unlinked, find_unlinked_code(linked_files(options, options.inputs)));
    for (const RelocatableObject& object : unlinked.objects) {
      for (const auto& [name, bitcode] : object.bitcode) names.insert(name);
    }
  }
  if (names.empty() && compiles_hip(options)) names.insert("spirv");
  std::vector<TargetId> targets;
  for (const std::string& name : names) {
    HFB_TRY(TargetId target, parse_offload_arch(name));
    targets.push_back(std::move(target));
  }
  return targets;
}

// By their place among the inputs.
using PipedSources = std::vector<std::optional<std::string>>;

// A HIP source is read once for each pass, which a pipe does not allow.
Result<PipedSources> read_piped_sources(const Options& options) {
  PipedSources texts;
  for (const Input& input : options.inputs) {
    std::optional<std::string>& text = texts.emplace_back();
    if (!input.is_hip() || !is_stream(input.text)) continue;
    HFB_TRY(text, read_stream(input.text));
  }
  return texts;
}

Result<std::optional<std::string>> read_response_file(const Path& path) {
  if (std::error_code absent; !exists(path, absent)) return std::nullopt;
  HFB_TRY(std::string text, read_stream(absolute(path)));
  return std::optional(std::move(text));
}

// Returns what is left for the linker, with each source replaced by its object.
Result<std::vector<Input>> compile_sources(const Build& build, const PipedSources& piped) {
  std::vector<Input> inputs;
  SharedOutputs outputs;
  for (std::size_t i = 0; i < piped.size(); ++i) {
    const Input& input = build.options.inputs[i];
    if (input.is_source()) {
      const Result<std::optional<Path>> object = compile(build, input, piped[i], outputs);
      if (!object) return with_unknown_processors(build, object.error());
      if (*object) inputs.push_back({Input::Kind::file, **object});
      continue;
    }
    if (input.kind == Input::Kind::file && !build.options.links()) {
      print_error(concat("warning: ", printable(input.text), " is not a source, and nothing is linked"));
    }
    // A makefile for ROCm names AMD's runtime, which would come ahead of ours, and its hipRTC.
    const bool may_replace = input.kind == Input::Kind::library && build.options.link_runtime;
    if (may_replace && input.text == "hiprtc") {
      inputs.push_back({Input::Kind::flag, build.layout.libraries / "libhip_fatbin_rtc.so"});
    } else if (!may_replace || input.text != "amdhip64") {
      inputs.push_back(input);
    }
  }
  return inputs;
}

Status link(const Build& build, const std::vector<Input>& inputs, const Path& output) {
  const Options& options = build.options;
  HFB_TRY(const UnlinkedCode unlinked, find_unlinked_code(linked_files(options, inputs)));
  const std::vector<RelocatableObject>& relocatable = unlinked.objects;
  if (options.goal == Goal::device_link) return device_link(build, relocatable, output);
  if (std::ranges::any_of(relocatable, &RelocatableObject::is_coff)) return no_link_for_windows();

  Arguments command = {build.toolchain.clang(), "--driver-mode=g++", "-Wno-unused-command-line-argument", "-o", output};
  if (!options.optimization.empty()) command.push_back(options.optimization);
  command += options.flags + options.host_flags + options.report_flags;
  if (!relocatable.empty()) {
    command.push_back(build.scratch.file("device-code.o"));
    HFB_CHECK(device_link(build, relocatable, command.back()));
  }
  for (const Input& input : inputs)
    command.push_back(input.kind == Input::Kind::library ? "-l" + input.text : input.text);
  if (options.link_runtime && !options.has_link_flag("-r") && !options.has_link_flag("--emit-static-lib")) {
    const Path library = build.layout.libraries / "libhip_fatbin.so";
    if (!exists(library)) return fail(Errc::file, "the runtime library ", shown(library), " is missing");
    command += {library, "-Xlinker", "-rpath", "-Xlinker", build.layout.libraries};
  }
  return build.run(command, concat("linking ", shown(output)));
}

}  // namespace

Status run(const Arguments& arguments) {
  HFB_TRY(const Arguments words, expand_response_files(arguments, read_response_file));
  HFB_TRY(const Options options, read_options(words));
  if (options.goal == Goal::help) {
    std::cout << kHelp;
    return {};
  }
  PipedSources piped;
  if (options.goal != Goal::query) {
    HFB_CHECK(check_request(options));
    HFB_TRY(piped, read_piped_sources(options));
  }

  // An interrupt ends the running tool, and so the build. Our own end waits until the scratch folder is gone.
  const SignalsHeld held(interrupts());
  Scratch scratch;
  HFB_CHECK(give_tools_a_folder(scratch));

  HFB_TRY(const std::vector<TargetId> targets, choose_targets(options));
  HFB_TRY(const Toolchain toolchain, Toolchain::find(options, targets));
  HFB_TRY(const Layout layout, own_layout());
  const Build build{options, targets, toolchain, layout, scratch};
  if (options.is_hipcc && std::ranges::count(options.flags, "--version") != 0) {
    std::cout << hip_version_line() << std::flush;
  }
  if (options.goal == Goal::query) return build.run(Arguments{toolchain.clang()} + options.flags, "answering");

  HFB_TRY(const std::vector<Input> inputs, compile_sources(build, piped));
  if (!options.links() || !has_something_to_link(options)) return {};
  const Path output = options.output.empty() ? "a.out" : options.output;
  PendingOutput pending(output);
  HFB_CHECK(link(build, inputs, output));
  pending.keep();
  return {};
}

}  // namespace hfb::tool::cc
