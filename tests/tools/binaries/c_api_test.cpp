// The C API, from programs in C.
#include "tests/tools/binaries/fixture.h"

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
  EXPECT_THAT(project.run({"app", write("packed", compress_bundle(bundle, 3, Method::zstd)), "gfx900"}, quiet),
              Prints("hip gfx1030 code-object compressed ELF\nhip gfx906 code-object compressed ELF\nimage -1\n"
                     "gfx1030   another processor\ngfx906    another processor (same family)\n"
                     "Rebuild with --offload-arch=gfx900.\n"));
}

TEST_F(CApi, RefusesWhatCheckRefuses) {
  write("refusals.c", R"(#include <stdio.h>
    #include "hip_fatbin.h"
    int main(int argc, char** argv) {
      static char image[1 << 16];
      hfb_file* file = NULL;
      hfb_selection choice = {sizeof choice};
      if (argc != 2 || hfb_open_file(argv[1], &file) != HFB_OK) return 1;
      if (hfb_read_image(file, 0, image, sizeof image) == HFB_OK) return 2;
      return hfb_select_image(file, 0, "gfx906", &choice) == HFB_OK && choice.image != HFB_NO_IMAGE;
    })");
  project.step(Command{"gcc", "-I", source_path("include"), "refusals.c", "-o", "app"} + runtime_link_flags());

  project.step({"ld", "-r", "-o", "joined.o", compile("a.o", {"-fgpu-rdc", "--offload-arch=gfx906"}),
                compile("b.o", {"-fgpu-rdc", "--offload-arch=gfx1030", "-DKERNEL=other"})});
  project.step({"ar", "rc", "joined.a", "joined.o"});
  for (const char* file : {"joined.o", "joined.a"}) {
    EXPECT_THAT(project.run({"app", file}), Exits(0, "`ld -r` has joined the -fgpu-rdc code of 2 objects"));
  }

  std::string object = read(compile("packed.o", {"--offload-compress"}));
  object[object.find("CCOB") + 16] ^= 1;
  EXPECT_THAT(project.run({"app", write("damaged.o", object)}), Exits(0, "does not match its hash"));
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

  write("managed.hip", R"(#include <hip/hip_runtime.h>
    __managed__ int calls;
    extern "C" __global__ void count() { ++calls; })");
  project.step({build_path("bin/hip-fatbin"), "cc", "--offload=spirv64", "--offload-device-only", "managed.hip", "-o",
                "managed.hipfb"});
  EXPECT_THAT(project.run({"app", "own", "managed.hipfb", "count"}, environment),
              Exits(1, "its managed variable calls can have no storage in your own context"));
}

}  // namespace
}  // namespace hfb::test
