// Which image runs, where it is read from, and what the user is told when none will do.

#include "tests/runtime/programs/hip_project.h"
#include "tests/support/bundles.h"

namespace hfb::test {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

constexpr const char* kGfx906 = "hipv4-amdgcn-amd-amdhsa--gfx906";

class Images : public ProgramTest {
 protected:
  std::string code_object(const std::string& target, int version = 5, int clang = 19) {
    HipProject builder({clang});
    builder.targets = {"--offload-arch=" + target, "-mcode-object-version=" + std::to_string(version)};
    return read_file(builder / builder.device_code("square.hip", "square.co", {"--no-gpu-bundle-output"}));
  }

  // Embeds the bytes `shift` bytes into a page, and launches from them.
  Outcome launch(const std::string& bytes, const Environment& environment = {}, int shift = 0) {
    if (!exists(project / "app")) project.link({"-x", "c", "-std=gnu11", "-w", program_source("by_hand.c")}, "app");
    write_file(project / "fat", bytes);
    return project.run({"app", "fat", std::to_string(shift)}, environment);
  }
};

TEST_F(Images, BareCodeObjectsOfVersions4And5RunInPlace) {
  for (const int version : {4, 5}) {
    EXPECT_THAT(launch(code_object("gfx906:xnack-", version)), Prints("1049 from gfx906:xnack-, in place\n"));
  }
}

TEST_F(Images, UnalignedImageIsUsedInPlaceIfItsReaderAllowsAndElseCopiedOnce) {
  const std::string bundle = make_bundle({{kGfx906, code_object("gfx906")}});
  EXPECT_THAT(launch(bundle, {}, 16), Prints("1049 from gfx906, in place\n"));
  EXPECT_THAT(launch(bundle, {}, 3), Prints("1049 from gfx906, copied\n"));
}

TEST_F(Images, EveryCompressedFormRunsAndOnlyTheChosenImageIsKept) {
  const std::string bundle =
      make_bundle({{"hipv4-amdgcn-amd-amdhsa--gfx1030", std::string(99999, 'x')}, {kGfx906, code_object("gfx906")}});
  for (const int version : {1, 2, 3}) {
    for (const Method method : {Method::zlib, Method::zstd}) {
      EXPECT_THAT(launch(compress_bundle(bundle, version, method), {{"HIP_FATBIN_CACHE_DIR", "off"}}),
                  Prints("1049 from gfx906, copied\n"));
    }
  }
}

TEST_F(Images, MostSpecificImageThatSuitsTheDeviceWins) {
  std::vector<BundleEntry> entries;
  for (const std::string target : {"gfx906", "gfx906:xnack+", "gfx906:sramecc+:xnack-"}) {
    entries.push_back({"hipv4-amdgcn-amd-amdhsa--" + target, code_object(target)});
  }
  const std::string bundle = make_bundle(entries);
  EXPECT_THAT(launch(bundle), Prints("1049 from gfx906, in place\n"));
  EXPECT_THAT(launch(bundle, {{"HSA_XNACK", "1"}}), Prints("1049 from gfx906:xnack+, in place\n"));
  EXPECT_THAT(launch(bundle, {{"SIM_GPUS", "gfx906:sramecc+"}}),
              Prints("1049 from gfx906:sramecc+:xnack-, in place\n"));
}

TEST_F(Images, VersionThatTheDriverRejectsLosesToTheNextImage) {
  REQUIRE_TOOL(Toolchain{22}.clang());
  const BundleEntry too_new = {std::string(kGfx906) + ":xnack-", code_object("gfx906:xnack-", 6, 22)};
  const BundleEntry generic = {"hipv4-amdgcn-amd-amdhsa--gfx9-generic", code_object("gfx9-generic", 6, 22)};

  const Outcome refused = launch(make_bundle({generic, too_new}));
  EXPECT_EQ(refused.out, "hipErrorNoBinaryForGpu\n");
  EXPECT_THAT(refused.err, EndsWith(" has no code for device 0 (gfx906:sramecc-:xnack-), needed by square\n"
                                    "  gfx906:xnack-   code object v6, which this driver rejects\n"
                                    "  gfx9-generic    generic code, which this driver does not offer to load\n"
                                    "  Rebuild with --offload-arch=gfx906 -mcode-object-version=5.\n"));

  const Outcome next = launch(make_bundle({too_new, {kGfx906, code_object("gfx906")}}), {{"HIP_FATBIN_LOG", "info"}});
  EXPECT_EQ(next.out, "1049 from gfx906, in place\n") << next;
  EXPECT_THAT(next.err,
              HasSubstr("  gfx906:xnack-   code object v6, which this driver rejects\n  gfx906          chosen\n"));
}

TEST_F(Images, Versions2And3AreRefusedByName) {
  REQUIRE_TOOL(Toolchain{15}.clang());
  for (const int version : {2, 3}) {
    const Outcome outcome =
        launch(make_bundle({{"hip-amdgcn-amd-amdhsa-gfx906", code_object("gfx906:xnack-", version, 15)}}));
    EXPECT_EQ(outcome.out, "hipErrorNoBinaryForGpu\n");
    EXPECT_THAT(outcome.err, HasSubstr("code object v" + std::to_string(version) + ", which is too old"));
  }
}

TEST_F(Images, MislabelledImageIsNamedForWhatItHolds) {
  EXPECT_THAT(launch(make_bundle({{kGfx906, code_object("gfx1030")}})).err, HasSubstr("holds code for gfx1030"));
}

TEST_F(Images, DamageIsNamedAndNeverCrashes) {
  const std::string image = code_object("gfx906");
  std::string far_offset = make_bundle({{kGfx906, image}});
  far_offset[32 + 2] = 0x18;  // into the unreadable megabyte behind the bundle
  const std::string compressed = compress_bundle(make_bundle({{kGfx906, image}}), 2, Method::zlib);
  const std::pair<std::string, std::string> cases[] = {
      {"not a bundle at all", "not a bundle, a compressed bundle or a device image"},
      {far_offset, "the image for hipv4-amdgcn-amd-amdhsa--gfx906"},
      {make_bundle({{kGfx906, image.substr(0, image.size() / 2)}}), "damaged: a segment of the code object"},
      {make_bundle({{kGfx906, "rubbish"}}), "damaged: not an AMD code object"},
      {compressed.substr(0, compressed.size() - 2) + "??", "zlib: incorrect data check"},
  };
  for (const auto& [bytes, complaint] : cases) {
    const Outcome outcome = launch(bytes);
    EXPECT_EQ(outcome.out, "hipErrorInvalidImage\n") << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
  }
}

class Neighbours : public ProgramTest {
 protected:
  void build(const Command& own_targets, const Command& other_targets) {
    project.targets = other_targets;
    project.link({"-shared", project.compile("neighbours.hip", "other.o", {"-DOTHER"})}, "libother.so");
    project.targets = own_targets;
    project.link({project.compile("neighbours.hip", "app.o"), "./libother.so"}, "app");
  }
};

TEST_F(Neighbours, MissingTargetFailsThatLaunchAloneAndIsExplainedOnce) {
  build({"--offload-arch=gfx906"}, {"--offload-arch=gfx1030", "--offload-arch=gfx900", "--offload-arch=gfx906:xnack+"});
  const Outcome outcome = project.run({"app"});
  EXPECT_EQ(outcome.out, "hipErrorNoBinaryForGpu 2\n");
  EXPECT_EQ(
      outcome.err,
      "hip-fatbin: libother.so has no code for device 0 (gfx906:sramecc-:xnack-), needed by other::fill(int*, int)\n"
      "  gfx1030         another processor\n"
      "  gfx900          another processor (same family)\n"
      "  gfx906:xnack+   needs xnack on, and the device has it off\n"
      "  Rebuild with --offload-arch=gfx906 -mcode-object-version=5.\n");
  EXPECT_THAT(project.run({"app"}, {{"HIP_FATBIN_LOG", "off"}}), Prints(outcome.out));
}

TEST_F(Neighbours, DamagedBundleFailsThatLaunchAlone) {
  build(project.targets, project.targets);
  std::string library = read_file(project / "libother.so");
  library[library.find("__CLANG_OFFLOAD_BUNDLE__") + 30] = 1;
  write_file(project / "libother.so", library);
  const Outcome outcome = project.run({"app"});
  EXPECT_EQ(outcome.out, "hipErrorInvalidImage 2\n");
  EXPECT_EQ(outcome.err,
            "hip-fatbin: libother.so has a damaged fat binary, needed by other::fill(int*, int)\n"
            "  the bundle claims 281474976710658 entries; the limit is 4096\n");
}

TEST_F(Neighbours, GpuWithoutCodeLeavesTheOtherWorkingInEitherOrder) {
  build({"--offload-arch=gfx900", "--offload-arch=gfx906"}, {"--offload-arch=gfx906"});
  EXPECT_EQ(project.run({"app"}, {{"SIM_GPUS", "gfx900,gfx906"}}).out, "hipErrorNoBinaryForGpu 2\nhipSuccess 6\n");
  EXPECT_EQ(project.run({"app"}, {{"SIM_GPUS", "gfx906,gfx900"}}).out, "hipSuccess 6\nhipErrorNoBinaryForGpu 2\n");
}

TEST_F(Neighbours, VisibleDevicesAreRenumbered) {
  build({"--offload-arch=gfx900", "--offload-arch=gfx906"}, {"--offload-arch=gfx906"});
  const auto seeing = [&](const char* list) {
    return project.run({"app"}, {{"SIM_GPUS", "gfx900,gfx906"}, {"HIP_VISIBLE_DEVICES", list}});
  };
  EXPECT_THAT(seeing("1"), Prints("hipSuccess 6\n"));
  EXPECT_THAT(seeing("1, 0").err, HasSubstr("no code for device 1 (gfx900"));
  EXPECT_THAT(seeing("1,7,0"), Prints("hipSuccess 6\n"));
  EXPECT_THAT(seeing("-1").out, HasSubstr("HIP_VISIBLE_DEVICES=-1 hides every device"));
  EXPECT_THAT(seeing("").out, HasSubstr("HIP_VISIBLE_DEVICES= hides every device"));
}

TEST_F(Neighbours, CudasVariableChoosesTheDevicesUnlessHipsIsSet) {
  build({"--offload-arch=gfx900", "--offload-arch=gfx906"}, {"--offload-arch=gfx906"});
  const auto seeing = [&](Environment settings) {
    settings["SIM_GPUS"] = "gfx900,gfx906";
    return project.run({"app"}, settings);
  };
  EXPECT_THAT(seeing({{"CUDA_VISIBLE_DEVICES", "1"}}), Prints("hipSuccess 6\n"));
  EXPECT_THAT(seeing({{"CUDA_VISIBLE_DEVICES", "0"}, {"HIP_VISIBLE_DEVICES", "1"}}), Prints("hipSuccess 6\n"));
  for (const std::string list : {"-1", ""}) {
    EXPECT_THAT(seeing({{"CUDA_VISIBLE_DEVICES", list}}).out,
                HasSubstr("CUDA_VISIBLE_DEVICES=" + list + " hides every"));
  }
}

}  // namespace
}  // namespace hfb::test
