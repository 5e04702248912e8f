// How the tests of this folder build and run a program that was written for AMD's HIP.
#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <string>

#include "tests/support/stacks.h"

namespace hfb::test {

// Against AMD's headers and libraries alone. These need the stack's C library, which the linker is not shown.
inline Path build_for_stack(Stack stack, const Path& source, const Command& arguments, const TempDir& folder) {
  Path program = folder / source.stem();
  must_run(Command{"g++", "-std=c++20", "-D__HIP_PLATFORM_AMD__=", "-I", source_path(""), "-isystem",
                   stack_prefix(stack) / "include", "-x", "c++", source_path(source), "-x", "none"} +
           arguments + Command{amd_hip_library(stack), "-Wl,--allow-shlib-undefined", "-o", program});
  return program;
}

// Expects success. The log proves whose runtime the loader picked, and the trace that the GPU did the work.
inline Outcome run_on_gpu(Stack stack, const Command& command, StackOptions options = {}) {
  const TempDir folder;
  options.environment.insert({{"SIM_TRACE", folder / "trace"}, {"HIP_FATBIN_LOG", "info"}});
  Outcome outcome = run(on_stack(stack, command, options), {.time_limit = std::chrono::minutes(20)});
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("hip-fatbin: using the hsa backend"));
  EXPECT_THAT(read_file(folder / "trace"), ::testing::ContainsRegex("dispatch gpu=0 kernel=(_Z|[^_])"));
  return outcome;
}

// rocBLAS looks for Tensile's kernels where it would be installed, unless ROCBLAS_TENSILE_LIBPATH names this folder.
inline Path tensile_folder(const Path& libraries) {
  return std::filesystem::directory_iterator(libraries / "rocblas")->path() / "library";
}

}  // namespace hfb::test
