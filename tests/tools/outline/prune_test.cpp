// `prune`, and what it shares with `outline` and `list`: debug data and compressed bundles.
#include <random>

#include "tests/tools/outline/fixture.h"

namespace hfb::test {
namespace {

class Prune : public OutlineTest {
 protected:
  std::string prune(const std::string& input, const std::string& output, const Command& flags) const {
    must(Command{"prune", "-o", output, input} + flags);
    return output;
  }

  // It prints "caught 14". Its three fat binaries have DWARF, and code for gfx906 and gfx1030.
  std::string program(const std::string& name, const Command& flags = {}) {
    const Command old_formats = {"-gdwarf-4", "-mcode-object-version=4"};  // for dwz, and for AMD's 5.2
    if (objects.empty()) objects = driver() + Command{unit(1, old_formats), unit(2, old_formats), unit(3, old_formats)};
    project.step(Command{"g++", "-o", name} + objects + flags + Command{"-lamdhip64"});
    return name;
  }

  // It makes no call that only our runtime has.
  Command driver() const {
    project.step(
        {"gcc", "-I", source_path("include"), "-c", outline_source("sum_units.c"), outline_source("throws.cpp")});
    return {"sum_units.o", "throws.o"};
  }

  Outcome on_ours(const std::string& file) const { return run({project / file}, {on_our_drop_in()}); }
  Outcome on_amds(const std::string& file) const { return run({project / file}, {on_amd_runtime()}); }

  std::uintmax_t size_of_folder(const std::string& folder) const {
    std::uintmax_t size = 0;
    for (const std::string& file : files_in(folder)) size += size_of(Path(folder) / file);
    return size;
  }

