#include "tests/device/suite.h"

#include "runtime/base/text.h"

namespace hfb::test {
namespace {

struct Excuse {
  TestBackend backend;
  std::string_view name;
  std::string_view reason;
};

// Every backend executes every case.
constexpr std::array<Excuse, 0> kExcuses{};

}  // namespace

std::vector<std::string> list_cases(const Path& program) {
  const std::string listing = must_run({program});
  std::vector<std::string> names;
  for (const std::string_view line : split(listing, '\n')) {
    if (!line.empty()) names.emplace_back(line);
  }
  return names;
}

std::optional<std::string> why_excused(TestBackend backend, const std::string& name) {
  for (const Excuse& excuse : kExcuses) {
    if (excuse.backend == backend && excuse.name == name) return std::string(excuse.reason);
  }
  return std::nullopt;
}

Outcome run_case(const Path& program, TestBackend backend, const std::string& name) {
  Environment environment = backend_environment(backend);
  environment["SIM_STRICT_ORDER"] = "1";
  return run({program, name}, {.environment = environment, .time_limit = std::chrono::seconds(120)});
}

}  // namespace hfb::test
