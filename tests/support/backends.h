// How a test makes a program run on each backend, with no GPU.
#pragma once

#include <array>
#include <optional>
#include <ostream>
#include <string>

#include "tests/support/process.h"
#include "tests/support/tools.h"

namespace hfb::test {

enum class TestBackend {
  hsa,         // ROCr over the simulated gfx906
  level_zero,  // the real loader, validating, over the test driver
  opencl,      // the CPU engine
};

inline constexpr std::array kAllBackends = {TestBackend::hsa, TestBackend::level_zero, TestBackend::opencl};

// As HIP_FATBIN_BACKEND spells it.
std::string backend_name(TestBackend backend);

// The same with an underscore for the dash, which suits a test's name.
std::ostream& operator<<(std::ostream& stream, TestBackend backend);

// Selects the backend and supplies its rig. Every cache is in the build tree, and shared by all tests.
Environment backend_environment(TestBackend backend);

// Intel's real driver, playing a chip that is not there. It compiles modules and judges calls, but runs nothing.
Environment capture_environment(const std::string& chip, const Path& cache);

// Where the compiler driver finds the SPIR-V translator that `./dev` installs: pass it with -B.
Path toolchain_folder();

// Absent if the backend can run here.
std::optional<std::string> why_unavailable(TestBackend backend);

}  // namespace hfb::test

#define REQUIRE_BACKEND(backend) \
  REQUIRE_THAT(!::hfb::test::why_unavailable(backend), *::hfb::test::why_unavailable(backend))
