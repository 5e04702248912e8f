// Our runtime passes each case, faulty ones do not, and the cases agree with the docs.
#include <set>

#include "tests/tools/conform/conform.h"
#include "tools/conform/suite.h"

namespace hfb::test {
namespace {

using testing::HasSubstr;
using tool::conform::all_cases;

std::vector<std::string> case_names() {
  std::vector<std::string> names;
  for (const auto& which : all_cases()) names.push_back(which.name);
  return names;
}

std::string as_identifier(std::string name) {
  std::ranges::replace_if(name, [](char letter) { return letter == '/' || letter == '-'; }, '_');
  return name;
}

class OurRuntime : public testing::TestWithParam<std::string> {};

TEST_P(OurRuntime, Passes) {
  const bool needs_spirv = GetParam() == "bundle/spirv-id-spellings";
  if (needs_spirv) REQUIRE_BACKEND(TestBackend::opencl);
  REQUIRE_IMAGE(needs_spirv ? "portable.spv" : "gfx906.v4.hsaco");
  const Environment environment = needs_spirv ? backend_environment(TestBackend::opencl) : on_two_gpus();
  const CaseResult found = results_of({GetParam()}, environment).at(GetParam());
  EXPECT_EQ(found.result, "pass") << found;
}

INSTANTIATE_TEST_SUITE_P(Conformance, OurRuntime, testing::ValuesIn(case_names()),
                         [](const auto& test) { return as_identifier(test.param); });

TEST(OurRuntimeOnTheCpu, StartsFromManyThreadsAtOnce) {
  REQUIRE_BACKEND(TestBackend::opencl);
  REQUIRE_IMAGE("portable.spv");
  const Outcome outcome = conform({"threads/race-for-first-launch"}, backend_environment(TestBackend::opencl));
  EXPECT_TRUE(outcome.ok()) << outcome;
}

struct Fault {
  const char* name;
  const char* caught_by;
  const char* message;
};

class BrokenRuntime : public testing::TestWithParam<Fault> {};

TEST_P(BrokenRuntime, FailsTheCaseMeantToCatchIt) {
  REQUIRE_IMAGE("gfx906.v4.hsaco");
  const auto& [fault, caught_by, message] = GetParam();
  const Command arguments = broken_runtime() + Command{caught_by, "wrapper/gives-a-handle"};
  const auto results = results_of(arguments, with_fault(fault));
  EXPECT_EQ(results.at(caught_by).result, "wrong");
  EXPECT_THAT(results.at(caught_by).message, HasSubstr(message));
  EXPECT_EQ(results.at("wrapper/gives-a-handle").result, "pass") << "the fault breaks everything";
  EXPECT_EQ(results_of(arguments, with_fault("none")).at(caught_by).result, "pass") << "the rig itself breaks the case";
}

INSTANTIATE_TEST_SUITE_P(
    Conformance, BrokenRuntime,
    testing::Values(Fault{"no-reference-count", "guard/counts-references", "hipLaunchKernel gave error"},
                    Fault{"stale-names", "unload/new-names-at-the-same-addresses", "is 101, and should be 10"},
                    Fault{"first-image-always", "selection/among-other-processors", "hipErrorNoBinaryForGpu"}),
    [](const auto& test) { return as_identifier(test.param.name); });

TEST(ConformanceDocs, EveryCaseCitesARuleAndEveryRuleHasACase) {
  std::set<std::string> cited;
  for (const auto& which : all_cases()) cited.insert(which.rule);
  std::vector<std::string> stated;
  for (const auto& row : rows_with_a_rule("abi.md")) stated.push_back(row[0]);
  std::ranges::sort(stated);
  EXPECT_THAT(stated, testing::ElementsAreArray(cited));
}

TEST(ConformanceDocs, ResultsListEveryCaseOnceUnderItsRule) {
  std::map<std::string, std::string> rules;
  for (const auto& which : all_cases()) EXPECT_TRUE(rules.emplace(which.name, which.rule).second) << which.name;
  std::multimap<std::string, std::string> listed;
  for (const auto& row : rows_with_a_rule("conformance.md")) listed.emplace(row[1], row[0]);
  EXPECT_THAT(listed, testing::ElementsAreArray(rules));
}

}  // namespace
}  // namespace hfb::test
