// The table in docs/conformance.md against real runs. Each column is one runtime on one kind of device.
#include "tests/conformance/conform.h"

namespace hfb::test {
namespace {

constexpr std::size_t kOursOnGpus = 2;
constexpr std::size_t kAmdOnGpus = 3;
constexpr std::size_t kOursOnSpirv = 4;

// A cell may allow several results, as "crash or hang", and may carry a mark.
bool allows(const std::string& cell, const CaseResult& found) { return cell.find(found.result) != std::string::npos; }

// A case that disagrees with its cell is run again, until it agrees or has had `tries` runs.
void expect_column(std::size_t column, const Command& runtime, const Environment& environment, int tries = 1) {
  const auto results = results_of(runtime, environment);
  const auto rows = rows_with_a_rule("conformance.md");
  ASSERT_EQ(rows.size(), results.size());
  for (const auto& row : rows) {
    const std::string& name = row[1];
    const std::string& cell = row.at(column);
    CaseResult found = results.at(name);
    for (int run = 1; run < tries && !allows(cell, found); ++run) {
      found = results_of(runtime + Command{name}, environment).at(name);
    }
    EXPECT_TRUE(allows(cell, found)) << name << " is listed as " << cell << ", and gave " << found;
  }
}

TEST(ConformanceTable, HoldsForUsOnTheSimulator) {
  REQUIRE_IMAGE("gfx906.v4.hsaco");
  expect_column(kOursOnGpus, {}, on_two_gpus());
}

TEST(ConformanceTable, HoldsForAmdOnTheSimulator) {
  const Path library = "/usr/lib/x86_64-linux-gnu/libamdhip64.so.5.2.21153";
  REQUIRE_TOOL(library);
  REQUIRE_IMAGE("gfx906.v4.hsaco");
  // That runtime has races and uses freed memory, so its column gives the usual result, which one run may not.
  constexpr int kTries = 5;
  expect_column(kAmdOnGpus, {"--runtime", library}, on_two_gpus(), kTries);
}

class ConformanceTableOn : public testing::TestWithParam<TestBackend> {};

TEST_P(ConformanceTableOn, HoldsForUs) {
  REQUIRE_BACKEND(GetParam());
  REQUIRE_IMAGE("portable.spv");
  expect_column(kOursOnSpirv, {}, backend_environment(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(Spirv, ConformanceTableOn, testing::Values(TestBackend::level_zero, TestBackend::opencl),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace hfb::test
