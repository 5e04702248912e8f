#include "tests/support/tools.h"

#include <algorithm>

#include "runtime/base/settings.h"
#include "runtime/base/text.h"

namespace hfb::test {

Path llvm_tool(int version, const std::string& name) { return concat("/usr/lib/llvm-", version, "/bin/", name); }

bool is_installed(const Path& tool) {
  if (tool.has_parent_path()) return exists(tool);
  const std::string search_path = setting("PATH").value_or("");
  return std::ranges::any_of(split(search_path, ':'), [&](std::string_view folder) { return exists(folder / tool); });
}

bool has_system_library(const std::string& release) {
  std::error_code absent;
  return std::ranges::any_of(std::filesystem::directory_iterator("/usr/lib/x86_64-linux-gnu", absent),
                             [&](const Path& file) { return file.stem() == release; });
}

bool running_in_ci() { return setting("CI") == "true"; }

}  // namespace hfb::test
