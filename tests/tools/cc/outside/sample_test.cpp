// The outside sources that are quick enough to compile for every change.
#include "tests/tools/cc/outside/outside.h"

namespace hfb::test {
namespace {

using enum TestBackend;

TEST_F(OutsideSources, HipcubScansABlockOnEveryBackend) {
  must_run_here(compile_for("gfx906,spirv") + Command{program("block_scan.hip")});
  expect_output("sums: 1536 of 1536 agree\nmaxima: 1536 of 1536 agree\n", {hsa, level_zero, opencl});
}

TEST_F(OutsideSources, RocrandsDeviceApiEqualsItsHostCode) {
  must_run_here(compile_for("gfx906,spirv") + Command{program("device_random.hip")});
  expect_output("philox: 256 of 256 agree\nnormal: 256 of 256 agree\n", {hsa, level_zero, opencl});
}

TEST_F(OutsideSources, GgmlsSoftmaxCompiles) {
  must_run_here(compile_for("gfx906,spirv") + Command{"--genco", ggml("src/ggml-cuda/softmax.cu")});
  EXPECT_THAT(read_file(path("softmax.hipfb")), testing::HasSubstr("soft_max_f32"));
}

}  // namespace
}  // namespace hfb::test
