// The command line of `hip-fatbin cc`, sorted by the step that each part belongs to.
#pragma once

#include "runtime/format/target_id.h"
#include "tools/support/process.h"

namespace hfb::tool::cc {

// Of two, the later one counts.
enum class Goal {
  link,
  object,       // -c
  assembly,     // -S
  syntax,       // -fsyntax-only
  front_end,    // --precompile, --analyze and clang's other actions, which are not for HIP
  preprocess,   // -E, -M and -MM
  device_link,  // --device-link
  query,        // --version, -print-search-dirs and the like
  help,
};

// Of a HIP source.
enum class Side { both, host, device };

// Something that goes to the linker, where order matters.
struct Input {
  enum class Kind { source, file, library, flag };
  Kind kind;
  std::string text;      // a path, the name after -l, or one word of a flag
  std::string language;  // of a source, as -x spells it

  bool is_source() const { return kind == Kind::source; }
  bool is_hip() const { return language == "hip"; }
  bool is_header() const { return language.ends_with("-header"); }

  // Its name with another extension, in the current folder.
  Path renamed(std::string_view extension) const { return Path(text).filename().replace_extension(extension); }
};

// What -MD and its kin ask for.
struct DependencyRequest {
  bool wants_file = false;
  Arguments flags;    // -MD, -MMD, -MP and -MG
  Arguments targets;  // -MT and -MQ with their values
  Path file;
};

struct Options {
  Goal goal = Goal::link;
  Side side = Side::both;
  std::vector<Input> inputs;
  Path output;
  std::vector<TargetId> targets;  // as given, less repeats; an Intel target brings SPIR-V with it

  Arguments flags;                // for every run of clang
  Arguments host_flags;           // for the host's passes and the link
  Arguments report_flags;         // for the pass that writes the host's object, and the link
  Arguments phase_flags;          // those that set the goal, and -emit-llvm
  Arguments device_linker_flags;  // the values of -Xoffload-linker
  std::string c_standard;
  std::string cxx_standard = "-std=gnu++17";
  std::string optimization;  // the last -O flag
  DependencyRequest dependencies;
  Path database;  // -MJ
  std::vector<Path> include_folders;
  std::vector<Path> library_folders;
  std::string unit_id;       // -cuid
  std::string command_line;  // as an object may record it

  std::string clang;
  std::vector<Path> tool_folders;
  std::optional<unsigned> code_object_version;
  Path device_library_folder;
  bool is_hipcc = false;      // --hipcc
  bool wants_native = false;  // the targets of this machine's devices, beside `targets`
  bool is_for_windows = false;
  bool device_libraries = true;
  bool link_runtime = true;
  bool relocatable = false;
  bool compress = false;
  bool bundles_output = true;
  bool emits_llvm = false;
  bool records_in_debug_info = false;
  bool records_in_section = false;
  bool verbose = false;

  bool links() const { return goal == Goal::link || goal == Goal::device_link; }
  bool lists_dependencies() const;  // whether the rules of -M or -MM are all the output
  bool has_link_flag(std::string_view flag) const;
};

// Response files must have been expanded. It looks at no file.
Result<Options> parse_options(const Arguments& arguments);

// Reads one value of --offload-arch.
Result<TargetId> parse_offload_arch(std::string_view name);

extern const std::string_view kHelp;

}  // namespace hfb::tool::cc
