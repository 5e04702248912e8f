// `check`, above all against what the runtime really does.
#include "tests/tools/binaries/fixture.h"

namespace hfb::test {
namespace {

// The indented lines, which give each image's verdict and the advice.
Strings reasons_in(const std::string& text) {
  Strings lines;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("  ")) lines.emplace_back(line);
  }
  return lines;
}

struct Gpu {
  std::string target;
  std::string simulated;
  bool xnack;

  Environment environment() const {
    return on_our_drop_in({{"SIM_GPUS", simulated}, {"HSA_XNACK", xnack ? "1" : "0"}, {"HIP_FATBIN_LOG", "info"}});
  }
};

// Between them they have each feature on, off and unsupported.
const std::vector<Gpu> kGpus = {{"gfx906:sramecc-:xnack-", "gfx906", false},
                                {"gfx906:sramecc-:xnack+", "gfx906", true},
                                {"gfx906:sramecc+:xnack-", "gfx906:sramecc+", false},
                                {"gfx906:sramecc+:xnack+", "gfx906:sramecc+", true},
                                {"gfx900:xnack-", "gfx900", false},
                                {"gfx900:xnack+", "gfx900", true},
                                {"gfx1030", "gfx1030", false}};

class Check : public BinariesTest {
 protected:
  // Each file is one fat binary. The runtime loads them all in one process, and logs its reasons.
  void expect_same_as_runtime(const Strings& files, const Gpu& gpu) {
    SCOPED_TRACE(gpu.target);
    if (!exists(project / "load"))
      project.link({"-x", "c", "-std=gnu11", "-w", binaries_source("load_each.c")}, "load");
    const Outcome runtime = project.run(Command{"load"} + files, gpu.environment());
    ASSERT_TRUE(runtime.ok()) << runtime;
    ASSERT_GE(reasons_in(runtime.err).size(), files.size());

    // Debian's ROCr loads code objects up to version 5.
    for (const Command& device : {Command(), Command{"-t", gpu.target, "--max-code-object-version", "5"}}) {
      const Outcome ours = tool(Command{"check", "-v"} + device + files, gpu.environment());
      EXPECT_EQ(reasons_in(ours.out), reasons_in(runtime.err));
      std::string answers;
      for (const std::string_view line : split(ours.out, '\n')) {
        if (!line.empty() && !line.starts_with("  ")) answers += line.find(" has code ") == line.npos ? 'n' : 'y';
      }
      EXPECT_EQ(answers, runtime.out);
      EXPECT_EQ(ours.status == 0, runtime.out.find('n') == std::string::npos);
    }
  }

  std::string library(const std::string& name, const std::string& target, const Command& flags = {}) {
    create_directories((project / name).parent_path());
    project.step(Command{"gcc", "-shared", "-Wl,--no-as-needed", "-o", name,
                         compile("library.o", {"-fPIC", "--offload-arch=" + target})} +
                 flags);
    return name;
  }
};

TEST_F(Check, AgreesWithTheRuntimeOverEveryImageAndDeviceFeature) {
  Strings files;
  std::vector<BundleEntry> all;
  for (const std::string processor : {"gfx906", "gfx900", "gfx1030"}) {
    const std::string plain = code_object(processor);
    for (const std::string sramecc : {"", ":sramecc+", ":sramecc-"}) {
      for (const std::string xnack : {"", ":xnack+", ":xnack-"}) {
        // No compiler states a feature that the processor lacks, so those entries get the plain image.
        const std::string target = concat(processor, sramecc, xnack);
        const bool is_real = processor == "gfx906" || (processor == "gfx900" && sramecc.empty());
        all.push_back({kAmdEntry + target, is_real && target != processor ? code_object(target) : plain});
        files.push_back(write(target, make_bundle({all.back()})));
      }
    }
  }
  for (std::size_t first = 0; first < 9; ++first) {
    for (std::size_t second = 0; second < first; ++second) {
      files.push_back(write(concat("pair", first, second), make_bundle({all[first], all[second]})));
    }
  }
  files.push_back(write("all", compress_bundle(make_bundle(all), 2, Method::zstd)));
  for (const Gpu& gpu : kGpus) expect_same_as_runtime(files, gpu);
}

