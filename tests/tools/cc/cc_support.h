// Building small programs with `hip-fatbin cc`.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/backends.h"

namespace hfb::test {

inline Command tool() { return {build_path("bin/hip-fatbin")}; }
inline Command cc() { return tool() + Command{"cc", "-B", toolchain_folder()}; }

// A program that prints "42" if its kernel ran.
inline constexpr std::string_view kAnswerProgram = R"(
  #include <hip/hip_runtime.h>
  #ifndef ANSWER
  #define ANSWER 42
  #endif
  __global__ void answer(int* out) { *out = ANSWER; }
  int main() {
    int* out = nullptr;
    if (hipMallocManaged(&out, sizeof *out) != hipSuccess) return 1;
    answer<<<1, 1>>>(out);
    if (hipGetLastError() != hipSuccess || hipDeviceSynchronize() != hipSuccess) return 1;
    printf("%d", *out);
    return 0;
  })";

// Gives each test a folder to work in, with a space and a quote in its path.
class CompilerTest : public testing::Test {
 protected:
  explicit CompilerTest(const char* name = "it's a folder") : folder_(temporary_ / name) {}

  void SetUp() override {
    REQUIRE_TOOL(llvm_tool(19, "clang++"));
    create_directory(folder_);
  }

  Path path(const Path& name) const { return folder_ / name; }
  void write(const Path& name, std::string_view text) const { write_file(path(name), text); }

  Outcome run_here(const Command& command, const Environment& environment = {}) const {
    return run(command, {.environment = environment, .directory = folder_});
  }
  void must_run_here(const Command& command) const { must_run(command, {.directory = folder_}); }

  // What a program prints on a backend.
  std::string output_of(const Path& program, TestBackend backend) const {
    return must_run({path(program)}, {.environment = backend_environment(backend), .directory = folder_});
  }

  // What cc says when it refuses.
  std::string refusal(const Command& arguments, const Environment& environment = {}) const {
    const Outcome outcome = run_here(cc() + arguments, environment);
    EXPECT_EQ(outcome.status, 2) << outcome;
    return outcome.err;
  }

 private:
  TempDir temporary_;
  Path folder_;
};

}  // namespace hfb::test

#define REQUIRE_TRANSLATOR() REQUIRE_TOOL(::hfb::test::toolchain_folder() / "llvm-spirv-19")
