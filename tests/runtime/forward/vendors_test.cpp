// Outlined programs on libomptarget and on Intel's SYCL, and their images on our own backends.

#include "runtime/base/settings.h"
#include "tests/runtime/forward/fixture.h"

namespace hfb::test {
namespace {

class OpenMp : public ForwardTest {
 protected:
  static Path libraries() { return llvm_tool(22, "../lib"); }

  void SetUp() override {
    REQUIRE_THAT(is_installed(libraries() / "libomptarget.so"), "install libomp-22-dev and liboffload-22-dev");
  }

  void clang(const Command& arguments) const {
    project.step(
        Command{llvm_tool(22, "clang"), "-fopenmp", "-fPIC", "-L", libraries(), "-Wl,-rpath," + libraries().string()} +
        arguments);
  }

  static Command tally(const std::string& entry, int first) {
    return {"-fopenmp-targets=x86_64-pc-linux-gnu", "-DENTRY=" + entry, concat("-DFIRST=", first),
            forward_source("tally_omp.c")};
  }
};

TEST_F(OpenMp, OutlinedProgramAndLibraryComputeOnLibomptarget) {
  clang(tally("first", 100) + Command{forward_source("host.c"), "-rdynamic", "-o", "app"} + shim_link_flags());
  clang(tally("second", 200) + Command{"-shared", "-o", "b.so"});
  must({"outline", "-o", "plain/app", "app"});
  must({"outline", "--compress", "-o", "small/b.so", "b.so"});
  build_host();
  build_lister();
  environment["OMP_TARGET_OFFLOAD"] = "MANDATORY";

  const std::string both = "plain/app call first 1 call first 10 open small/b.so call second 2";
  EXPECT_THAT(host(both), Prints("101 111 202 "));
  const std::string cycle = " open small/b.so call second 2 close small/b.so";
  EXPECT_THAT(host("host" + cycle + cycle, {shim()}), Prints("202 202 "));
  // Its image is never unmapped, so each cycle must use the same one.
  EXPECT_THAT(host("host" + cycle + cycle + cycle + " mapped .hfbcache", {shim()}), Prints("202 202 202 1 "));

  for (const Strings& preloaded : {Strings{core()}, {shim(), core()}}) {
    EXPECT_THAT(
        host(both + " open ./libregistered.so call list 0", preloaded),
        Prints("101 111 202 \nopenmp app: x86_64-pc-linux-gnu elf\nopenmp b.so: x86_64-pc-linux-gnu unknown\n2 "));
  }
  EXPECT_THAT(host("app call first 1 open ./libregistered.so call list 0", {core()}),
              Prints("101 \nopenmp app: x86_64-pc-linux-gnu elf\n1 "));

  // libomptarget then runs the region on the host.
  environment.erase("OMP_TARGET_OFFLOAD");
  const Path pack = pack_of("plain");
  remove(pack);
  EXPECT_THAT(host("plain/app call first 1"), PrintsAndTells("-1 ", pack.string() + ": no such file"));
}

TEST_F(OpenMp, RegisteredAmdImageLoadsOnHsa) {
  clang({"--offload-arch=gfx906,gfx1030", "-nogpulib", "-mcode-object-version=5", "-shared",
         forward_source("tally_variable.c"), "-o", "a.so"});
  must({"outline", "--keep", "gfx906", "-o", "out/a.so", "a.so"});
  build_host();
  build_lister();
  environment = {{"OMP_TARGET_OFFLOAD", "DISABLED"}, {"HIP_FATBIN_LOG", "off"}};
  const Outcome embedded = host("host open ./a.so open ./libregistered.so call load 0", {core()});
  EXPECT_THAT(embedded, Exits(0, " gfx906 code-object (100)"));
  EXPECT_THAT(embedded.out, HasSubstr("the gfx1030 image of a.so cannot be loaded: it does not suit device 0"));
  EXPECT_THAT(host("host open out/a.so open ./libregistered.so call load 0", {core()}),
              Prints("\nopenmp a.so: gfx906 code-object (100)\n1 "));
}

class Sycl : public ForwardTest {
 protected:
  static Path dpcpp(const Path& relative) { return source_path(".toolchain/dpcpp") / relative; }

