// The subcommands that read and write fat binaries. Their options are defined in binary_commands.cpp, which keeps
// CLI11 out of the files that do the work.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/base/bytes.h"
#include "tools/support/exit_code.h"

namespace hfb::tool {

struct ListOptions {
  std::vector<std::string> files;
  bool images = false;
  bool kernels = false;
  bool json = false;
};
Result<ExitCode> list(const ListOptions& options);

struct ExtractOptions {
  std::string file;
  std::string folder;
  std::vector<std::string> targets;
};
Result<ExitCode> extract(const ExtractOptions& options);

struct CheckOptions {
  std::vector<std::string> paths;
  std::vector<std::string> targets;
  unsigned newest_code_object = 0;
  bool skip_libraries = false;
  bool strict = false;
  bool verbose = false;
};
Result<ExitCode> check(const CheckOptions& options);

struct BundleOptions {
  std::vector<std::string> inputs;
  std::string output;
  std::uint64_t alignment = kImageAlignment;
  bool compress = false;
};
Result<ExitCode> bundle(const BundleOptions& options);

struct WrapOptions {
  std::vector<std::string> inputs;
  std::string output;
  std::string kind = "hip";
  std::string format = "elf";
  std::string name;
  std::string prefix;
  std::string entries_section = "llvm_offload_entries";
  bool compress = false;
};
Result<ExitCode> wrap(const WrapOptions& options);

struct OutlineOptions {
  std::string input;
  std::string output;
  std::string pack_folder;
  std::vector<std::string> keep;
  bool compress = false;
};
Result<ExitCode> outline(const OutlineOptions& options);

}  // namespace hfb::tool
