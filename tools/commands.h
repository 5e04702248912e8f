// The subcommands. To add one: write its file, declare it here, and list it in main.cpp and CMakeLists.txt.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "runtime/base/result.h"
#include "tools/support/exit_code.h"

namespace hfb::tool {

// What a subcommand does once its options are parsed. An error is printed, and gives ExitCode::error.
using Action = std::function<Result<ExitCode>()>;

// Each adds its options to `command`, and returns an action that owns the variables behind them.
Action define_conform(CLI::App& command);
Action define_list(CLI::App& command);
Action define_extract(CLI::App& command);
Action define_check(CLI::App& command);
Action define_bundle(CLI::App& command);
Action define_wrap(CLI::App& command);
Action define_outline(CLI::App& command);
Action define_devices(CLI::App& command);

// `run`, given the words that follow it. It returns only if the program cannot be started.
Error run_on_drop_in(std::vector<std::string> words);

}  // namespace hfb::tool
