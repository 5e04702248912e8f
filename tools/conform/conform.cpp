// hip-fatbin conform: tests a HIP runtime against the rules in docs/reference/abi.md.
#include <iostream>

#include "tools/commands.h"
#include "tools/conform/report.h"

namespace hfb::tool {
namespace {

using namespace conform;

struct Options {
  std::string runtime;
  std::vector<std::string> patterns;
  std::string format = "table";
  unsigned time_limit = 30;
  bool list = false;
};

Result<ExitCode> list_cases(const Cases& cases, const std::string& format) {
  if (format == "junit") return fail(Errc::invalid_argument, "--list gives a table or JSON, and not JUnit");
  std::cout << (format == "json" ? list_as_json(cases) : list_as_table(cases));
  return ExitCode::success;
}

Result<ExitCode> test_runtime(const Options& options) {
  HFB_TRY(const Cases cases, select_cases(options.patterns));
  if (options.list) return list_cases(cases, options.format);

  HFB_TRY(const Layout layout, own_layout());
  const std::chrono::seconds limit(options.time_limit);
  const Path library = options.runtime.empty() ? layout.libraries / "libhip_fatbin.so" : Path(options.runtime);
  HFB_TRY(const RuntimeUnderTest runtime, examine(library, layout.libraries / "hip_fatbin/conform", limit));

  const bool as_table = options.format == "table";
  if (as_table) std::cout << table_heading(runtime) << std::flush;
  std::vector<Finding> findings;
  bool failed = false;
  for (const Case& which : cases) {
    HFB_TRY(const Ending ending, run_case(which, runtime, limit));
    findings.push_back({which, ending});
    failed |= is_failure(ending.verdict);
    if (as_table) std::cout << table_row(findings.back()) << std::flush;
  }
  if (as_table) {
    std::cout << table_summary(findings);
  } else {
    std::cout << (options.format == "json" ? to_json : to_junit)(runtime, findings);
  }
  return failed ? ExitCode::negative : ExitCode::success;
}

}  // namespace

Action define_conform(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  command.add_option("pattern", options->patterns, "Only cases whose name or rule matches, such as 'unload/*' or 'C*'");
  command.add_option("--runtime", options->runtime, "The library to test, as dlopen takes it; ours by default")
      ->type_name("LIBRARY");
  command.add_option("--format", options->format, "The form of the report")
      ->check(CLI::IsMember({"table", "json", "junit"}))
      ->capture_default_str();
  command.add_option("--time-limit", options->time_limit, "Seconds after which a case counts as hung")
      ->check(CLI::Range(1, 86400))
      ->capture_default_str();
  command.add_flag("--list", options->list, "Show the cases and their rules, and run none");
  return [options] { return test_runtime(*options); };
}

}  // namespace hfb::tool
