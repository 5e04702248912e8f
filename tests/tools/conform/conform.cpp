#include "tests/tools/conform/conform.h"

#include <nlohmann/json.hpp>

#include "runtime/base/text.h"

namespace hfb::test {
namespace {

bool is_rule(std::string_view cell) {
  return cell.size() > 1 && (cell[0] == 'C' || cell[0] == 'R') &&
         cell.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

std::string trimmed(std::string_view cell) {
  const std::size_t start = cell.find_first_not_of(" `");
  return start == std::string_view::npos ? ""
                                         : std::string(cell.substr(start, cell.find_last_not_of(" `") + 1 - start));
}

}  // namespace

Environment on_two_gpus() {
  Environment environment = backend_environment(TestBackend::hsa);
  environment["SIM_GPUS"] = "gfx906,gfx90a";
  return environment;
}

Environment with_fault(const std::string& fault) {
  Environment environment = on_two_gpus();
  environment["BROKEN_RUNTIME"] = fault;
  return environment;
}

Command broken_runtime() { return {"--runtime", build_path("rigs/libbroken_runtime.so")}; }

Path conformance_images() { return build_path("lib/hip_fatbin/conform"); }

Command two_gpus_on(Stack stack, Hip hip) {
  return on_stack(stack, {}, {.hip = hip, .environment = {{"SIM_GPUS", on_two_gpus().at("SIM_GPUS")}}});
}

Outcome conform(const Command& arguments, const Environment& environment, const Command& launcher) {
  return run(launcher + Command{build_path("bin/hip-fatbin"), "conform"} + arguments,
             {.environment = environment, .time_limit = std::chrono::seconds(800)});
}

std::ostream& operator<<(std::ostream& stream, const CaseResult& result) {
  return stream << result.result << ": " << result.message << '\n' << result.output;
}

std::map<std::string, CaseResult> results_of(const Command& arguments, const Environment& environment,
                                             const Command& launcher) {
  const Outcome outcome = conform(Command{"--format", "json"} + arguments, environment, launcher);
  if (outcome.status > 1) throw std::runtime_error(testing::PrintToString(outcome));
  const auto report = nlohmann::json::parse(outcome.out);
  std::map<std::string, CaseResult> results;
  bool failed = false;
  for (const auto& entry : report.at("cases")) {
    results[entry.at("name")] = {entry.at("result"), entry.at("message"), entry.at("output")};
    failed |= entry.at("result") != "pass" && entry.at("result") != "n/a";
  }
  if (failed == outcome.ok()) throw std::runtime_error("the status is wrong: " + testing::PrintToString(outcome));
  return results;
}

std::vector<std::vector<std::string>> rows_with_a_rule(const std::string& page) {
  std::vector<std::vector<std::string>> rows;
  const std::string text = read_file(source_path("docs/reference") / page);
  for (const std::string_view line : split(text, '\n')) {
    if (!line.starts_with("| ")) continue;
    std::vector<std::string> cells;
    for (const std::string_view cell : split(line.substr(1), '|')) cells.push_back(trimmed(cell));
    if (is_rule(cells.front())) rows.push_back(cells);
  }
  return rows;
}

}  // namespace hfb::test
