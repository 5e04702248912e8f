#include "tests/device/suite.h"

#include "runtime/base/text.h"

namespace hfb::test {
namespace {

struct Excuse {
  TestBackend backend;
  std::string_view name;
  std::string_view reason;
};

constexpr std::string_view kWholeBlockShuffles =
    "PoCL makes a shuffle or vote a barrier for the whole block, and gives wrong values unless every warp reaches it";

// The simulator executes every case.
constexpr Excuse kExcuses[] = {
    {TestBackend::opencl, "Ordering.KernelsCopiesAndFillsOfAStreamRunInOrder", "PoCL crashes in hipMemset"},
    {TestBackend::opencl, "Warp.OneWarpCanShuffleWhileTheOthersDoNot", kWholeBlockShuffles},
    {TestBackend::level_zero, "Warp.OneWarpCanShuffleWhileTheOthersDoNot", kWholeBlockShuffles},
};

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
  return run({program, name}, {.environment = backend_environment(backend), .time_limit = std::chrono::seconds(120)});
}

}  // namespace hfb::test
