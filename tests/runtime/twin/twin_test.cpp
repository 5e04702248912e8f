// One program on AMD's HIP 7.2 and on our drop-in, over the same simulated GPUs. Their answers may differ only as
// docs/guides/drop-in.md says.

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "runtime/base/text.h"
#include "tests/runtime/twin/allowances.h"
#include "tests/runtime/twin/answers.h"
#include "tests/support/exports.h"
#include "tests/support/stacks.h"

namespace hfb::test {
namespace {

using ::testing::IsEmpty;

// What is supported here and exported by AMD's 7.2 too, and has no probe.
std::vector<std::string> calls_without_probes(const Answers& answers) {
  const std::string amds = must_run({"nm", "--dynamic", "--defined-only", amd_hip_library(Stack::rocr_7_2)});
  std::vector<std::string> missing;
  for (const auto& [name, node] : working_calls()) {
    if (amds.find(concat(' ', name, '@')) == std::string::npos) continue;
    const auto next = answers.lower_bound(name + ':');
    if (next == answers.end() || !next->first.starts_with(name + ':')) missing.push_back(name);
  }
  return missing;
}

std::vector<Difference> differences_between(const Answers& amds, const Answers& ours) {
  std::map<std::string, Difference> all;
  for (const auto& [probe, answer] : amds) all[probe] = {probe, answer, "nothing"};
  for (const auto& [probe, answer] : ours) all.try_emplace(probe, probe, "nothing").first->second.ours = answer;
  std::vector<Difference> differences;
  for (const auto& [probe, both] : all) {
    if (both.amd != both.ours || both.ours == kCrashes) differences.push_back(both);
  }
  return differences;
}

TEST(Twin, DiffersFromAmdsRuntimeOnlyAsDocumented) {
  REQUIRE_TOOL(ProbeProgram::compiler());
  REQUIRE_STACK(Stack::rocr_7_2, Hip::amd);
  const std::vector<std::string> gpus = {"gfx906", "gfx90a", "gfx942", "gfx1100", "gfx1201"};
  const std::vector<Allowance> allowances = read_allowances(read_file(source_path("docs/guides/drop-in.md")));
  ProbeProgram program(gpus);

  std::set<const Allowance*> needed;
  std::map<std::string, std::vector<std::string>> undocumented;  // with the GPUs that show each
  for (const std::string& gpu : gpus) {
    const Answers ours = program.ask(Hip::ours, gpu);
    EXPECT_THAT(calls_without_probes(ours), IsEmpty());
    EXPECT_TRUE(ours.contains("packet hidden_block_count_z: hipLaunchKernel, three axes")) << "the trace was not read";
    const Answers amds = program.ask(Hip::amd, gpu);
    // The page allows a wider scope only after a wait, which its pattern cannot say.
    EXPECT_EQ(ours.at("packet acquire: behind a kernel"), amds.at("packet acquire: behind a kernel")) << gpu;
    for (const Difference& found : differences_between(amds, ours)) {
      const auto allowance = std::ranges::find_if(allowances, [&](const Allowance& one) { return one.admits(found); });
      if (allowance != allowances.end() && found.ours != kCrashes) {
        needed.insert(&*allowance);
      } else {
        undocumented[concat(found.probe, " | AMD: ", found.amd, " | here: ", found.ours)].push_back(gpu);
      }
    }
  }

  const auto amds_counts = program.count_commands(Hip::amd, gpus.front());
  EXPECT_GT(amds_counts.size(), 100U);
  for (const auto& [transfer, count] : program.count_commands(Hip::ours, gpus.front())) {
    EXPECT_LE(count, amds_counts.at(transfer) + 1) << "commands for " << transfer;
  }

  std::string report;
  for (const auto& [difference, where] : undocumented) {
    report += concat(difference, where.size() < gpus.size() ? " | on " + join(where, ", ") : "", '\n');
  }
  EXPECT_TRUE(report.empty()) << "Fix these, or give docs/guides/drop-in.md a reason why users gain:\n" << report;
  for (const Allowance& allowance : allowances) {
    EXPECT_TRUE(needed.contains(&allowance))
        << "docs/guides/drop-in.md lists no real difference with " << allowance.probes;
  }
}

}  // namespace
}  // namespace hfb::test
