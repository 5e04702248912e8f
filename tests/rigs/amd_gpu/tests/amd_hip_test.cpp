// AMD's own HIP runtime and rocRAND work on the simulator, which lets other tests use them as the reference.
#include <gmock/gmock.h>

#include "tests/support/process.h"
#include "tests/support/tools.h"

namespace hfb::test {
namespace {

// One test, since compiling is what takes the time.
TEST(SimulatorUnderAmdHip, RunsCopiesPrintfAssertAndRocrand) {
  REQUIRE_HIP_5_2();
  REQUIRE_TOOL("/usr/include/rocrand/rocrand.h");
  REQUIRE_TOOL("/usr/include/Random123/philox.h");
  const TempDir folder;
  const Path program = folder / "program";
  must_run({"hipcc", "-std=c++17", "-O2", "--offload-arch=gfx906",
            source_path("tests/rigs/amd_gpu/tests/amd_program.hip"), "-lrocrand", "-o", program});
  const RunOptions on_simulator{{{"LD_LIBRARY_PATH", build_path("rigs/amd-gpu")}, {"SIM_GPUS", "gfx906"}}};

  EXPECT_EQ(must_run({program, "printf"}, on_simulator),
            "thread 40 says 1.50 and hello\nthread 41 says 1.50 and hello\n");
  EXPECT_EQ(must_run({program, "copy"}, on_simulator), "xxx----xxx-----\n");
  EXPECT_EQ(must_run({program, "philox"}, on_simulator), "4096 of 4096 equal\n");
  EXPECT_EQ(must_run({program, "xorwow"}, on_simulator), "4096 of 4096 equal\n");

  const Outcome failed = run({program, "assert"}, on_simulator);
  EXPECT_FALSE(failed.ok());
  EXPECT_THAT(failed.out + failed.err, testing::HasSubstr("value == 1"));
  EXPECT_THAT(failed.err, testing::HasSubstr("sim-amd-gpu: _Z6insisti trapped on GPU 0"));
}

}  // namespace
}  // namespace hfb::test
