// The fixture of the tests that use small_kernels.hip.
#pragma once

#include "tests/rigs/amd_gpu/tests/machine.h"
#include "tests/support/tools.h"

namespace hfb::test {

class WithSmallKernels : public testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_TOOL(llvm_tool(19, "clang++"));
    kernels = compile_kernels("small_kernels.hip", 19, "gfx906", {"-O2", "-nogpulib", "-mcode-object-version=4"});
  }

  std::string kernels;
};

}  // namespace hfb::test