TEST_F(Check, AgreesWithTheRuntimeOnVersionsDamageAndWrongLabels) {
  REQUIRE_TOOL(llvm_tool(15, "clang++"));
  REQUIRE_TOOL(llvm_tool(22, "clang++"));
  const std::string exact = kAmdEntry + "gfx906:xnack-";
  const BundleEntry fallback = {kAmdEntry + "gfx906", code_object("gfx906", 4)};
  Strings files = {write("empty", make_bundle({}))};
  for (const BundleEntry& entry :
       std::vector<BundleEntry>{{exact, code_object("gfx906:xnack-", 2, 15)},
                                {exact, code_object("gfx906:xnack-", 3, 15)},
                                {exact, code_object("gfx906:xnack-", 6, 22)},
                                {kAmdEntry + "gfx9-generic", code_object("gfx9-generic", 6, 22)},
                                {exact, code_object("gfx1030")},
                                {exact, code_object("gfx906:xnack+")},
                                {exact, fallback.image.substr(0, 1000)},
                                {exact, "not code"},
                                {"hip-spirv64----generic", "portable"},
                                {exact, read(compile("bitcode", {"--offload-arch=gfx906", "--cuda-device-only",
                                                                 "--no-gpu-bundle-output", "-fgpu-rdc"}))}}) {
    files.push_back(write(concat("alone", files.size()), make_bundle({entry})));
    files.push_back(write(concat("beside", files.size()), make_bundle({entry, fallback})));
  }
  expect_same_as_runtime(files, kGpus[0]);
  EXPECT_THAT(tool({"check", "-t", "gfx906", "alone5"}), Exits(0, "has code for gfx906: gfx906:xnack-"));
  EXPECT_THAT(tool({"check", "-t", "gfx90c", "alone7"}), Exits(0, "has code for gfx90c: gfx9-generic"));
  EXPECT_THAT(tool({"check", "-t", "gfx906", "alone13"}), Exits(2, "has no intact code"));
}

TEST_F(Check, TargetWithoutFeaturesMeansXnackOffAndEitherSramecc) {
  const auto entry = [&](const std::string& target) { return BundleEntry{kAmdEntry + target, code_object(target)}; };
  const BundleEntry off = entry("gfx906:sramecc-");
  EXPECT_THAT(tool({"check", "-t", "gfx906", write("xnack", make_bundle({entry("gfx906:xnack+")}))}),
              Exits(1, "needs xnack on, and the device has it off"));
  EXPECT_THAT(tool({"check", "-t", "gfx906", write("half", make_bundle({off}))}),
              Exits(1, "has no code for gfx906:sramecc+:xnack-"));
  EXPECT_THAT(tool({"check", "-t", "gfx906", write("both", make_bundle({off, entry("gfx906:sramecc+")}))}),
              Prints("both has code for gfx906: gfx906:sramecc- or gfx906:sramecc+\n"));
}

TEST_F(Check, SpirvServesIntelGpusAndCpus) {
  REQUIRE_SPIRV_TRANSLATOR();
  must({"bundle", "-o", "both", spirv_module(), write("amd.co", code_object("gfx906"))});
  EXPECT_THAT(tool({"check", "-t", "tgllp", "-t", "cpu", "both"}),
              Prints("both has code for tgllp: spirv\nboth has code for spirv: spirv\n"));
  EXPECT_THAT(tool({"check", "-t", "dg2", "amd.co"}), Exits(1, "Rebuild with hip-fatbin cc --offload-arch=spirv."));
  REQUIRE_BACKEND(TestBackend::level_zero);
  must({"bundle", "-o", "foreign", "fill.spv", "tgllp=" + write("native", "for another driver")});
  EXPECT_THAT(tool({"check", "-v", "foreign"}, backend_environment(TestBackend::level_zero)),
              Exits(0, "tgllp   refused by the driver"));
}

