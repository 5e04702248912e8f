// The shim in front of AMD's HIP, and in front of a runtime that only prints what it gets.

#include "runtime/format/pack/pack_reference.h"
#include "runtime/format/pack/pack_writer.h"
#include "tests/runtime/forward/fixture.h"

namespace hfb::test {
namespace {

using Shim = ForwardTest;

TEST_F(Shim, ExportsOnlyTheRegistrationCallsAndNeedsNeitherLibelfNorTheCppLibrary) {
  EXPECT_EQ(project.step({"nm", "-D", "--defined-only", "--format=just-symbols", shim()}),
            "__hipRegisterFatBinary\n__hipUnregisterFatBinary\n__sycl_register_lib\n__sycl_unregister_lib\n"
            "__tgt_register_lib\n__tgt_unregister_lib\n");
  EXPECT_THAT(project.step({"readelf", "-d", shim()}), Not(ContainsRegex("libelf|libstdc|libgcc")));
}

class Recorded : public ForwardTest {
 protected:
  static constexpr std::string_view kResolved = " copy outlined=PACKED embedded=PLAIN";

  ReferenceRow packed(const std::string& id, const std::string& name) const {
    std::string pack;
    PackWriter writer([&](Bytes bytes) { return pack += as_text(bytes), Status(); });
    const ContentHash hash = *writer.add(id, as_bytes("PACKED"), false);
    EXPECT_TRUE(writer.finish());
    return {id, write(name, pack), 6, hash};
  }

  void write_reference(const std::vector<ReferenceRow>& rows) const {
    write("outlined", as_text(*write_pack_reference(rows)));
  }

  void SetUp() override {
    write_reference({packed("sycl-spir64", "code.hfbpack")});
    write("dropped", as_text(*write_pack_reference({})));
    write("embedded", "PLAIN");
    build_host();
  }

  std::string library(const std::string& source, const std::string& name, const Command& flags = {}) const {
    project.step(Command{"gcc", "-shared", "-fPIC", "-D_GNU_SOURCE", concat("-DVERSION=", version),
                         concat("-DIMAGE_VERSION=", image_version), forward_source(source), "-o", name} +
                 flags);
    return project / name;
  }

  std::string runtime(const std::string& name) const {
    return library("recorder.c", concat("libsycl-", name, ".so"), {concat("-DNAME=\"", name, '"')});
  }

  static std::string adds(std::string_view name, std::string_view what = kResolved) {
    return concat(name, " adds", what, " 7\n");
  }
  static std::string removes(std::string_view name, std::string_view what = kResolved) {
    return concat(name, " removes", what, '\n');
  }

