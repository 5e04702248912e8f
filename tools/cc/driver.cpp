#include "tools/cc/driver.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <set>

#include "tools/cc/amd_code.h"
#include "tools/cc/checks.h"
#include "tools/cc/compile.h"
#include "tools/cc/relocatable.h"
#include "tools/cc/response_files.h"
#include "tools/support/signals.h"
#include "tools/support/terminal.h"

namespace hfb::tool::cc {
namespace {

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
  if (options.links()) {
    HFB_TRY(const UnlinkedCode unlinked, find_unlinked_code(linked_files(options, options.inputs)));
    for (const RelocatableObject& object : unlinked.objects) {
      for (const auto& [name, bitcode] : object.bitcode) names.insert(name);
    }
  }
  if (names.empty() && std::ranges::any_of(options.inputs, &Input::is_hip)) names.insert("spirv");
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
    // A makefile for ROCm names AMD's runtime, which would come ahead of ours.
    if (input.kind == Input::Kind::library && input.text == "amdhip64" && build.options.link_runtime) continue;
    inputs.push_back(input);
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
  HFB_TRY(const Options options, parse_options(words));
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
  // A tool that is ended leaves its own temporary files behind.
  const Path folder_for_tools = scratch.file("tools");
  HFB_CHECK(create_folder(folder_for_tools));
  setenv("TMPDIR", folder_for_tools.c_str(), 1);

  HFB_TRY(const std::vector<TargetId> targets, choose_targets(options));
  HFB_TRY(const Toolchain toolchain, Toolchain::find(options, targets));
  HFB_TRY(const Layout layout, own_layout());
  const Build build{options, targets, toolchain, layout, scratch};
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