TEST_F(Check, EachDeviceOfTheMachineGetsItsOwnVerdict) {
  library("liba.so", "gfx1030");
  const Outcome outcome = tool({"check", "liba.so"}, on_our_drop_in({{"SIM_GPUS", "gfx1010,gfx1030,gfx1031"}}));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out,
            "liba.so has no code for device 0 (gfx1010:xnack-)\n  gfx1030   another processor\n"
            "  Rebuild with --offload-arch=gfx1010 -mcode-object-version=5.\n"
            "liba.so has code for device 1 (gfx1030): gfx1030\n"
            "liba.so has code for device 2 (gfx1031): gfx1030\n");
  EXPECT_THAT(tool({"check", "liba.so"}, on_our_drop_in({{"SIM_GPUS", ""}, {"HIP_FATBIN_BACKEND", "hsa"}})),
              Exits(2, "name one, as in --target gfx906"));
}

TEST_F(Check, FollowsLibrariesAsTheLoaderWouldAndRunsNothing) {
  library("lib/deep/libdeep.so", "gfx1030");
  library("lib/libnear.so", "gfx906", {"-Llib/deep", "-ldeep", "-Wl,-rpath,${ORIGIN}/deep"});
  library("other/libnear.so", "gfx90a");
  write("main.c", R"(#include <stdio.h>
    __attribute__((constructor)) static void mark(void) { fopen("ran", "w"); }
    int main(void) { return 0; })");
  const auto check = [&](const std::string& tags, const std::string& path, const Command& flags = {}) {
    project.step({"gcc", "main.c", "-o", "app", "-Wl,--no-as-needed,--allow-shlib-undefined,-rpath,$ORIGIN/lib," + tags,
                  "-Llib", "-lnear"});
    return tool(Command{"check", "-t", "gfx906", "app"} + flags, {{"LD_LIBRARY_PATH", path}});
  };
  const Outcome outcome = check("--enable-new-dtags", "");
  EXPECT_THAT(outcome, Exits(1, "/lib/libnear.so has code for gfx906: gfx906\n"));
  EXPECT_THAT(outcome, Exits(1, "/lib/deep/libdeep.so has no code for gfx906\n"));
  EXPECT_THAT(check("--enable-new-dtags", "other"), Exits(1, "other/libnear.so has no code"));
  EXPECT_THAT(check("--disable-new-dtags", "other"), Exits(1, "/lib/libnear.so has code"));
  EXPECT_THAT(check("--enable-new-dtags", "", {"--no-libraries"}), Prints("app: no device code (ELF program)\n"));
  remove(project / "lib/deep/libdeep.so");
  EXPECT_THAT(tool({"check", "-t", "gfx906", "app"}), Exits(1, "libnear.so needs libdeep.so, which was not found"));
  EXPECT_FALSE(exists(project / "ran"));

  REQUIRE_TOOL(kRocRand);
  project.step({"gcc", "main.c", "-o", "random", "-Wl,--no-as-needed", kRocRand});
  EXPECT_THAT(tool({"check", "-t", "gfx906", "random"}),
              Exits(0, "librocrand.so.1 has code for gfx906: gfx906:xnack-"));
}

