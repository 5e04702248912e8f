// Builds Windows programs from sources/, and runs them under Wine.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/backends.h"

namespace hfb::test {

// Microsoft's is built with clang and lld-link, over sources/start.c in place of its C runtime.
enum class Abi { microsoft, mingw };
std::ostream& operator<<(std::ostream& stream, Abi abi);

// Every test works in one folder, which holds our DLLs and the rigs, so what one has built serves the next. Names are
// relative to it, and a step that fails throws.
class WineTest : public ::testing::Test {
 protected:
  void SetUp() override;

  static const Path& folder();
  static std::string step(const Command& command);

  // Clang's flags for a target that has no headers here, and for a device pass that cannot parse them.
  static Command flags_for(Abi abi);

  // Runs `command -o output` unless the output is there, and returns its name.
  static std::string make(const std::string& output, const Command& command);

  // With stock clang: SPIR-V for a .hip file. `variant` tells apart the objects of one source.
  static std::string compile(Abi abi, const std::string& source, const std::string& variant = "",
                             const Command& flags = {});

  // The same with `hip-fatbin cc`.
  static std::string cc(Abi abi, const std::string& source, const std::string& variant, const Command& flags);

  // A DLL or, with sources/main.c, a program, by the name's ending. `driver` takes the place of the usual one.
  static std::string link(Abi abi, const std::string& name, const Command& inputs, const Command& driver = {});

  // The first word is a program in the folder. The disk cache is off unless `environment` names one.
  static Outcome wine(const Command& command, const Environment& environment = {});

  // The steps are those of cross/host.cpp.
  static Outcome host(const Command& steps, const Environment& environment = {});
};

Path windows_source(const std::string& name);

// For a run that must exit with 0, print exactly this, and log nothing.
MATCHER_P(Records, text, "records\n" + std::string(text)) { return arg.ok() && arg.out == text && arg.err.empty(); }

}  // namespace hfb::test
