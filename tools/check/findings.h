// What `check` has found, and the forms in which it tells that.
#pragma once

#include "tools/check/coverage.h"
#include "tools/check/hip_imports.h"
#include "tools/check/libraries.h"

namespace hfb::tool {

// About one file, or the per-target files of one library.
struct Finding {
  Path path;
  std::size_t per_target_files = 0;
  bool is_readable = true;
  std::vector<Coverage> coverage;  // for each device; empty if there is no device code to judge
  UnsupportedCalls calls;

  bool is_covered() const;
};

struct FolderFindings {
  Path root;
  std::size_t files = 0, with_code = 0, packs = 0;
  std::vector<Finding> findings;
};

void print_file_finding(const Finding& finding, bool verbose);

// Unless `verbose`, it leaves out what it must to fit a screen.
void print_folder_findings(const FolderFindings& folder, std::span<const CheckTarget> devices, bool verbose);

struct AllFindings {
  std::vector<Finding> findings;
  std::vector<MissingLibrary> missing;
  std::vector<std::string> errors;
};

std::string findings_as_json(const AllFindings& all, std::span<const CheckTarget> devices, bool is_covered);

}  // namespace hfb::tool