  int version = 1;
  int image_version = 2;
};

TEST_F(Recorded, ReferencesAreResolvedOrDroppedAndUnregistrationGetsTheSameCopy) {
  for (const int each : {2, 3}) {
    image_version = each;
    library("by_hand.c", "a.so", {runtime("one")});
    EXPECT_THAT(host("host open ./a.so close ./a.so open ./a.so mapped code.hfbpack", {shim()}),
                Prints(adds("one") + removes("one") + adds("one") + "1 " + removes("one")));
  }
}

TEST_F(Recorded, UnknownVersionsPassThroughUntouched) {
  build_lister();
  for (const auto& [descriptor, image, seen] :
       {std::tuple(2, 2, " original"), std::tuple(1, 4, " original dropped= outlined= embedded=PLAIN")}) {
    version = descriptor;
    image_version = image;
    library("by_hand.c", "a.so", {runtime("one")});
    EXPECT_THAT(host("host open ./a.so", {shim()}), Prints(adds("one", seen) + removes("one", seen)));
    EXPECT_THAT(
        host("host open ./a.so open ./libregistered.so call list 0", {core()}, {{"HIP_FATBIN_LOG", "off"}}),
        Prints(adds("one", seen) + "\nsycl a.so: hfb_open_registered: a.so has a fat binary of an unknown kind\n0 " +
               removes("one", seen)));
  }
}

TEST_F(Recorded, EachLibraryReachesItsOwnRuntimeWhereverTheShimAndTheCoreStand) {
  const std::string one = runtime("one");
  const std::string two = runtime("two");
  const std::string both = adds("one") + adds("two") + removes("one") + removes("two");
  const std::string script = "host open ./a.so open ./b.so close ./a.so";
  library("by_hand.c", "a.so", {one});
  library("by_hand.c", "b.so", {two});
  for (const Strings& preloaded : {Strings{shim()}, {core()}, {shim(), core()}, {core(), shim()}}) {
    EXPECT_THAT(host(script, preloaded), Prints(both));
  }

  const Command linked = Command{"-Wl,--no-as-needed"} + shim_link_flags();
  library("by_hand.c", "a.so", linked + Command{one});
  library("by_hand.c", "b.so", linked + Command{core(), two});
  for (const Strings& preloaded : {Strings{}, {shim()}, {core()}}) EXPECT_THAT(host(script, preloaded), Prints(both));
}

TEST_F(Recorded, CoreRecordsTheProgramsOwnDescriptorOnceInEitherOrder) {
  build_lister();
  const std::string one = runtime("one");
  library("by_hand.c", "a.so", {one});
  for (const Strings& preloaded : {Strings{shim(), core(), one}, {core(), shim(), one}}) {
    EXPECT_THAT(host("host open ./a.so open ./libregistered.so call list 0 close ./a.so call list 0", preloaded),
                Prints(adds("one") + "\nsycl a.so: spirv unknown embedded unknown\n2 " + removes("one") + "\n0 "));
  }
}

TEST_F(Recorded, RegistrationWaitsForARuntimeThatTheLinkerDropped) {
  const std::string one = runtime("one");
  library("by_hand.c", "a.so", Command{"-Wl,--as-needed"} + shim_link_flags() + Command{one});
  library("by_hand.c", "b.so", shim_link_flags() + Command{"-Wl,--no-as-needed", one});
  const std::string advice = "a.so registers SYCL code, and no SYCL runtime is loaded";
  EXPECT_THAT(host("host open ./a.so"), PrintsAndTells("", advice));
  EXPECT_THAT(host("host open ./a.so", {core()}), Prints(""));
  const std::string twice = adds("one") + adds("one") + removes("one") + removes("one");
  EXPECT_THAT(host("host open ./a.so open ./b.so"), PrintsAndTells(twice, advice));
  EXPECT_THAT(host("host open ./b.so open ./a.so"), Prints(twice));
}

TEST_F(Recorded, InstalledCmakeTargetIsLinkedFirstAndKept) {
  project.step({"cmake", "--install", build_path(""), "--prefix", project / "a prefix"});
  write("CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.25)
    project(user C)
    find_package(hip_fatbin REQUIRED)
    add_executable(app ${SOURCE})
    target_link_libraries(app PRIVATE -Wl,--no-as-needed ${RUNTIME} -Wl,--as-needed hip_fatbin::forward))");
  project.step({"cmake", "-G", "Ninja", "-B", "out", "-DCMAKE_PREFIX_PATH=" + (project / "a prefix").string(),
                "-DSOURCE=" + forward_source("host.c"), "-DRUNTIME=" + runtime("one")});
  project.step({"ninja", "-C", "out"});
  library("by_hand.c", "a.so");
  EXPECT_THAT(host("out/app open ./a.so"), Prints(adds("one") + removes("one")));
}

TEST_F(Recorded, ImageOfAMissingOrDamagedPackIsLeftOutAndTheUserHearsWhy) {
  library("by_hand.c", "a.so", {runtime("one")});
  const std::string without = adds("one", " copy embedded=PLAIN") + removes("one", " copy embedded=PLAIN");
  const std::string pack = read("code.hfbpack");
  write("elsewhere/code.hfbpack", pack);
  remove(project / "code.hfbpack");
  EXPECT_THAT(
      host("host open ./a.so", {shim()}, {{"HIP_FATBIN_PACK_PATH", "/nowhere"}}),
      PrintsAndTells(without, concat("a.so has no spirv code for the SYCL runtime: its pack code.hfbpack was not "
                                     "found\n    ",
                                     (project / "code.hfbpack").string(),
                                     ": no such file\n    /nowhere/code.hfbpack: no such file\n")));
  EXPECT_THAT(host("host open ./a.so", {shim()}, {{"HIP_FATBIN_PACK_PATH", project / "elsewhere"}}),
              Prints(adds("one") + removes("one")));
  write("code.hfbpack", std::string(pack).replace(pack.find("PACKED"), 1, "H"));
  EXPECT_THAT(host("host open ./a.so", {shim()}), PrintsAndTells(without, "its pack code.hfbpack was refused"));
}

TEST_F(Recorded, HipBundleLiesInNoFileIsSharedByItsWrappersAndHidesNoGenericImage) {
  const std::string generic = kAmdEntry + "gfx9-generic";
  write_reference({packed(kAmdEntry + "gfx906", "absent"), packed("hip-amdgcn-amd-amdhsa--gfx1030", "absent"),
                   packed(generic, "generic.hfbpack")});
  remove(project / "absent");
  const Command include = {"-I", source_path("include")};
  library("hip_by_hand.c", "a.so", include + Command{library("hip_recorder.c", "libamdhip64-recorder.so", include)});

  const std::string bundle = concat(" memory ", generic, "=PACKED ", kAmdEntry, "gfx1030=\n");
  EXPECT_THAT(host("host open ./a.so call first 2", {shim()}),
              PrintsAndTells(concat("adds", bundle, "adds", bundle, "removes", bundle,
                                    "adds file\nremoves file\nremoves", bundle, "1 "),
                             "a.so has no gfx1030 code for the HIP runtime"));
}

class AmdHip : public ForwardTest {
 protected:
  static inline const std::string kRuntime = "/usr/lib/x86_64-linux-gnu/libamdhip64.so.5";

  void SetUp() override {
    ForwardTest::SetUp();
    REQUIRE_HIP_5_2();
  }

