// Intel's current driver, playing a chip that is not there. It compiles modules and judges calls, but runs nothing, and
// every wait returns at once.
#pragma once

#include "tests/support/stacks.h"

namespace hfb::test {

// `chip` is a name such as adlp, dg2, bmg or pvc. Entries of `environment` win.
inline Command on_intel_chip(const std::string& chip, const Command& command, Environment environment = {}) {
  environment.insert({{"ZE_ENABLE_ALT_DRIVERS", stack_libraries(Stack::intel) / "libze_intel_gpu.so.1"},
                      {"NEOReadDebugKeys", "1"},
                      {"SetCommandStreamReceiver", "5"},
                      {"ProductFamilyOverride", chip},
                      {"HardwareInfoOverride", "2x4x8"},
                      {"UseAubStream", "0"},     // it crashes without a simulator to write to
                      {"UseBindlessMode", "0"},  // DG2 and BMG abort otherwise
                      {"NEO_CACHE_PERSISTENT", "0"}});
  return on_stack(Stack::intel, command, {.environment = environment});
}

}  // namespace hfb::test
