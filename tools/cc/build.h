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

  // `doing` completes "while ..." in the error.
  Status run(const Arguments& command, std::string_view doing) const;

  // Clang, with the flags that any compile of this source takes, but neither the source nor an output.
  Arguments compiler_for(const Input& source) const;
};

}  // namespace hfb::tool::cc