TEST_F(Check, NamesTheHipCallsThatAreNotSupported) {
  write("calls.c", R"(void hipMalloc(void), hipGLGetDevices(void), hipNotInventedYet(void), hipblasCreate(void);
    void hipPointerGetAttributesR0600(void);
    void use(void) { hipMalloc(), hipPointerGetAttributesR0600(), hipGLGetDevices(), hipNotInventedYet(), hipblasCreate(); })");
  project.step({"gcc", "-c", "-fPIC", "calls.c"});
  project.step({"gcc", "-shared", "-s", "calls.o", "-o", "calls.so"});
  project.step({llvm_tool(19, "clang"), "--target=x86_64-pc-windows-msvc", "-c", "calls.c", "-o", "calls.obj"});
  write("hip.def",
        "LIBRARY "
        "amdhip64."
        "dll\nEXPORTS\nhipMalloc\nhipPointerGetAttributesR0600\nhipGLGetDevices\nhipNotInventedYet\nhipblasCreate\n");
  project.step({llvm_tool(19, "llvm-dlltool"), "-m", "i386:x86-64", "-d", "hip.def", "-l", "hip.lib"});
  project.step({llvm_tool(19, "lld-link"), "/dll", "/noentry", "/nodefaultlib", "/export:use", "calls.obj", "hip.lib"});
  for (const std::string file : {"calls.o", "calls.so", "calls.obj", "calls.dll"}) {
    EXPECT_THAT(
        tool({"check", "-t", "gfx906", file}),
        Exits(
            0,
            file + " imports 2 unsupported HIP calls\n  hipGLGetDevices\n  hipNotInventedYet (not exported at all)\n"));
  }
  EXPECT_EQ(tool({"check", "--strict", "-t", "gfx906", "calls.so"}).status, 1);
}

TEST_F(Check, HipRtcCallsThatTheDropInPassesOnAreNotUnsupported) {
  write("user.c", "void hiprtcVersion(void); void use(void) { hiprtcVersion(); }");
  project.step(
      {"gcc", "-shared", "-fPIC", "user.c", build_path("lib/hip_fatbin/compat/libamdhip64.so.6"), "-o", "user.so"});
  EXPECT_EQ(tool({"check", "--strict", "--no-libraries", "-t", "gfx906", "user.so"}).status, 0);
}

TEST_F(Check, DeviceCodeInsideHostBitcodeIsNeverPassedOver) {
  create_directory(project / "tree");
  compile("plain.o", {"-flto"});
  compile("embedded.o", {"-flto", "-fgpu-rdc", "--offload-new-driver"});
  project.step({"ar", "rcS", "tree/lib.a", "plain.o"});
  for (const std::string path : {"plain.o", "embedded.o", "tree/lib.a", "tree"}) {
    EXPECT_THAT(tool({"check", "-t", "gfx1100", path}), Exits(2, "inside LLVM bitcode (-flto)")) << path;
  }
  project.step({llvm_tool(19, "clang"), "-flto", "-c", write("host.c", "int answer = 42;")});
  EXPECT_THAT(tool({"check", "-t", "gfx1100", "host.o"}), Exits(0, "no device code"));
}

TEST_F(Check, RdcObjectThatIsABundleOfBitcodeIsNotDamaged) {
  compile("rdc.o", {"-flto", "-fgpu-rdc", "--no-offload-new-driver"});
  EXPECT_THAT(tool({"check", "-t", "gfx906", "rdc.o"}),
              Prints("rdc.o has code for gfx906: gfx906 (for the device linker)\n"));
  EXPECT_THAT(tool({"check", "-t", "gfx1100", "rdc.o"}), Exits(1, "no code for gfx1100"));
  compile("device.bc", {"-fgpu-rdc", "--cuda-device-only", "--gpu-bundle-output"});
  EXPECT_THAT(tool({"check", "-t", "gfx906", "device.bc"}), Exits(0, "gfx906 (for the device linker)"));
  compile("small.bc", {"-fgpu-rdc", "--cuda-device-only", "--gpu-bundle-output", "--offload-compress"});
  EXPECT_THAT(tool({"check", "-t", "gfx906", "small.bc"}), Exits(1, "LLVM bitcode that has not been linked"));
}

