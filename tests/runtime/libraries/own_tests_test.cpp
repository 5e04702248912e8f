// rocRAND's and rocPRIM's own tests, as Debian builds them, on our libamdhip64 and a simulated gfx906.
#include <gmock/gmock.h>

#include <string>

#include "tests/runtime/libraries/on_gpu.h"
#include "tests/runtime/libraries/packages.h"
#include "tests/support/stacks.h"

namespace hfb::test {
namespace {

using ::testing::ContainsRegex;

constexpr const char* kGraphWasMade = "hip-fatbin: a graph of [1-9][0-9]* nodes is instantiated";

// Returns our log. GoogleTest succeeds too if it has run nothing, or skipped all.
std::string expect_cases_to_pass(Stack stack, const std::string& package, const std::string& program,
                                 const std::string& filter) {
  const Path path = package_root(package) / "usr/libexec/rocm" / package / ("test_" + program);
  const Outcome outcome = run_on_gpu(stack, {path, "--gtest_filter=" + filter});
  EXPECT_THAT(outcome.out, ContainsRegex("PASSED  . [1-9][0-9]* test"));
  EXPECT_THAT(outcome.out, ::testing::Not(::testing::HasSubstr("SKIPPED")));
  return outcome.err;
}

TEST(Rocrand, OwnGraphTestsPass) {
  REQUIRE_STACK(Stack::rocr_7_2);
  REQUIRE_PACKAGE("librocrand1-tests");
  EXPECT_THAT(expect_cases_to_pass(Stack::rocr_7_2, "librocrand1-tests", "rocrand_hipgraphs", "*"),
              ContainsRegex(kGraphWasMade));
}

class Rocprim : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_STACK(Stack::rocr_6_4);
    REQUIRE_PACKAGE("librocprim-tests");
  }

  static std::string expect_to_pass(const std::string& program, const std::string& filter) {
    return expect_cases_to_pass(Stack::rocr_6_4, "librocprim-tests", program, filter);
  }
};

TEST_F(Rocprim, OwnTextureTestsPass) { expect_to_pass("texture_cache_iterator", "*"); }

struct GraphCases {
  const char* program;
  const char* filter;
};

// An algorithm's program has one or two sets of template arguments that turn graphs on, which only a number names.
// Left out are the cases that take the simulator long, and the programs of over 100 MB. `./dev` lists these names too.
constexpr GraphCases kGraphCases[] = {
    {"hipgraph_basic", "*"},
    {"hipgraph_algs", "*"},
    {"device_adjacent_difference", "*/19.*"},
    {"device_binary_search", "*/10.*"},
    {"device_find_end", "*/17.FindEnd"},
    {"device_histogram", "*HistogramEven/15.*:*HistogramRange/7.*:*MultiEven/10.*:*MultiRange/7.*"},
    {"device_merge", "*/11.*"},
    {"device_merge_sort", "*/17.SortKey"},
    {"device_partition", "*PartitionTests/10.*"},
    {"device_search", "*/17.Search"},
    {"device_segmented_reduce", "*/76.*"},
    {"device_segmented_scan", "*/12.*"},
    {"device_select", "*SelectTests/9.*:*UniqueByKeyTests/8.*:*.UniqueGuardedOperatorWithGraphs"},
    {"device_transform", "*/15.*"},
};

class RocprimGraphs : public Rocprim, public ::testing::WithParamInterface<GraphCases> {};

TEST_P(RocprimGraphs, OwnTestsPass) {
  EXPECT_THAT(expect_to_pass(GetParam().program, GetParam().filter), ContainsRegex(kGraphWasMade));
}

INSTANTIATE_TEST_SUITE_P(Program, RocprimGraphs, ::testing::ValuesIn(kGraphCases),
                         [](const auto& test) { return std::string(test.param.program); });

}  // namespace
}  // namespace hfb::test
