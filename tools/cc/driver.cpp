#include "tools/cc/driver.h"

#include <algorithm>
#include <iostream>
#include <set>

#include "tools/cc/compile.h"
#include "tools/cc/relocatable.h"
#include "tools/cc/response_files.h"
#include "tools/support/signals.h"

namespace hfb::tool::cc {
namespace {

bool is_source(const Input& input) { return input.kind == Input::Kind::source; }
bool is_hip(const Input& input) { return input.language == "hip"; }
bool links(const Options& options) { return options.goal == Goal::link || options.goal == Goal::device_link; }

Error no_link_for_windows() {
  return fail(Errc::unsupported, "cc does not link for Windows. Compile with -c, give any -fgpu-rdc objects to ",
              "cc --device-link, and link the objects and hip_fatbin's import library with MinGW's g++ or lld-link.");
}

Status check_inputs(const Options& options) {
  for (const Input& input : options.inputs) {
    if (!is_source(input) && input.kind != Input::Kind::file) continue;
    const Path file = input.text;
    std::error_code absent;
    if (!exists(file, absent)) return fail(Errc::file, "there is no file ", shown(file));
    if (is_directory(file)) return fail(Errc::file, shown(file), " is a folder");
    HFB_CHECK(check_not_overwritten(file, options.output));
  }
  const auto sources = std::ranges::count_if(options.inputs, is_source);
  const auto is_flag = [](const Input& input) { return input.kind == Input::Kind::flag; };
  if (std::ranges::all_of(options.inputs, is_flag)) {
    return fail(Errc::invalid_argument, "cc has no input files; see hip-fatbin cc --help");
  }
  if (!links(options) && sources == 0) {
    return fail(Errc::invalid_argument, "no input is a source; put -x hip before one whose name does not say so");
  }
  if (!links(options) && sources > 1 && !options.output.empty()) {
    return fail(Errc::invalid_argument, "-o names one file, but there are ", sources, " sources");
  }
  if (options.goal == Goal::device_link && sources != 0) {
    return fail(Errc::invalid_argument, "--device-link takes objects and archives; compile the sources with -c first");
  }
  if (options.goal == Goal::bundle &&
      (options.relocatable || std::ranges::count_if(options.inputs, is_hip) != sources)) {
    return fail(Errc::invalid_argument, "--offload-device-only takes HIP sources, without -fgpu-rdc");
  }
  if (options.goal == Goal::link && options.is_for_windows) return no_link_for_windows();
  return {};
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

// With none given, a link takes those of its -fgpu-rdc objects, and a compile takes SPIR-V.
Result<std::vector<TargetId>> choose_targets(const Options& options) {
  if (!options.targets.empty()) return options.targets;
  std::set<std::string> names;
  if (links(options)) {
    HFB_TRY(const UnlinkedCode unlinked, find_unlinked_code(linked_files(options, options.inputs)));
    for (const RelocatableObject& object : unlinked.objects) {
      for (const auto& [name, bitcode] : object.bitcode) names.insert(name);
    }
  }
  if (names.empty() && std::ranges::any_of(options.inputs, is_hip)) names.insert("spirv");
  std::vector<TargetId> targets;
  for (const std::string& name : names) {
    HFB_TRY(TargetId target, parse_offload_arch(name));
    targets.push_back(std::move(target));
  }
  return targets;
}

// The file that the user gets from this source.
Path product_of(const Options& options, const Input& source) {
  if (!options.output.empty()) return options.output;
  if (links(options)) return "a.out";
  const char* extension = options.goal == Goal::bundle ? ".hipfb" : options.goal == Goal::assembly ? ".s" : ".o";
  return Path(source.text).filename().replace_extension(extension);
}

// Returns the inputs with each source replaced by what was made from it.
Result<std::vector<Input>> compile_sources(const Build& build) {
  const Options& options = build.options;
  std::vector<Input> inputs = options.inputs;
  std::map<Path, std::string> rules;
  for (Input& input : inputs) {
    if (!is_source(input)) continue;
    const Path product = product_of(options, input);
    const Path output = links(options) ? build.scratch.file(Path(input.text).stem().string() + ".o") : product;
    HFB_TRY(const std::string rule, compile(build, input, output, product));
    const Path& named = options.dependencies.file;
    if (options.dependencies.wants_file) rules[named.empty() ? Path(product).replace_extension(".d") : named] += rule;
    input = {Input::Kind::file, output};
  }
  for (const auto& [file, text] : rules) HFB_CHECK(write_file(file, as_bytes(text)));
  return inputs;
}

Status link(const Build& build, const std::vector<Input>& inputs) {
  const Options& options = build.options;
  HFB_TRY(const UnlinkedCode unlinked, find_unlinked_code(linked_files(options, inputs)));
  const std::vector<RelocatableObject>& relocatable = unlinked.objects;
  const Path output = options.output.empty() ? "a.out" : options.output;
  if (options.goal == Goal::device_link) return device_link(build, relocatable, output);
  if (std::ranges::any_of(relocatable, &RelocatableObject::is_coff)) return no_link_for_windows();

  Arguments command = {build.toolchain.clang(), "--driver-mode=g++", "-Wno-unused-command-line-argument", "-o", output};
  if (!options.optimization.empty()) command.push_back(options.optimization);
  command += options.flags;
  if (!relocatable.empty()) {
    command.push_back(build.scratch.file("device-code.o"));
    HFB_CHECK(device_link(build, relocatable, command.back()));
  }
  for (const Input& input : inputs)
    command.push_back(input.kind == Input::Kind::library ? "-l" + input.text : input.text);
  if (options.link_runtime && !options.has_link_flag("-r")) {
    const Path library = build.layout.libraries / "libhip_fatbin.so";
    if (!exists(library)) return fail(Errc::file, "the runtime library ", shown(library), " is missing");
    command += {library, "-Xlinker", "-rpath", "-Xlinker", build.layout.libraries};
  }
  return build.run(command, concat("linking ", shown(output)));
}

}  // namespace

Status run(const Arguments& arguments) {
  HFB_TRY(const Arguments words, expand_response_files(arguments, read_file));
  HFB_TRY(const Options options, parse_options(words));
  if (options.goal == Goal::help) {
    std::cout << kHelp;
    return {};
  }
  if (options.goal != Goal::version) HFB_CHECK(check_inputs(options));

  // Ctrl-C reaches the running tool too. Its death ends the build, and ours waits until the scratch folder is gone.
  const SignalsHeld held(SIGINT);
  Scratch scratch;
  HFB_TRY(const std::vector<TargetId> targets, choose_targets(options));
  HFB_TRY(const Toolchain toolchain, Toolchain::find(options, targets));
  HFB_TRY(const Layout layout, own_layout());
  const Build build{options, targets, toolchain, layout, scratch};

  if (options.goal == Goal::version) return build.run({toolchain.clang(), "--version"}, "asking for its version");
  if (options.goal == Goal::preprocess) {
    for (const Input& input : options.inputs) {
      if (is_source(input)) HFB_CHECK(preprocess(build, input));
    }
    return {};
  }
  HFB_TRY(const std::vector<Input> inputs, compile_sources(build));
  return links(options) ? link(build, inputs) : Status();
}

}  // namespace hfb::tool::cc
