#include "tests/device/suite.h"

#include "runtime/base/text.h"

namespace hfb::test {

std::vector<std::string> list_cases(const Path& program) {
  const std::string listing = must_run({program});
  std::vector<std::string> names;
  for (const std::string_view line : split(listing, '\n')) {
    if (!line.empty()) names.emplace_back(line);
  }
  return names;
}

Path build_cases(const TempDir& folder, const Command& flags) {
  const Command cc =
      Command{build_path("bin/hip-fatbin"), "cc", "-B", toolchain_folder(), "-I", source_path("")} + flags;
  Command inputs = {source_path("tests/device/harness.cpp")};
  for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/device/cases"))) {
    if (entry.path().extension() != ".hip") continue;
    const std::string name = entry.path().stem();
    inputs.push_back(folder / (name + ".o"));
    must_run(cc +
             Command{name.starts_with("rdc_") ? "-fgpu-rdc" : "-fno-gpu-rdc", "-c", entry.path(), "-o", inputs.back()});
  }
  must_run(cc + inputs + Command{"-pthread", "-o", folder / "cases"});
  return folder / "cases";
}

Outcome run_case(const Path& program, TestBackend backend, const std::string& name) {
  Environment environment = backend_environment(backend);
  environment["SIM_STRICT_ORDER"] = "1";
  return run({program, name}, {environment});
}

Outcome run_case(const Path& program, Stack stack, const std::string& name, Environment machine) {
  machine["SIM_STRICT_ORDER"] = "1";
  return run(on_stack(stack, {program, name}, {.environment = machine}));
}

}  // namespace hfb::test
