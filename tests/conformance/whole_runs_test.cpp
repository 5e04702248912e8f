// The table in docs/conformance.md against real runs. Each column is one runtime on one kind of device.
#include "tests/conformance/conform.h"

namespace hfb::test {
namespace {

constexpr std::size_t kOursOnGpus = 2;
constexpr std::size_t kAmdOnGpus = 3;
constexpr std::size_t kOursOnSpirv = 4;

// A cell may allow several results, as "crash or hang", and may carry a mark.
void expect_column(std::size_t column, const std::map<std::string, CaseResult>& results) {
  const auto rows = rows_with_a_rule("conformance.md");
  ASSERT_EQ(rows.size(), results.size());
  for (const auto& row : rows) {
    const CaseResult& found = results.at(row[1]);
    EXPECT_THAT(row.at(column), testing::HasSubstr(found.result)) << row[1] << " gave " << found;
  }
}

TEST(ConformanceTable, HoldsForUsOnTheSimulator) {
  REQUIRE_IMAGE("gfx906.v4.hsaco");
  expect_column(kOursOnGpus, results_of({}));
}

TEST(ConformanceTable, HoldsForAmdOnTheSimulator) {
  const Path library = "/usr/lib/x86_64-linux-gnu/libamdhip64.so.5.2.21153";
  REQUIRE_TOOL(library);
  REQUIRE_IMAGE("gfx906.v4.hsaco");
  expect_column(kAmdOnGpus, results_of({"--runtime", library}));
}

class ConformanceTableOn : public testing::TestWithParam<TestBackend> {};

TEST_P(ConformanceTableOn, HoldsForUs) {
  REQUIRE_BACKEND(GetParam());
  REQUIRE_IMAGE("portable.spv");
  expect_column(kOursOnSpirv, results_of({}, backend_environment(GetParam())));
}

INSTANTIATE_TEST_SUITE_P(Spirv, ConformanceTableOn, testing::Values(TestBackend::level_zero, TestBackend::opencl),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace hfb::test