  // sources/tally.hip, in the newest code object version that AMD's 5.2 launches from.
  std::string tally(const std::string& entry, int first, const Command& flags = {}, int clang = 19) const {
    project.step(Command{llvm_tool(clang, "clang++"), "-std=c++17", "-O1", "-nogpuinc", "-nogpulib", "-fPIC",
                         "--offload-arch=gfx906", "-mcode-object-version=4", "-I", source_path("include"),
                         "-DNAMESPACE=of_" + entry, "-DENTRY=" + entry, concat("-DFIRST=", first), "-c",
                         forward_source("tally.hip"), "-o", entry + ".o"} +
                 flags);
    return entry + ".o";
  }

  std::string library(const std::string& name, const Command& inputs) const {
    project.step(Command{"g++", "-shared", "-o", name} + inputs + Command{kRuntime});
    return name;
  }
};

TEST_F(AmdHip, OutlinedProgramComputesWithTheShimLinkedOrPreloaded) {
  const Command objects = {tally("first", 100, {"--offload-arch=gfx1030"}), tally("second", 200)};
  const std::string calls = " call first 1 call second 2 call first 10";
  must({"outline", "-o", "plain/app", build_host("app", objects + Command{kRuntime})});
  // The three images are mapped from their packs, once each.
  EXPECT_THAT(host("plain/app" + calls + " mapped .hfbpack", {shim()}), Prints("101 202 111 3 "));
  EXPECT_THAT(host("app" + calls, {shim()}), Prints("101 202 111 "));

  build_host("linked", Command{"-Wl,--as-needed"} + objects + shim_link_flags() + Command{kRuntime});
  must({"outline", "--compress", "-o", "small/app", "linked"});
  EXPECT_THAT(host("small/app" + calls + " mapped /cache/images/"), Prints("101 202 111 3 "));
  EXPECT_THAT(host("small/app" + calls + " mapped /cache/images/", {}, {{"HIP_FATBIN_CACHE_DIR", "/dev/null/cache"}}),
              Prints("101 202 111 0 "));

  // The core reads references itself, and maps only the images that it uses.
  for (const Strings& preloaded : {Strings{shim(), core()}, {core(), shim()}}) {
    const Outcome outcome = host("plain/app mapped .hfbpack" + calls + " mapped .hfbpack", preloaded);
    EXPECT_THAT(outcome, PrintsAndTells("0 101 202 111 2 ", "libamdhip64.so.5 is loaded beside libhip_fatbin"));
    EXPECT_EQ(outcome.err.find("warning"), outcome.err.rfind("warning"));
  }
}

TEST_F(AmdHip, RdcLibraryIsOpenedAndClosedAfterTheRuntimeHasStarted) {
  REQUIRE_TOOL(llvm_tool(15, "clang++"));
  project.step({llvm_tool(15, "clang++"), "-fgpu-rdc", "--hip-link", "-no-hip-rt", "-nogpulib", "--offload-arch=gfx906",
                "-shared", "-o", "a.so", tally("first", 100, {"-fgpu-rdc"}, 15),
                tally("second", 200, {"-fgpu-rdc"}, 15), kRuntime});
  must({"outline", "-o", "out/a.so", "a.so"});
  const std::string cycle = " open out/a.so call first 1 call second 2 close out/a.so";
  EXPECT_THAT(host(build_host() + cycle + cycle + cycle + " mapped .hfbpack", {shim()}),
              Prints("101 202 101 202 101 202 1 "));
}

TEST_F(AmdHip, OnlyAPackThatIsNeededOrDamagedIsReportedAndNeighboursGoOn) {
  build_host();
  library("b.so", {tally("second", 200)});
  must({"outline", "-o", "out/a.so", library("a.so", {tally("first", 100, {"--offload-arch=gfx1030"})})});
  const std::string script = "host open out/a.so call first 1 open ./b.so call second 2";
  const Path needed = pack_of("out", "gfx906");
  const Path other = pack_of("out", "gfx1030");
  const std::string pack = read_file(needed);

  rename(needed, project / "aside");
  EXPECT_THAT(host(script, {shim()}), PrintsAndTells("-1 202 ", needed.string() + ": no such file"));

  remove(other);
  const Outcome bare = host(script, {shim()});
  EXPECT_THAT(bare, PrintsAndTells("-1 202 ", needed.string() + ": no such file"));
  EXPECT_THAT(bare.err, HasSubstr(other.string() + ": no such file"));

  write_file(needed, pack);
  EXPECT_THAT(host(script, {shim()}), Prints("101 202 "));

  write_file(needed, std::string(pack).replace(pack.find("\177ELF") + 200, 4, "HOLE"));
  EXPECT_THAT(host(script, {shim()}), PrintsAndTells("-1 202 ", "was refused\n    " + needed.string()));
}

TEST_F(AmdHip, CoreWarnsOfARuntimeThatALibraryBringsButNotOfItsOwnDropIn) {
  build_host();
  library("a.so", {"-Wl,--no-as-needed", tally("first", 100)});
  EXPECT_THAT(host("host open ./a.so call first 1", {core()}),
              PrintsAndTells("101 ", "is loaded beside libhip_fatbin"));
  EXPECT_THAT(host("host open ./a.so call first 1", {shim()}, on_our_drop_in()), Prints("101 "));
}

}  // namespace
}  // namespace hfb::test