  Command objects;
};

TEST_F(Prune, ProgramsOfEachLinkerShrinkAndRunOnAmdsOwnRuntimeAfterEveryTool) {
  REQUIRE_HIP_5_2();
  REQUIRE_TOOL("dwz");
  REQUIRE_TOOL("patchelf");
  for (const std::string linker : {"bfd", "lld", "mold"}) {
    SCOPED_TRACE(linker);
    const std::string small =
        prune(program("app", with_linker(linker)), linker + "/app", {"--keep", "gfx906", "--strip-debug"});
    EXPECT_THAT(targets_of(small), ElementsAre("gfx906", "gfx906", "gfx906"));
    for (const Listed& image : listed(small)) EXPECT_TRUE(image.page_aligned && !image.compressed);
    EXPECT_LT(size_of(small) + 8192, size_of("app"));
    EXPECT_THAT(files_in(linker), ElementsAre("app"));

    project.step({"cp", small, "patched"});
    project.step({"patchelf", "--set-rpath", '/' + std::string(5000, 'x'), "patched"});
    project.step({"dwz", "-o", "deduplicated", small});
    EXPECT_NE(read("deduplicated"), read(small));
    for (const std::string& file : with_stripped(small) + Command{"patched", "deduplicated"}) {
      EXPECT_THAT(on_amds(file), Exits(0, "caught 14")) << file;
    }
    EXPECT_THAT(on_ours(small), Exits(0, "caught 14"));
  }
}

TEST_F(Prune, ObjectsAndArchivesLinkAndKeepTheirAlignment) {
  program("app");
  project.step({"ar", "rcs", "units.a", "unit1.o", "unit2.o"});
  const Command flags = {"--keep", "gfx906", "--strip-debug"};
  objects = driver() + Command{"-Wl,--whole-archive", prune("units.a", "small.a", flags), "-Wl,--no-whole-archive",
                               prune("unit3.o", "small.o", flags + Command{"--compress"})};
  EXPECT_LT(size_of("small.a"), size_of("units.a"));
  EXPECT_THAT(on_ours(program("linked")), Exits(0, "caught 14"));
  EXPECT_THAT(tool({"list", "linked"}), Exits(0, "every other image is 4096-aligned"));
}

TEST_F(Prune, CompressionStaysAsItWasUnlessToldAndAnOutlinedFileGetsItsBundlesBack) {
  const std::string packed = prune(program("app"), "packed", {"--compress"});
  EXPECT_EQ(extracted(packed), extracted("app"));
  EXPECT_THAT(on_ours(packed), Exits(0, "caught 14"));
  EXPECT_EQ(read(prune(packed, "again", {})), read(packed));
  for (const Listed& image : listed(prune(packed, "fewer", {"--keep", "gfx906"}))) EXPECT_TRUE(image.compressed);

  for (const std::string& input : {packed, outline("app", "out/app")}) {
    const std::string plain = prune(input, "plain", {"--no-compress"});
    EXPECT_EQ(extracted(plain), extracted("app"));
    EXPECT_THAT(tool({"list", plain}), Exits(0, "Compression: none\n  Alignment: every image is 4096-aligned\n"));
    EXPECT_THAT(on_ours(plain), Exits(0, "caught 14"));
  }
}

TEST_F(Prune, LeavesNoFatBinaryEmptyUnlessTold) {
  const std::string bundle = write("both.hipfb", read(compile("both.o", {"--offload-device-only"})));
  for (const std::string& input : {unit(1), bundle, write("one.co", code_object("gfx906"))}) {
    EXPECT_THAT(tool({"prune", "--keep", "gfx942", "-o", "out/empty", input}),
                Exits(2, "no image in 1 of 1 fat binary"));
    EXPECT_FALSE(exists(project / "out"));
  }
  EXPECT_THAT(tool({"prune", "--keep", "gfx942", "--allow-empty", "-o", "empty.o", "unit1.o"}), Exits(0, "warning"));
  EXPECT_THAT(targets_of("empty.o"), IsEmpty());
  EXPECT_THAT(tool({"prune", "--keep", "gfx1031", "-o", "one.hipfb", bundle}), Exits(0, "HSA_OVERRIDE_GFX_VERSION"));
  EXPECT_THAT(targets_of("one.hipfb"), ElementsAre("gfx1030"));
  EXPECT_THAT(tool({"prune", "-o", "./unit1.o", "unit1.o"}), Exits(2, "would change the input"));
}

TEST_F(Prune, AmdsSpirvStaysBehindASiblingSinceAmdsRuntimeTakesNoSibling) {
  const std::string code = extracted(unit(1), {"--target", "gfx1030"}).at(0);
  write("both.hipfb",
        make_bundle({{kAmdEntry + "gfx1030", code}, {"hip-spirv64-amd-amdhsa--amdgcnspirv", "\3\2\x23\7 and more"}}));
  EXPECT_THAT(targets_of(prune("both.hipfb", "sibling.hipfb", {"--keep", "gfx1031"})), testing::SizeIs(2));
  EXPECT_THAT(targets_of(prune("both.hipfb", "own.hipfb", {"--keep", "gfx1030"})), ElementsAre("gfx1030"));
}

TEST_F(Prune, OutliningAgainKeepsPacksCompressed) {
  outline(project.link(unit_driver() + Command{unit(1), unit(2), unit(3)}, "app"), "first/app", {"--compress"});
  outline("first/app", "second/app");
  EXPECT_EQ(size_of("second/app.gfx906.hfbpack"), size_of("first/app.gfx906.hfbpack"));
}

TEST_F(Prune, StrippingTakesWhatLlvmsStripTakesAndListCountsIt) {
  const std::string full = write("full.co", extracted(unit(1, {"-g"}), {"--target", "gfx906"}).at(0));
  project.step({llvm_tool(19, "llvm-objcopy"), "--strip-debug", full, "theirs.co"});
  const std::string ours = prune(full, "ours.co", {"--strip-debug"});
  const auto tables = [&](const std::string& file) {
    return project.step({llvm_tool(19, "llvm-readelf"), "--dyn-syms", "--relocations", "--notes", "--segments", file});
  };
  EXPECT_EQ(tables(ours), tables("theirs.co"));
  EXPECT_THAT(project.step({"readelf", "-SW", ours}), Not(HasSubstr(".debug")));
  EXPECT_EQ(extracted(outline("unit1.o", "out/unit1.o", {"--strip-debug", "--keep", "gfx906"})).at(0), read(ours));

  // As "NAME SIZE ADDRESS".
  std::uint64_t debug = 0, code = 0;
  std::istringstream sections(project.step({llvm_tool(19, "llvm-size"), "-A", full}));
  for (std::string line, name; std::getline(sections, line);) {
    std::uint64_t size = 0;
    std::istringstream(line) >> name >> size;
    debug += name.starts_with(".debug_") ? size : 0;
    code += name == ".text" ? size : 0;
  }
  const std::string json = must({"list", "--sizes", "--json", full});
  EXPECT_THAT(
      json, ::testing::AllOf(HasSubstr(concat("\"code\": ", code, ',')), HasSubstr(concat("\"debug\": ", debug, ','))));
  EXPECT_THAT(must({"list", "--sizes", "--json", ours}), HasSubstr("\"debug\": 0,"));
  EXPECT_THAT(must({"list", "--sizes", "unit1.o"}),
              ContainsRegex("gfx906 .*gfx1030 .*all .*largest kernels\n.* 2  add_1\\(int\\*\\)\n$"));
}

// Compressed together, the images cost little more than one of them.
TEST_F(Prune, OutliningGivesACompressedLibraryNoMoreRoomThanItHad) {
  std::mt19937 random(3);
  std::string noise(200'000, '\0');
  for (char& byte : noise) byte = static_cast<char>(random());
  std::vector<BundleEntry> entries = {{kAmdEntry + "gfx906", extracted(unit(1), {"--target", "gfx906"}).at(0) + noise}};
  for (const char* target : {"gfx908", "gfx90a", "gfx1030"}) entries.push_back({kAmdEntry + target, noise + target});
  const std::string together = compress_bundle(make_bundle(entries), 2, Method::zstd);
  project.step({"gcc", "-shared", embed("a.o", {together}), "-o", "a.so"});

  for (const Command& flags : {Command{}, {"--compress"}, {"--keep", "gfx906,gfx90a"}}) {
    const std::string small = outline("a.so", "out/a.so", flags);
    EXPECT_THAT(files_in("out"), ElementsAre("a.so", "a.so.shared.hfbpack"));
    EXPECT_LT(size_of_folder("out"), size_of("a.so") + 4096);
    EXPECT_EQ(extracted(small, {"--target", "gfx90a"}), Strings{noise + "gfx90a"});
  }
  EXPECT_THAT(targets_of("out/a.so.shared.hfbpack"), ElementsAre("gfx906", "gfx90a"));
  EXPECT_THAT(tool({"check", "out/a.so"}, on_our_drop_in()), Exits(0, "has code for device 0"));
  EXPECT_EQ(extracted(outline("out/a.so", "again/a.so")), extracted("out/a.so"));
}

TEST_F(Prune, ProgramRunsFromASharedPack) {
  const std::string small = outline(prune(program("app"), "packed", {"--compress"}), "out/app");
  EXPECT_THAT(files_in("out"), ElementsAre("app", "app.shared.hfbpack"));
  EXPECT_THAT(on_ours(small), Exits(0, "caught 14"));
  std::string pack = read("out/app.shared.hfbpack");
  pack[1000] ^= 1;
  write("out/app.shared.hfbpack", pack);
  EXPECT_THAT(tool({"check", "-t", "gfx906", small}), Exits(2, "damaged"));
}

}  // namespace
}  // namespace hfb::test
