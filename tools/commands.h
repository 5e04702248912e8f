// The subcommands. To add one: write it in a folder of its own, declare it here, and list it in main.cpp and
// CMakeLists.txt.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "runtime/base/result.h"

namespace hfb::tool {

// How a subcommand ends. Where several apply, the largest counts.
enum class ExitCode {
  success = 0,
  negative = 1,  // it worked, and the answer is no
  error = 2,
};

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
Action define_prune(CLI::App& command);
Action define_devices(CLI::App& command);

// `run`, given the words that follow it. It returns only if the program cannot be started.
Error run_on_drop_in(std::vector<std::string> words);

// Options that several subcommands have.
inline constexpr const char* kImagesHelp = "Device images or bundles; TARGET=FILE names an image's target";

// One word for each use, so that the option does not swallow the files after it.
inline CLI::Option* add_targets(CLI::App& command, std::vector<std::string>& targets, const std::string& help,
                                const std::string& name = "-t,--target") {
  return command.add_option(name, targets, help)->type_name("ID")->allow_extra_args(false)->delimiter(',');
}

// An empty name is usually a variable that a script has not set.
inline void add_output(CLI::App& command, std::string& path, const std::string& type, const std::string& help) {
  const auto complaint = [](const std::string& name) { return name.empty() ? "the name is empty" : ""; };
  command.add_option("-o,--output", path, help)->type_name(type)->required()->check(complaint);
}

}  // namespace hfb::tool
