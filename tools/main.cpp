// The hip-fatbin command.
#include <CLI/CLI.hpp>
#include <iostream>
#include <map>

#include "runtime/rtc/job.h"
#include "tools/cc/driver.h"
#include "tools/cc/hipcc.h"
#include "tools/commands.h"
#include "tools/rtc/worker.h"
#include "tools/support/files.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

struct Subcommand {
  const char* name;
  const char* summary;
  const char* example;
  Action (*define)(CLI::App& command);
};

Action describe_run(CLI::App& command) {
  command.add_option("PROGRAM", "The program, and then its own arguments")->required();
  return nullptr;
}

// A compiler's flags and a program's arguments follow rules of their own, so `cc` and `run` get theirs unparsed. Their
// rows are only for the help.
constexpr Subcommand kSubcommands[] = {
    {"list", "Show the device code in any binary", "list --kernels librocrand.so", define_list},
    {"extract", "Write each device image to a file", "extract --target gfx906 -o images librocrand.so", define_extract},
    {"check", "Tell which image a device would get, or why none", "check --target gfx1100 --target gfx90a ./app",
     define_check},
    {"bundle", "Put device images into an offload bundle", "bundle -o blur.hipfb gfx906.co gfx1030.co blur.spv",
     define_bundle},
    {"wrap", "Make a host object that registers device images", "wrap -o blur.o gfx906.co gfx1030.co", define_wrap},
    {"outline", "Move a file's device code into packs beside it",
     "outline --keep gfx906 --compress -o small/librocsparse.so.0 librocsparse.so.0", define_outline},
    {"prune", "Make a smaller copy that any HIP runtime loads",
     "prune --keep gfx906 --strip-debug --compress -o small/libggml-hip.so libggml-hip.so", define_prune},
    {"cc", "Compile and link HIP for AMD GPUs, Intel GPUs and CPUs",
     "cc --offload-arch=gfx906 --offload-arch=spirv saxpy.hip -o saxpy", nullptr},
    {"devices", "Show each backend's devices, or why it has none", "devices", define_devices},
    {"run", "Start an existing program on hip-fatbin's libamdhip64", "run -- ./program --its-own-flag", describe_run},
    {"conform", "Test a HIP runtime against the registration ABI", "conform --runtime libamdhip64.so.5 'unload/*'",
     define_conform},
};

Result<ExitCode> run(int argc, char** argv) {
  if (argc > 0 && Path(argv[0]).filename() == "hipcc") {
    HFB_CHECK(cc::run(Arguments{std::string(cc::kHipccFlag)} + Arguments(argv + 1, argv + argc)));
    return ExitCode::success;
  }
  if (argc == 2 && argv[1] == hfb::rtc::kWorkerCommand) {
    HFB_CHECK(rtc::serve());
    return ExitCode::success;
  }
  if (argc > 1 && std::string_view(argv[1]) == "cc") {
    HFB_CHECK(cc::run({argv + 2, argv + argc}));
    return ExitCode::success;
  }
  const auto is_help = [](std::string_view word) { return word == "-h" || word == "--help"; };
  if (argc > 1 && std::string_view(argv[1]) == "run" && (argc == 2 || !is_help(argv[2]))) {
    return run_on_drop_in({argv + 2, argv + argc});
  }

  CLI::App app("Builds, inspects and runs HIP fat binaries.", "hip-fatbin");
  app.set_version_flag("--version", concat("hip-fatbin ", own_version()));
  app.require_subcommand(1);
  std::map<const CLI::App*, Action> actions;
  std::string examples = "Examples:";
  for (const Subcommand& subcommand : kSubcommands) {
    const std::string example = concat("\n  hip-fatbin ", subcommand.example);
    CLI::App* command = app.add_subcommand(subcommand.name, subcommand.summary)->footer("Example:" + example);
    if (subcommand.define) actions[command] = subcommand.define(*command);
    examples += example;
  }
  app.footer(examples);

  if (argc > 1 && argv[1][0] != '-' &&
      app.get_subcommands([&](CLI::App* c) { return c->check_name(argv[1]); }).empty()) {
    return fail(Errc::invalid_argument, "there is no subcommand '", printable(argv[1]), "'; --help lists them");
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::success;
  }
  return actions.at(app.get_subcommands().front())();
}

}  // namespace
}  // namespace hfb::tool

int main(int argc, char** argv) {
  using namespace hfb::tool;
  try {
    const hfb::Result<ExitCode> code = run(argc, argv);
    if (code && std::cout.flush()) return static_cast<int>(*code);
    print_error(code ? "cannot write the output" : code.error().message);
  } catch (const CLI::ParseError& error) {
    print_error(hfb::printable(error.what()) + "\nRun with --help for the usage.");
  } catch (const std::exception& error) {
    print_error(hfb::printable(error.what()));
  }
  return static_cast<int>(ExitCode::error);
}
