// A program reads its textures on the simulator's texture units, whether it was built for AMD's runtime or by `cc`.
#include <gmock/gmock.h>

#include "runtime/base/text.h"
#include "tests/runtime/programs/hip_project.h"
#include "tests/support/stacks.h"
#include "tests/tools/cc/cc_support.h"

namespace hfb::test {
namespace {

constexpr std::string_view kAllParts =
    "linear_memory pitched_memory geometries sampling surfaces references copies lifetimes ";

Path texture_source() { return source_path("tests/runtime/textures/textures.hip"); }

// Some of the calls are meant to fail. Freed memory faults at once.
Environment two_strict_gpus(const std::string& gpu) {
  return {{"SIM_GPUS", gpu + ',' + gpu},
          {"SIM_STRICT_ORDER", "1"},
          {"HSA_DISABLE_FRAGMENT_ALLOCATOR", "1"},
          {"HIP_FATBIN_LOG", "off"}};
}

TEST(Textures, GiveTheRightTexelsToAProgramForHip5) {
  REQUIRE_HIP_5_2();
  const HipProject project;
  project.step({"hipcc", "-std=c++17", "-O1", "-w", "--offload-arch=gfx906", texture_source(), "-o", "app"});
  EXPECT_THAT(project.run({"app"}, two_strict_gpus("gfx906")), Prints(kAllParts));
}

TEST(Textures, GiveTheRightTexelsToAProgramOnOurHeaders) {
  REQUIRE_TOOL(Toolchain().clang());
  REQUIRE_BACKEND(TestBackend::hsa);
  const HipProject project;
  project.step(cc() + Command{"-O1", "-DOUR_HEADERS", "--offload-arch=gfx906", texture_source(), "-o", "app"});
  EXPECT_THAT(project.run({"app"}, two_strict_gpus("gfx906")), Prints(kAllParts));
}

TEST(FullTextures, GiveTheRightTexelsToAProgramForHip7) {
  REQUIRE_TOOL(llvm_tool(22, "clang++"));
  REQUIRE_STACK(Stack::rocr_7_2, Hip::amd);
  const HipProject project;
  const Command compile =
      compiler_for_hip_7(project / ".") + Command{"-std=c++17", "--offload-arch=gfx906,gfx90a", texture_source()};
  project.step(compile + Command{"-c"});
  project.step(compile + Command{"--offload-device-only", "-o", "module"});
  project.step({"g++", "textures.o", amd_hip_library(Stack::rocr_7_2), "-Wl,--allow-shlib-undefined", "-o", "app"});
  for (const char* gpu : {"gfx906", "gfx90a"}) {
    EXPECT_THAT(
        run(on_stack(Stack::rocr_7_2, {project / "app", project / "module"}, {.environment = two_strict_gpus(gpu)})),
        Prints(concat(kAllParts, "module")))
        << gpu;
  }
}

}  // namespace
}  // namespace hfb::test
