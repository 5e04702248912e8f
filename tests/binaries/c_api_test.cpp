// The C API, from programs in C.
#include "tests/binaries/fixture.h"

namespace hfb::test {
namespace {

class CApi : public BinariesTest {
 protected:
  void build(const std::string& source, const Command& inputs = {}) {
    project.step(Command{"gcc", "-std=c99", "-Wall", "-Werror", "-I", source_path("include"), binaries_source(source),
                         "-o", "app"} +
                 inputs + runtime_link_flags());
  }
};

TEST_F(CApi, WalksImagesInPlaceAndSelectsWithReasons) {
  build("api_files.c");
  const std::string bundle =
      make_bundle({{kAmdEntry + "gfx1030", code_object("gfx1030")}, {kAmdEntry + "gfx906", code_object("gfx906")}});
  const Environment quiet = {{"HIP_FATBIN_LOG", "off"}};
  EXPECT_THAT(project.run({"app", write("plain", bundle), "GFX906"}, quiet),
              Prints("hip gfx1030 code-object in place ELF\nhip gfx906 code-object in place ELF\n"
                     "image 1\ngfx906    chosen\ngfx1030   another processor\n"));
  EXPECT_THAT(project.run({"app", write("packed", compress_bundle(bundle, 3, Method::zstd)), "gfx1031"}, quiet),
              Prints("hip gfx1030 code-object compressed ELF\nhip gfx906 code-object compressed ELF\nimage -1\n"
                     "gfx1030   another processor (same family)\ngfx906    another processor\n"
                     "Rebuild with --offload-arch=gfx1031.\n"));
}

TEST_F(CApi, WalksRegistrationsPreloadsAndGivesExecutablesThatRocrAccepts) {
  project.device_code("square.hip", "square.co", {"--no-gpu-bundle-output"});
  must({"wrap", "-o", "square.o", "square.co"});
  build("api_hsa.c", {"square.o", "-lhsa-runtime64", "-Wl,-rpath-link," + build_path("rigs/amd-gpu").string()});
  EXPECT_THAT(project.run({"app", "square.co"}, {{"SIM_GPUS", "gfx906,gfx1030"}, {"HIP_FATBIN_LOG", "off"}}),
              Prints("app\nhsa gfx906 1000\n1000\n"));
}

TEST_F(CApi, LevelZeroModuleRunsInTheCallersContextAndInTheLibrarys) {
  REQUIRE_BACKEND(TestBackend::level_zero);
  REQUIRE_SPIRV_TRANSLATOR();
  build("api_level_zero.c", {"-lze_loader"});
  must({"bundle", "--compress", "-o", "fill.hipfb", spirv_module()});
  Environment environment = backend_environment(TestBackend::level_zero);
  EXPECT_THAT(project.run({"app", "library", "fill.spv", "fill", "run"}, environment),
              Prints("level-zero spirv\n42\n"));
  // The caller's context serves whichever backend the library itself would use.
  environment["HIP_FATBIN_BACKEND"] = "hsa";
  EXPECT_THAT(project.run({"app", "own", "fill.hipfb", "fill", "run"}, environment), Prints("level-zero spirv\n42\n"));
  EXPECT_THAT(project.run({"app", "own", write("amd.co", code_object("gfx906")), "fill"}, environment),
              Exits(1, "the gfx906 image of amd.co cannot be loaded: neither SPIR-V nor code for an Intel GPU"));
}

}  // namespace
}  // namespace hfb::test
