// What `outline` and `prune` have in common: their options, and their care for the files that they read.
#pragma once

#include <set>

#include "tools/commands.h"
#include "tools/rewrite/payloads.h"
#include "tools/support/files.h"

namespace hfb::tool {

struct RewriteOptions {
  std::string input;
  std::string output;
  std::vector<std::string> keep;
  bool strip_debug = false;
  std::optional<bool> compress;  // if absent, what was compressed stays so
};

void add_rewrite_options(CLI::App& command, RewriteOptions& options);

// The files that are read, none of which may be replaced or removed.
class Inputs {
 public:
  void add(const Path& path);
  bool holds(const Path& path) const;
  Status check_spared_by(const Path& output) const;

 private:
  std::set<std::pair<dev_t, ino_t>> files_;
};

// The file that -o means, once its folder has been made.
Result<Path> prepare_output(const Path& typed, const Inputs& inputs);

// For a file that is outlined already. Its packs become inputs.
void find_outlined_images(std::span<Payload* const> payloads, const Path& file, Inputs& inputs);

std::filesystem::perms mode_for_copy_of(const Path& input);

void print_warnings(const Path& input, const std::vector<std::string>& warnings);

}  // namespace hfb::tool