TEST_F(Check, RdcObjectsThatWereJoinedCoverNothing) {
  project.step({"ld", "-r", "-o", "joined.o", compile("a.o", {"-fgpu-rdc", "--offload-arch=gfx906"}),
                compile("b.o", {"-fgpu-rdc", "--offload-arch=gfx1030", "-DKERNEL=other"})});
  const Outcome outcome = tool({"check", "-t", "gfx906", "joined.o"});
  EXPECT_THAT(outcome, Exits(2, "`ld -r` has joined the -fgpu-rdc code of 2 objects"));
  EXPECT_THAT(outcome.out, IsEmpty());
}

TEST_F(Check, GoesOnToTheNextPackWhenOneIsDamaged) {
  const std::string library_file = library("liba.so", "gfx906");
  must({"outline", "-o", "out/liba.so", library_file});
  const std::string name = "liba.so.gfx906.hfbpack";
  std::string pack = read("out/" + name);
  write("spare/" + name, pack);
  pack[listed("out/liba.so").at(0).offset + 100] ^= 1;
  write("out/" + name, pack);

  const Environment spare = {{"HIP_FATBIN_PACK_PATH", project / "spare"}};
  EXPECT_THAT(tool({"check", "-t", "gfx906", "out/liba.so"}), Exits(2, "does not match its hash"));
  EXPECT_THAT(tool({"check", "-t", "gfx906", "out/liba.so"}, spare), Exits(0, "has code for gfx906"));
  ASSERT_TRUE(tool({"extract", "-o", "images", "out/liba.so"}, spare).ok());
  EXPECT_TRUE(read("images/liba.so.0.gfx906.co") == extracted(library_file).at(0));
}

TEST_F(Check, ExpandsTheTokensOfARunPathAsTheLoaderDoes) {
  library("libnear.so", "gfx906", {"-Wl,-soname,libnear.so"});
  project.step({"gcc", write("main.c", "int main(void) { return 0; }"), "-o", "app",
                "-Wl,--no-as-needed,--allow-shlib-undefined,-rpath,$ORIGIN/$ORIGINAL/${LIB}/$PLATFORM", "libnear.so"});
  // The last place that the real loader tries on the run path is the folder itself.
  const std::string log = run({project / "app"}, {.environment = {{"LD_DEBUG", "libs"}}}).err;
  const std::size_t start = log.rfind("$ORIGINAL", log.find("(RUNPATH"));
  ASSERT_NE(start, log.npos) << log;
  const std::string folder = log.substr(start, log.find('\t', start) - start);
  write(folder + "/libnear.so", read("libnear.so"));
  EXPECT_THAT(tool({"check", "-t", "gfx906", "app"}), Exits(0, folder + "/libnear.so has code for gfx906"));
}

TEST_F(Check, FolderGivesALibraryByTargetTable) {
  library("tree/liba.so.1", "gfx906");
  library("tree/sub/libb.so", "gfx906", {compile("both.o", {"-fPIC", "-DKERNEL=other"})});
  create_symlink("liba.so.1", project / "tree/liba.so");
  create_symlink(".", project / "tree/loop");
  write("tree/README", "words");
  const Outcome outcome = tool({"check", "-t", "gfx906", "-t", "gfx1030", "tree"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out,
            "tree: device code in 2 of 3 files\n"
            "  file         gfx906  gfx1030\n"
            "  liba.so.1    yes     NO\n"
            "  sub/libb.so  yes     NO (1 of 2)\n"
            "  For gfx1030: Rebuild with --offload-arch=gfx1030.\n");
  EXPECT_EQ(tool({"check", "-t", "gfx906", "tree"}).status, 0);
  write("tree/cut", make_bundle({{kAmdEntry + "gfx906", "code"}}).substr(0, 200));
  EXPECT_THAT(tool({"check", "-t", "gfx906", "tree"}), Exits(2, "unreadable"));
}

}  // namespace
}  // namespace hfb::test
