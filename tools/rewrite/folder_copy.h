// A copy of a folder in which the files with device code are rewritten. It appears whole or not at all.
#pragma once

#include <functional>

#include "tools/rewrite/job.h"
#include "tools/support/opened_file.h"

namespace hfb::tool {

struct FolderRewriter {
  // Writes what becomes of a file with device code, and notes what else it reads. False has it copied instead.
  std::function<Result<bool>(const OpenedFile& file, const Path& output, Inputs& read)> rewrite;

  // Whether to leave out a file or a link. May be empty.
  std::function<bool(const Path& input)> drops;
};

// Links and modes are kept, and packs that `rewrite` has read are left out. `output` must be new, or empty.
Status copy_folder(const Path& input, const Path& output, const FolderRewriter& rewriter);

}  // namespace hfb::tool
