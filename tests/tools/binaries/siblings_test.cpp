// A GPU with no image of its own takes that of a processor with the same instruction set.
#include <regex>

#include "runtime/format/amdgpu/processors.h"
#include "tests/support/stacks.h"
#include "tests/tools/binaries/fixture.h"

namespace hfb::test {
namespace {

class Siblings : public BinariesTest {
 protected:
  std::string build(const std::string& target) const {
    must({"cc", "-O1", "-nogpulib", "--offload-arch=" + target, program_source("every_device.hip"), "-o", "app"});
    return project / "app";
  }
};

TEST_F(Siblings, Gfx900CodeComputesOnAGfx90cAndNotOnAGfx906) {
  const Outcome outcome = run({build("gfx900")}, {on_our_drop_in({{"SIM_GPUS", "gfx90c,gfx906"}})});
  EXPECT_EQ(outcome.out, "hipSuccess 21\nhipErrorNoBinaryForGpu 7\n") << outcome;
}

// LLVM's own word on instructions. Registers and workarounds show in the code that it makes.
TEST_F(Siblings, GetTheSameFeaturesAndCodeFromClang22) {
  REQUIRE_TOOL(llvm_tool(22, "clang"));
  write("a.cl",
        "kernel void k(global float* a, global double* b, int n) { for (int i = 0; i < n; ++i) a[i] += a[n] / b[i]; }");
  const auto output_for = [&](std::string_view processor, const char* form) {
    const std::string text =
        project.step({llvm_tool(22, "clang"), "--target=amdgcn-amd-amdhsa", concat("-mcpu=", processor), "-nogpulib",
                      "-cl-no-stdinc", "-O2", "-S", form, "a.cl", "-o", "-"});
    return std::regex_replace(text, std::regex(std::string(processor)), "");
  };
  std::size_t pairs = 0;
  for (const AmdProcessor& second : amd_processors()) {
    const auto first =
        std::ranges::find_if(amd_processors(), [&](const auto& each) { return are_siblings(each.name, second.name); });
    if (first == amd_processors().end() || &*first > &second) continue;
    ++pairs;
    for (const char* form : {"-emit-llvm", "-fno-verbose-asm"}) {
      EXPECT_EQ(output_for(first->name, form), output_for(second.name, form)) << second.name;
    }
  }
  EXPECT_EQ(pairs, 13U);
}

using FullSiblings = Siblings;

// The simulator executes no RDNA code, so the value stays.
TEST_F(FullSiblings, Gfx1030CodeIsDispatchedOnAGfx1031TooUnderRocr72) {
  REQUIRE_STACK(Stack::rocr_7_2);
  const Environment machine = {{"SIM_GPUS", "gfx1030,gfx1031,gfx1100"},
                               {"SIM_EXECUTE", "0"},
                               {"SIM_TRACE", project / "trace"},
                               {"HIP_FATBIN_LOG", "info"}};
  const Outcome outcome = run(on_stack(Stack::rocr_7_2, {build("gfx1030")}, {.environment = machine}));
  EXPECT_EQ(outcome.out, "hipSuccess 7\nhipSuccess 7\nhipErrorNoBinaryForGpu 7\n") << outcome;
  EXPECT_THAT(outcome.err,
              HasSubstr("device 1 (gfx1031)\n  gfx1030   chosen: another processor with the same instruction set"));
  EXPECT_THAT(read("trace"), ContainsRegex("dispatch gpu=0 kernel=_Z6triple.*dispatch gpu=1 kernel=_Z6triple"));

  Environment unlike = machine;
  unlike["SIM_GPUS"] = "gfx1101";
  const Outcome refused = run(on_stack(Stack::rocr_7_2, {build("gfx1100")}, {.environment = unlike}));
  EXPECT_EQ(refused.out, "hipErrorNoBinaryForGpu 7\n");
  EXPECT_THAT(refused.err, HasSubstr("HSA_OVERRIDE_GFX_VERSION=11.0.0"));
}

}  // namespace
}  // namespace hfb::test
