#include "tests/device/suite.h"

#include "runtime/base/text.h"

namespace hfb::test {

std::vector<std::string> list_cases(const Path& program) {
  const std::string listing = must_run({program});
  std::vector<std::string> names;
  for (const std::string_view line : split(listing, '\n')) {
    if (!line.empty()) names.emplace_back(line);
  }
  return names;
}

Outcome run_case(const Path& program, TestBackend backend, const std::string& name) {
  Environment environment = backend_environment(backend);
  environment["SIM_STRICT_ORDER"] = "1";
  return run({program, name}, {environment});
}

}  // namespace hfb::test
