// Runs cases against a runtime. The calling process never loads it, and must have one thread.
#pragma once

#include "tools/conform/cases.h"
#include "tools/conform/isolation.h"

namespace hfb::tool::conform {

Cases all_cases();

// The cases whose name or rule matches one of the shell patterns; all of them if there is no pattern.
Result<Cases> select_cases(const std::vector<std::string>& patterns);

// Finds the runtime's devices. It fails, with the reason, if no case could run.
Result<RuntimeUnderTest> examine(const std::string& library, const Path& images, std::chrono::seconds limit);

Result<Ending> run_case(const Case& which, const RuntimeUnderTest& runtime, std::chrono::seconds limit);

}  // namespace hfb::tool::conform