  void SetUp() override {
    REQUIRE_TOOL(dpcpp("bin/icpx"));
    environment["OCL_ICD_VENDORS"] = dpcpp("etc/OpenCL/vendors");
    write("tally.cpp", read_file(forward_source("tally.sycl")));
  }

  void icpx(const Command& arguments) const {
    project.step(
        Command{dpcpp("bin/icpx"), "-fsycl", "-O1", "-fPIC", "-Wl,-rpath," + dpcpp("lib").string()} + arguments,
        {{"PATH", concat(setting("PATH").value_or(""), ':', dpcpp("bin").string())},
         {"OCL_ICD_VENDORS", dpcpp("etc/OpenCL/vendors")}});
  }
};

TEST_F(Sycl, OutlinedProgramAndLibraryComputeOnIntelsCpuDevice) {
  const std::string targets = "-fsycl-targets=spir64,spir64_x86_64";
  icpx({targets, "-c", "tally.cpp"});
  project.step({"gcc", "-c", forward_source("host.c")});
  icpx(Command{targets, "host.o", "tally.o", "-rdynamic", "-o", "app"} + shim_link_flags());
  icpx({"-fsycl-targets=spir64", "--offload-compress", "-shared", "tally.o", "-o", "a.so"});
  must({"outline", "--compress", "-o", "small/app", "app"});
  must({"outline", "-o", "plain/app", "app"});
  must({"outline", "-o", "out/a.so", "a.so"});

  EXPECT_THAT(host("small/app call first 3"), Prints("103 "));
  EXPECT_THAT(host("plain/app call first 4 mapped .hfbpack"), Prints("104 2 "));
  const std::string cycle = " open out/a.so call first 5 close out/a.so";
  EXPECT_THAT(host(build_host() + cycle + cycle, {shim()}), Prints("105 105 "));
  EXPECT_THAT(host("plain/app call first 6", {core()}), Prints("106 "));

  // The native image serves alone, and with neither the runtime throws.
  for (const auto& [target, result] : {std::pair("spirv", "101 "), std::pair("x86_64", "-1 ")}) {
    const Path pack = pack_of("plain", target);
    remove(pack);
    EXPECT_THAT(host("plain/app call first 1"), PrintsAndTells(result, pack.string() + ": no such file"));
  }
}

TEST_F(Sycl, SpirvAndGen12ImagesLoadOnIntelsDriverThroughOurBackend) {
  REQUIRE_TOOL("ocloc");
  const Command targets = {"-fsycl-targets=spir64,spir64_gen", "-Xsycl-target-backend=spir64_gen", "-device tgllp"};
  project.step({"gcc", "-c", forward_source("host.c")});
  icpx(targets + Command{"tally.cpp", "host.o", "-rdynamic", "-o", "app"} + runtime_link_flags());
  must({"outline", "--compress", "-o", "out/app", "app"});
  must({"outline", "--keep", "spirv", "-o", "kept/app", "app"});
  build_lister();
  // Intel's runtime is given the other descriptor with no image left in it.
  EXPECT_THAT(host("kept/app call first 2"), Prints("102 "));

  environment = capture_environment("tgllp", project / "cache");
  const Environment dump = {{"IGC_ShaderDumpEnable", "1"}, {"IGC_DumpToCustomDir", project / "dump/"}};
  for (const std::string app : {"app", "out/app"}) {
    const Outcome outcome = host(app + " open ./libregistered.so call load 0", {}, app == "app" ? dump : Environment());
    EXPECT_THAT(outcome, Exits(0, "\nsycl app: spirv spirv (2 arguments)\n"));
    EXPECT_THAT(outcome, Exits(0, "\nsycl app: spir64_gen intel-native (2 arguments)\n"));
  }

  // The driver's compiler writes out what it was given, which must not have been rewritten as HIP's SPIR-V is.
  Strings compiled;
  for (const auto& file : std::filesystem::directory_iterator(project / "dump")) {
    if (file.path().extension() == ".spv") compiled.push_back(read_file(file));
  }
  EXPECT_THAT(compiled, ::testing::Contains(extracted("app", {"--target", "spirv"}).at(0)));
}

}  // namespace
}  // namespace hfb::test
