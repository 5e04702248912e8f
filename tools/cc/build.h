// What every step of one `hip-fatbin cc` command shares.
#pragma once

#include "tools/cc/toolchain.h"

namespace hfb::tool::cc {

// It borrows the options and the scratch folder.
struct Build {
  const Options& options;
  std::vector<TargetId> targets;
  Toolchain toolchain;
  Layout layout;
  Scratch& scratch;

  // While one source is compiled:
  std::string unit_id = {};  // names it in the symbols of its static kernels and variables
  Path piped_source = {};    // a copy that each pass gets as its standard input, if the source was a pipe

  // `doing` completes "while ..." in the error.
  Status run(const Arguments& command, std::string_view doing) const;

  // Clang, with the source and the flags that every pass over it takes.
  Arguments compiler_for(const Input& source) const;
};

// A tool that is ended leaves its own temporary files behind, so this points TMPDIR into the scratch folder.
Status give_tools_a_folder(Scratch& scratch);

}  // namespace hfb::tool::cc
