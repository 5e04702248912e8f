// How a test runs a program on one release of a vendor's user-space driver. `./dev` fetches all but ROCr 5.2.
#pragma once

#include <array>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "tests/support/process.h"
#include "tests/support/tools.h"

namespace hfb::test {

// Each ROCr runs over the simulator. Tests that need 6.4, 7.2 or Intel's driver belong to the full tier.
enum class Stack {
  rocr_5_2,  // the system's, which is later than 5.2 on any but Debian 12
  rocr_6_3,  // conda-forge's
  rocr_6_4,  // the rest are roots of a newer Debian, with a C library of their own
  rocr_7_2,
  intel,
  llama,  // llama.cpp, with the ROCm that Debian has built it for
};

// Those that run over libsim_kfd.so.
inline constexpr std::array kNewerRocrs = {Stack::rocr_6_3, Stack::rocr_6_4, Stack::rocr_7_2};

// As the enumerator is spelled, which suits a test's name.
std::ostream& operator<<(std::ostream& stream, Stack stack);

// Which library a program gets when it asks for libamdhip64.so.N. AMD's on 6.3 belongs to the full tier too.
enum class Hip { ours, amd };

// Absent if programs can run there.
std::optional<std::string> why_unavailable(Stack stack, Hip hip = Hip::ours);

// The folder that has the stack's include/ and bin/, and the one that has its libraries.
Path stack_prefix(Stack stack, Hip hip = Hip::ours);
Path stack_libraries(Stack stack, Hip hip = Hip::ours);

// By its soname.
Path amd_hip_library(Stack stack);

// ROCm's device libraries for clang 22, which come with the 7.2 stack. They know gfx942 and the generic targets.
Path stack_device_libraries();

// One of llama.cpp's plug-ins, whose folder is named for the release.
Path ggml_backend(const Path& name);

// Compiles HIP with clang 22 against the headers of AMD's 7.2, which it links into `folder`.
Command compiler_for_hip_7(const Path& folder);

struct StackOptions {
  Hip hip = Hip::ours;
  // On top of the stack's own, which selects its backend and one gfx906, and keeps caches in the build tree.
  // The next two take the place of LD_LIBRARY_PATH and LD_PRELOAD.
  Environment environment;
  std::vector<Path> libraries;  // folders to search before all others
  std::vector<Path> preload;
};

// The command that runs `command` on the stack, environment included. The program must be named by a path. In a Debian
// root it is started through that root's loader, so programs that it starts in turn are not on the stack.
Command on_stack(Stack stack, const Command& command, const StackOptions& options = {});

}  // namespace hfb::test

// REQUIRE_STACK(stack) or REQUIRE_STACK(stack, Hip::amd)
#define REQUIRE_STACK(...) \
  REQUIRE_THAT(!::hfb::test::why_unavailable(__VA_ARGS__), *::hfb::test::why_unavailable(__VA_ARGS__))
