// The outside sources that take minutes to compile.
#include "runtime/base/text.h"
#include "tests/tools/cc/outside/outside.h"

namespace hfb::test {
namespace {

using enum TestBackend;
using LargeSources = OutsideSources;

TEST_F(LargeSources, RocthrustSortsAndReduces) {
  must_run_here(compile_for("gfx906") + Command{program("sort_and_reduce.hip")});
  expect_output("sorted: 5000 of 5000 agree\nsum: 1 of 1 agree\n", {hsa});
}

TEST_F(LargeSources, GgmlsKernelsComputeALayer) {
  write("ggml-version.h", "#define GGML_VERSION \"\"\n#define GGML_COMMIT \"\"\n");  // ggml's build generates it
  // The program uses little of ggml's core, so the rest of it is left out of the link.
  must_run_here({"cc", "-c", "-ffunction-sections", "-fdata-sections", "-D_GNU_SOURCE", "-I.", "-I", ggml("include"),
                 "-I", ggml("src"), ggml("src/ggml.c"), ggml("src/ggml-quants.c")});
  must_run_here(compile_for("gfx906,spirv") + Command{"-ffunction-sections", "-Wl,--gc-sections", "ggml.o",
                                                      "ggml-quants.o", program("ggml_layer.hip"),
                                                      ggml("src/ggml-cuda/norm.cu"), ggml("src/ggml-cuda/mmvf.cu"),
                                                      ggml("src/ggml-cuda/softmax.cu")});
  expect_output("layer: 96 of 96 agree\n", {hsa, level_zero, opencl});
}

// ggml's build says by these which pairs of types its attention takes.
Command attention_macros() {
  constexpr std::array kTypes = {"Q4_0", "Q4_1", "Q5_0", "Q5_1", "Q8_0", "BF16", "F16"};
  Command macros = {"-DGGML_CUDA_FA_QUANTS=\"all\""};
  for (const char* keys : kTypes) {
    for (const char* values : kTypes) macros.push_back(concat("-DGGML_CUDA_FA_", keys, '_', values, "=1"));
  }
  return macros;
}

class EveryGgmlSource : public OutsideSources, public testing::WithParamInterface<const char*> {};

TEST_P(EveryGgmlSource, Compiles) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(ggml("src/ggml-cuda"))) {
    if (entry.path().extension() != ".cu") continue;
    const Outcome outcome =
        run(compile_for(GetParam()) + attention_macros() + Command{"-c", entry.path(), "-o", path("object.o")},
            {.time_limit = std::chrono::minutes(20)});
    EXPECT_TRUE(outcome.ok()) << outcome;
    ++count;
  }
  EXPECT_GT(count, 50);
}

INSTANTIATE_TEST_SUITE_P(For, EveryGgmlSource, testing::Values("gfx906", "spirv"),
                         [](const auto& test) { return std::string(test.param); });

}  // namespace
}  // namespace hfb::test
