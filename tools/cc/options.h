// The command line of `hip-fatbin cc`, sorted by the step that each part belongs to.
#pragma once

#include "runtime/format/target_id.h"
#include "tools/support/process.h"

namespace hfb::tool::cc {

enum class Goal {
  link,
  object,       // -c
  assembly,     // -S
  preprocess,   // -E, -M, -MM and -fsyntax-only, which look at the host side alone
  bundle,       // --offload-device-only
  device_link,  // --device-link
  help,
  version,
};

// Something that goes to the linker, where order matters.
struct Input {
  enum class Kind { source, file, library, flag };
  Kind kind;
  std::string text;      // a path, the name after -l, or one word of a flag
  std::string language;  // of a source, as -x spells it
};

// What -MD and its kin ask for.
struct DependencyRequest {
  bool wants_file = false;
  Arguments flags;    // -MD, -MMD and -MP
  Arguments targets;  // -MT and -MQ with their values
  Path file;
};

struct Options {
  Goal goal = Goal::link;
  std::vector<Input> inputs;
  Path output;
  std::vector<TargetId> targets;  // as given, less repeats; an Intel target brings SPIR-V with it

  Arguments flags;          // for every run of clang
  Arguments preprocessing;  // the flags that set Goal::preprocess
  std::string c_standard;
  std::string cxx_standard = "-std=gnu++17";
  std::string optimization;  // the last -O flag
  DependencyRequest dependencies;
  std::vector<Path> library_folders;

  std::string clang;
  std::vector<Path> tool_folders;
  std::optional<unsigned> code_object_version;
  Path device_library_folder;
  bool is_for_windows = false;
  bool device_libraries = true;
  bool link_runtime = true;
  bool relocatable = false;
  bool compress = false;
  bool verbose = false;

  bool has_link_flag(std::string_view flag) const;
};

// Response files must have been expanded. It looks at no file.
Result<Options> parse_options(const Arguments& arguments);

// Reads one value of --offload-arch.
Result<TargetId> parse_offload_arch(std::string_view name);

extern const std::string_view kHelp;

}  // namespace hfb::tool::cc
