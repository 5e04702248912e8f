// The table in docs/reference/conformance.md against real runs. Each column is one runtime on one kind of device.
#include "tests/tools/conform/conform.h"

namespace hfb::test {
namespace {

constexpr std::size_t kOursOnGpus = 2;
constexpr std::size_t kAmdOnGpus = 3;
constexpr std::size_t kOursOnSpirv = 4;

// A cell may allow several results, as "crash or hang", and may carry a mark.
bool allows(const std::string& cell, const CaseResult& found) { return cell.find(found.result) != std::string::npos; }

// A case that disagrees with its cell is run again, until it agrees or has had `tries` runs.
void expect_column(std::size_t column, const Command& runtime, const Environment& environment,
                   const Command& launcher = {}, int tries = 1) {
  const auto results = results_of(runtime, environment, launcher);
  const auto rows = rows_with_a_rule("conformance.md");
  ASSERT_EQ(rows.size(), results.size());
  for (const auto& row : rows) {
    const std::string& name = row[1];
    const std::string& cell = row.at(column);
    CaseResult found = results.at(name);
    for (int run = 1; run < tries && !allows(cell, found); ++run) {
      found = results_of(runtime + Command{name}, environment, launcher).at(name);
    }
    EXPECT_TRUE(allows(cell, found)) << name << " is listed as " << cell << ", and gave " << found;
  }
}

TEST(FullConformanceTable, HoldsForUsOnRocr52) {
  REQUIRE_IMAGE("gfx906.v4.hsaco");
  expect_column(kOursOnGpus, {}, on_two_gpus());
}

class ConformanceTableOnRocr : public testing::TestWithParam<Stack> {};

TEST_P(ConformanceTableOnRocr, HoldsForUs) {
  REQUIRE_STACK(GetParam());
  REQUIRE_IMAGE("gfx906.v4.hsaco");
  expect_column(kOursOnGpus, {}, {}, two_gpus_on(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(Quick, ConformanceTableOnRocr, testing::Values(Stack::rocr_6_3),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Full, ConformanceTableOnRocr, testing::Values(Stack::rocr_6_4, Stack::rocr_7_2),
                         testing::PrintToStringParamName());

// Debian's suite moves on, and a later release may mend or break any case. The column is about one release.
TEST(FullConformanceTable, HoldsForAmd72) {
  REQUIRE_STACK(Stack::rocr_7_2, Hip::amd);
  REQUIRE_IMAGE("gfx906.v4.hsaco");
  const Path library = canonical(amd_hip_library(Stack::rocr_7_2));
  if (!library.filename().string().starts_with("libamdhip64.so.7.2.")) GTEST_SKIP() << library << " is not AMD's 7.2";
  // That runtime has races and uses freed memory, so its column gives the usual result, which one run may not.
  constexpr int kTries = 5;
  expect_column(kAmdOnGpus, {"--runtime", library}, {}, two_gpus_on(Stack::rocr_7_2, Hip::amd), kTries);
}

class ConformanceTableOn : public testing::TestWithParam<TestBackend> {};

TEST_P(ConformanceTableOn, HoldsForUs) {
  REQUIRE_BACKEND(GetParam());
  REQUIRE_IMAGE("portable.spv");
  expect_column(kOursOnSpirv, {}, backend_environment(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(FullSpirv, ConformanceTableOn, testing::Values(TestBackend::level_zero, TestBackend::opencl),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace hfb::test
