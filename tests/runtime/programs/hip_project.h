// Builds HIP programs from sources/ with a stock clang, and runs them on the simulated GPU.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/backends.h"

namespace hfb::test {

enum class OffloadDriver { old_driver, new_driver };

struct Toolchain {
  int version = 19;
  OffloadDriver driver = OffloadDriver::old_driver;

  Path clang() const { return llvm_tool(version, "clang++"); }
};
std::ostream& operator<<(std::ostream& stream, const Toolchain& toolchain);

// A file in tests/runtime/programs/sources.
Path program_source(const std::string& name);

// What links a program to libhip_fatbin.
Command runtime_link_flags();

// The simulator under our libamdhip64, or under AMD's. Entries of `extra` win.
Environment on_our_drop_in(const Environment& extra = {});
Environment on_amd_runtime(const Environment& extra = {});

// A folder in which things are built. A step that fails throws, which fails the test. Names are relative to the folder.
class HipProject {
 public:
  explicit HipProject(Toolchain toolchain = {}) : toolchain_(toolchain) {}

  // The default is gfx906, in a code object version that Debian's ROCr loads.
  Command targets = {"--offload-arch=gfx906", "-mcode-object-version=5"};

  Path operator/(const Path& name) const { return folder_ / name; }

  // Runs any command in the folder.
  std::string step(const Command& command, const Environment& environment = {}) const;

  // `source` is in sources/. Each returns `output`.
  std::string compile(const std::string& source, const std::string& output, const Command& flags = {},
                      const Environment& environment = {}) const;
  std::string device_code(const std::string& source, const std::string& output, const Command& flags = {}) const;
  std::string link_rdc(const Command& inputs, const std::string& output) const;
  std::string link(const Command& inputs, const std::string& output) const;  // with plain g++

  // Compiles and links one file.
  std::string program(const std::string& source, const Command& flags = {}) const;

  // The same with Debian's hipcc, against AMD's headers and library.
  std::string hipcc_program(const std::string& source, const Command& flags = {}) const;

  // The first word of `command` is a program in the folder.
  Outcome run(Command command, const Environment& environment = {}) const;

 private:
  Command clang() const;

  Toolchain toolchain_;
  TempDir folder_;
};

// For a run that must exit with 0, print exactly this, and log nothing.
MATCHER_P(Prints, text, "prints " + ::testing::PrintToString(text)) {
  return arg.ok() && arg.out == text && arg.err.empty();
}

// A fixture for tests that need only the default toolchain.
class ProgramTest : public ::testing::Test {
 protected:
  void SetUp() override { REQUIRE_TOOL(Toolchain().clang()); }

  HipProject project;
};

}  // namespace hfb::test
