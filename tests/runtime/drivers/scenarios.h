// Running the scenarios of scenarios.hip.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/backends.h"
#include "tests/support/stacks.h"

namespace hfb::test {

// The backend's rig, as strict as it can be. Entries of `extra` win, and its LD_LIBRARY_PATH goes in front.
inline Environment on_rig(TestBackend backend, Environment extra = {}) {
  Environment rig = backend_environment(backend);
  rig["SIM_STRICT_ORDER"] = "1";
  if (extra.contains("LD_LIBRARY_PATH") && rig.contains("LD_LIBRARY_PATH")) {
    extra["LD_LIBRARY_PATH"] += ":" + rig["LD_LIBRARY_PATH"];
  }
  extra.merge(rig);
  return extra;
}

inline Environment interposed(Environment extra) {
  extra["LD_LIBRARY_PATH"] = build_path("rigs/interposer");
  return extra;
}

inline Outcome run_scenario(const std::string& name, TestBackend backend, const Environment& extra = {}) {
  return run({build_path("tests/runtime/drivers/driver_scenarios"), name}, {on_rig(backend, extra)});
}

inline Outcome run_scenario(const std::string& name, Stack stack, StackOptions options = {}) {
  options.environment["SIM_STRICT_ORDER"] = "1";
  return run(on_stack(stack, {build_path("tests/runtime/drivers/driver_scenarios"), name}, options));
}

MATCHER_P(Says, text, "prints " + ::testing::PrintToString(text)) { return arg.ok() && arg.out == text; }

}  // namespace hfb::test
