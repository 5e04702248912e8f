// The interop part of hip_fatbin.h, with a program that calls each driver by itself.
#include "tests/tools/binaries/fixture.h"

namespace hfb::test {
namespace {

class NativeHandles : public BinariesTest {
 protected:
  Outcome run_on(TestBackend backend, Environment machine, const Command& arguments = {}) const {
    machine.merge(backend_environment(backend));
    // The program's own choice must win over both.
    machine["HIP_FATBIN_BACKEND"] = "none";
    machine["HIP_VISIBLE_DEVICES"] = "0";
    return run(Command{project / "native", backend_name(backend)} + arguments, {machine});
  }

  void build(const std::string& target) const {
    must({"cc", "-O1", "--offload-arch=" + target, "-B" + toolchain_folder().string(),
          source_path("tests/runtime/interop/sources/native.hip"), "-lhsa-runtime64", "-lze_loader",
          "-l:libOpenCL.so.1", "-o", "native"});
  }
};

TEST_F(NativeHandles, PassBothWaysOnHsa) {
  REQUIRE_BACKEND(TestBackend::hsa);
  build("gfx906");
  EXPECT_THAT(run_on(TestBackend::hsa, {{"SIM_GPUS", "gfx1030,gfx906"}}), Exits(0, "done\n"));
}

TEST_F(NativeHandles, PassBothWaysOnLevelZeroAndOpenCl) {
  REQUIRE_BACKEND(TestBackend::level_zero);
  build("spirv");
  EXPECT_THAT(run_on(TestBackend::level_zero, {{"ZE_CPU_SECOND_DEVICE", "apart"}}), Exits(0, "done\n"));
  EXPECT_THAT(run_on(TestBackend::level_zero, {{"ZE_CPU_RELEASE", "2022"}}), Exits(0, "done\n"));
  EXPECT_THAT(run_on(TestBackend::opencl, {}, {"tells"}), Exits(0, "done\n"));
}

class FullNativeHandles : public NativeHandles {};

TEST_F(FullNativeHandles, NewerLoaderTellsAListOfAnotherContext) {
  const Path loader = source_path(".toolchain/level-zero-1.33/lib");
  REQUIRE_TOOL(loader / "libze_loader.so.1");
  REQUIRE_BACKEND(TestBackend::level_zero);
  build("spirv");
  EXPECT_THAT(run_on(TestBackend::level_zero, {{"LD_LIBRARY_PATH", loader}}, {"tells"}), Exits(0, "done\n"));
}

}  // namespace
}  // namespace hfb::test
