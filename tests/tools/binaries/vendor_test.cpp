// Inputs and runtimes that are large to install: rocSPARSE, DPC++ and libomptarget.
#include "runtime/base/settings.h"
#include "tests/tools/binaries/fixture.h"

namespace hfb::test {
namespace {

class Vendors : public BinariesTest {};

TEST_F(Vendors, RocSparseHas111BundlesAnd777ImagesWhereRocObjLsFindsThem) {
  const Path library = "/usr/lib/x86_64-linux-gnu/librocsparse.so.0";
  REQUIRE_TOOL(library);
  REQUIRE_TOOL("roc-obj-ls");
  EXPECT_THAT(must({"list", library}), HasSubstr("111 bundles, 777 images"));
  const std::string theirs = project.step({"roc-obj-ls", library});
  for (const Listed& image : listed(library)) {
    const std::size_t at = theirs.find(concat("#offset=", image.offset, "&size=", image.size, '\n'));
    ASSERT_NE(at, std::string::npos) << image.offset;
    const std::size_t start = theirs.rfind('\n', at) + 1;
    EXPECT_THAT(theirs.substr(start, at - start), StartsWith(concat(image.bundle + 1, ' ')));
    EXPECT_THAT(theirs.substr(start, at - start), HasSubstr(kAmdEntry + image.target + ' '));
  }
  EXPECT_THAT(tool({"check", "-t", "gfx906", library}), Exits(0, "has code for gfx906 in all 111 fat binaries"));
}

TEST_F(Vendors, WrappedOpenMpImageRunsOnLibomptarget) {
  const Path libraries = llvm_tool(22, "../lib");
  REQUIRE_THAT(is_installed(libraries / "libomptarget.so"), "install libomp-22-dev and liboffload-22-dev");
  const Command openmp = {llvm_tool(22, "clang"), "-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu"};
  const Command runtime = {"-L", libraries, "-Wl,-rpath," + libraries.string(), "-lomp", "-lomptarget"};
  project.step(openmp + Command{"-c", binaries_source("offload.c")});
  project.step(openmp + Command{"offload.o", "-o", "by_clang"} + runtime);
  must({"wrap", "--kind", "openmp", "-o", "wrapped.o",
        "x86_64-pc-linux-gnu=" + write("image", extracted("by_clang").at(0))});
  project.step(Command{"gcc", "offload.o", "wrapped.o", "-o", "by_gcc"} + runtime);
  EXPECT_THAT(project.run({"by_gcc"}, {{"OMP_TARGET_OFFLOAD", "MANDATORY"}}), Prints("42 40\n"));
}

class Sycl : public BinariesTest {
 protected:
  static Path compiler() { return source_path(".toolchain/dpcpp/bin/icpx"); }

  void SetUp() override { REQUIRE_TOOL(compiler()); }

  std::string icpx(const std::string& output, const Command& flags) {
    project.step(Command{compiler(), "-fsycl", "-O1", "-o", output} + flags,
                 {{"PATH", concat(setting("PATH").value_or(""), ':', compiler().parent_path().string())},
                  {"OCL_ICD_VENDORS", source_path(".toolchain/dpcpp/etc/OpenCL/vendors")}});
    return output;
  }

  Command source() { return {write("fill.cpp", read_file(binaries_source("fill.sycl")))}; }
};

TEST_F(Sycl, JitImageIsFoundPlainCompressedMovedAndStripped) {
  EXPECT_THAT(images_of(icpx("fill.o", source() + Command{"-c", "-fPIC"})), ElementsAre("0 sycl spirv bitcode"));
  icpx("plain", {"fill.o"});
  project.step({"objcopy", "-O", "binary", "-j", "__CLANG_OFFLOAD_BUNDLE__sycl-spir64", "plain", "section"});
  project.step({llvm_tool(19, "llvm-objcopy"), "--strip-sections", icpx("shared", {"fill.o", "-shared"}), "stripped"});
  for (const std::string& file : Strings{"plain", "stripped", icpx("packed", {"fill.o", "--offload-compress"}),
                                         icpx("moved", {"fill.o", "-flink-huge-device-code"})}) {
    EXPECT_THAT(images_of(file), ElementsAre("0 sycl spirv spirv")) << file;
    EXPECT_EQ(listed(file).at(0).compressed, file == "packed");
    EXPECT_THAT(extracted(file), ElementsAre(read("section"))) << file;
  }
  EXPECT_THAT(must({"list", "--kernels", "packed"}), HasSubstr("main::fill"));
  EXPECT_THAT(tool({"check", "--no-libraries", "-t", "gfx906", "plain"}), Exits(1, "-fsycl-targets=amd_gpu_gfx906"));

  // Intel's real driver takes it in a context of the program's own.
  project.step(
      Command{"gcc", "-I", source_path("include"), binaries_source("api_level_zero.c"), "-o", "app", "-lze_loader"} +
      runtime_link_flags());
  EXPECT_THAT(
      project.run({"app", "own", "packed", "_ZTSZ4mainE4fill"}, capture_environment("tgllp", project / "cache")),
      Exits(0, "level-zero spirv\n"));
}

TEST_F(Sycl, NewDriverObjectAndProgramAreRead) {
  const Command driver = {"--offload-new-driver"};
  EXPECT_THAT(images_of(icpx("fill.o", source() + driver + Command{"-c"})), ElementsAre("0 sycl spirv bitcode"));
  EXPECT_THAT(images_of(icpx("app", driver + Command{"fill.o"})), ElementsAre("0 sycl spirv spirv"));
}

TEST_F(Sycl, AheadOfTimeImagesAreListedForEachTarget) {
  REQUIRE_TOOL("ocloc");
  const Command targets = {"-fsycl-targets=spir64_gen,spir64_x86_64", "-Xsycl-target-backend=spir64_gen"};
  icpx("fill.o", source() + Command{"-c", targets[0]});
  EXPECT_THAT(images_of(icpx("one", targets + Command{"-device tgllp", "fill.o"})),
              ElementsAre("0 sycl spir64_gen intel-native", "1 sycl spir64_x86_64 intel-native"));
  EXPECT_THAT(images_of(icpx("two", targets + Command{"-device tgllp,dg1", "fill.o"})),
              ElementsAre("0 sycl spir64_gen intel-archive", "1 sycl spir64_x86_64 intel-native"));
  EXPECT_THAT(must({"list", "--kernels", "two"}), HasSubstr("main::fill"));
  EXPECT_THAT(tool({"check", "--no-libraries", "-t", "tgllp", "two"}), Prints("two has code for tgllp: spir64_gen\n"));
}

}  // namespace
}  // namespace hfb::test
