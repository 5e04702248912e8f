// What `outline` keeps, what it names its files, and what it leaves when it cannot finish. Then the linker script.
#include <regex>

#include <elf.h>
#include "runtime/format/host/elf_file.h"
#include "tests/tools/outline/fixture.h"

namespace hfb::test {
namespace {

namespace fs = std::filesystem;
using ::testing::MatchesRegex;

// Each image is its own ID, with `salt`.
std::string bundle_for(const Strings& ids, const std::string& salt = "") {
  std::vector<BundleEntry> entries;
  for (const std::string& id : ids) entries.push_back({id.starts_with("gfx") ? kAmdEntry + id : id, id + salt});
  return make_bundle(entries);
}

class OutlineOptions : public OutlineTest {
 protected:
  Strings kept(const std::string& file, const std::string& devices) {
    return targets_of(outline(file, "out/kept.o", {"--keep", devices}));
  }
};

TEST_F(OutlineOptions, KeepTakesWhatEachDeviceWouldUse) {
  embed("a.o", {bundle_for({"gfx90a:sramecc+:xnack-", "gfx90a:sramecc-:xnack-", "gfx90a:xnack+", "gfx908:sramecc+",
                            "gfx1030", "hip-spirv64----generic", "hip-spir64_gen-unknown-unknown--tgllp",
                            "hip-spir64_gen-unknown-unknown--dg2"})});
  EXPECT_THAT(kept("a.o", "gfx90a"), ElementsAre("gfx90a:sramecc+:xnack-", "gfx90a:sramecc-:xnack-"));
  EXPECT_THAT(kept("a.o", "gfx90a:sramecc-"), ElementsAre("gfx90a:sramecc-:xnack-"));
  EXPECT_THAT(kept("a.o", "gfx908"), ElementsAre("gfx908:sramecc+"));
  EXPECT_THAT(kept("a.o", "tgllp"), ElementsAre("spirv", "tgllp"));
  EXPECT_THAT(kept("a.o", "GFX90A:xnack+,cpu"), ElementsAre("gfx90a:xnack+", "spirv"));
  EXPECT_THAT(files_in("out"), ElementsAre("kept.o", MatchesRegex(R"(kept\.o\.gfx90a_xnack\+\.[0-9a-f]{16}\.hfbpack)"),
                                           StartsWith("kept.o.spirv.")));
  EXPECT_THAT(tool({"outline", "--keep", "gfx9O6", "-o", "no.o", "a.o"}), Exits(2, "gfx906"));
}

TEST_F(OutlineOptions, KeepDropsAFallbackOnlyIfSomethingBetterLoads) {
  const BundleEntry generic = {kAmdEntry + "gfx9-generic", code_object("gfx9-generic", 6)};
  const BundleEntry portable = {"hip-spirv64-amd-amdhsa--amdgcnspirv", "for AMD's compiler"};
  embed("a.o", {make_bundle({{kAmdEntry + "gfx906", code_object("gfx906")}, generic, portable})});
  EXPECT_THAT(kept("a.o", "gfx906"), ElementsAre("gfx906"));
  EXPECT_THAT(kept("a.o", "gfx900"), ElementsAre("gfx9-generic"));
  EXPECT_THAT(kept("a.o", "gfx1100"), ElementsAre("amdgcnspirv"));
  embed("damaged.o", {make_bundle({{kAmdEntry + "gfx906", "not a code object"}, generic})});
  EXPECT_THAT(kept("damaged.o", "gfx906"), ElementsAre("gfx9-generic", "gfx906"));
}

TEST_F(OutlineOptions, KeepWarnsOfFatBinariesAndDevicesThatItLeavesWithNothing) {
  embed("a.o", {bundle_for({"gfx906"}), bundle_for({"gfx1030"})});
  const Outcome outcome = tool({"outline", "--keep", "gfx906", "--keep", "gfx1100", "-o", "small.o", "a.o"});
  EXPECT_THAT(outcome, Exits(0, "warning: a.o: --keep leaves no image in 1 of 2 fat binaries"));
  EXPECT_THAT(outcome, Exits(0, "warning: a.o: it has no code for gfx1100"));
  EXPECT_THAT(images_of("small.o"), ElementsAre("0 hip gfx906 code-object"));
  EXPECT_THAT(tool({"check", "-t", "gfx906", "small.o"}).out, HasSubstr("of 2 fat binaries"));
}

TEST_F(OutlineOptions, OutputIsTheSameEveryTimeAndHasTheInputsMode) {
  project.step({"gcc", "-shared", embed("a.o", {bundle_for({"gfx906", "gfx90a:xnack-"})}), "-o", "a.so"});
  permissions(project / "a.so", fs::perms{0710});
  for (const std::string file : {"a.o", "a.so"}) {
    const std::string before = read(file);
    outline(file, "one/new/" + file, {"--compress", "--pack-dir", "packs/"});
    outline(project / file, project / "two" / file, {"--compress", "--pack-dir", project / "two/packs"});
    EXPECT_EQ(read("one/new/" + file), read("two/" + file));
    EXPECT_THAT(read("two/" + file), HasSubstr("packs/" + file + ".gfx906."));
    EXPECT_EQ(read(file), before);
  }
  EXPECT_EQ(files_in("one/new/packs").size(), 4U);
  for (const std::string& pack : files_in("one/new/packs")) {
    EXPECT_EQ(read("one/new/packs/" + pack), read("two/packs/" + pack));
  }
  EXPECT_EQ(status(project / "two/a.so").permissions(), fs::perms{0710});
  EXPECT_EQ(status(project / "two/packs/a.so.gfx90a_xnack-.hfbpack").permissions(), fs::perms{0640});
}

TEST_F(OutlineOptions, RebuildRemovesItsOwnOldPacksAndNoOthers) {
  const Command shared = {"--pack-dir", "../packs"};
  embed("a.o", {bundle_for({"gfx906", "gfx1030"})});
  outline("a.o", "one/x.o", shared);
  outline("a.o", "two/x.o", shared);
  outline(embed("b.o", {bundle_for({"gfx906"}, " changed")}), "one/x.o", shared);
  EXPECT_EQ(files_in("packs").size(), 3U);
  EXPECT_THAT(extracted("one/x.o"), ElementsAre("gfx906 changed"));
  EXPECT_THAT(extracted("two/x.o"), ElementsAre("gfx906", "gfx1030"));
}

TEST_F(OutlineOptions, ObjectThatWasRenamedKeepsItsPacks) {
  for (const std::string file : {"a.o", "b.o"}) {
    outline(embed(file, {bundle_for({"gfx906"}, " of " + file)}), "next.o");
    rename(project / "next.o", project / file);
  }
  EXPECT_THAT(extracted("a.o"), ElementsAre("gfx906 of a.o"));
  EXPECT_THAT(extracted("b.o"), ElementsAre("gfx906 of b.o"));
}

TEST_F(OutlineOptions, LinkedFilesOfOneNameShareAFolderOfPacks) {
  project.step({"gcc", "-shared", embed("a.o", {bundle_for({"gfx906", "gfx1030"})}), "-o", "a.so"});
  project.step({"gcc", "-shared", embed("b.o", {bundle_for({"gfx906"}, " other")}), "-o", "b.so"});
  outline("a.so", "one/plugin.so", {"--pack-dir", "../packs"});
  outline("a.so", "two/plugin.so", {"--pack-dir", "../packs"});
  outline("b.so", "two/plugin.so", {"--pack-dir", project / "packs"});
  EXPECT_EQ(files_in("packs").size(), 3U);
  EXPECT_THAT(extracted("one/plugin.so"), ElementsAre("gfx906", "gfx1030"));
  EXPECT_THAT(extracted("two/plugin.so"), ElementsAre("gfx906 other"));
}

TEST_F(OutlineOptions, NeitherTheInputNorItsPacksAreEverReplaced) {
  project.step({"gcc", "-shared", embed("a.o", {bundle_for({"gfx906", "gfx1030"})}), "-o", "a.so"});
  create_symlink("a.so", project / "link.so");
  outline("a.so", "one/a.so");
  copy_file(project / "one/a.so", project / "one/copy.so");
  for (const Command& flags :
       {Command{"-o", "a.so", "a.so"}, Command{"-o", "link.so", "a.so"}, Command{"-o", "new/../a.so", "a.so"},
        Command{"-o", "one/a.so", "--keep=gfx906", "one/copy.so"}}) {
    EXPECT_THAT(tool(Command{"outline"} + flags), Exits(2, "would change the input")) << flags[1];
  }
  EXPECT_EQ(extracted("one/a.so"), extracted("a.so"));
}

TEST_F(OutlineOptions, FailedWriteLeavesTheEarlierOutputAndNothingElse) {
  outline(embed("small.o", {bundle_for({"gfx906"})}), "out/a.o");
  const Strings before = files_in("out");
  embed("large.o", {bundle_for({"gfx906", "gfx1030"}, std::string(100000, 'x'))});
  EXPECT_THAT(run({"prlimit", "--fsize=50000", build_path("bin/hip-fatbin"), "outline", "-o", project / "out/a.o",
                   project / "large.o"}),
              Exits(2, "File too large"));
  EXPECT_EQ(files_in("out"), before);
  EXPECT_THAT(extracted("out/a.o"), ElementsAre("gfx906"));
}

TEST_F(OutlineOptions, PackThatCannotGetItsNameLeavesTheEarlierOnes) {
  project.step({"gcc", "-shared", embed("a.o", {bundle_for({"gfx906"})}), "-o", "a.so"});
  embed("b.o", {bundle_for({"gfx1030", "gfx906", "gfx90a:xnack-"}, " changed")});
  project.step({"gcc", "-shared", "b.o", "-o", "b.so"});
  // Only the last pack's name is too long.
  const std::string output = outline("a.so", "out/" + std::string(235, 'n'));
  const Strings before = files_in("out");
  EXPECT_THAT(tool({"outline", "-o", output, "b.so"}), Exits(2, "File name too long"));
  EXPECT_EQ(files_in("out"), before);
  EXPECT_THAT(extracted(output), ElementsAre("gfx906"));
}

TEST_F(OutlineOptions, KillLeavesNothing) {
  // The second write is to a pack, by when the output is open too.
  project.step({"gcc", "-shared", "-fPIC", "-o", "killer.so", write("killer.c", R"(
    int raise(int);
    long pwrite(int file, const void* bytes, unsigned long size, long at) { return at > 0 ? raise(9) : (long)size; })")});
  EXPECT_EQ(tool({"outline", "-o", "out/a.o", embed("a.o", {bundle_for({"gfx906"})})},
                 {{"LD_PRELOAD", project / "killer.so"}})
                .status,
            128 + 9);
  EXPECT_THAT(files_in("out"), IsEmpty());
}

TEST_F(OutlineOptions, LargeCompressedImageIsNotHeldInMemory) {
  const std::string image = std::string(std::size_t{80} << 20, '\0') + "end";
  embed("a.o", {compress_bundle(make_bundle({{kAmdEntry + "gfx906", image}}), 3, Method::zstd)});
  project.step(
      {"prlimit", concat("--data=", 40 << 20), build_path("bin/hip-fatbin"), "outline", "-o", "out/a.o", "a.o"});
  EXPECT_EQ(files_in("out").size(), 2U);
  EXPECT_TRUE(extracted("out/a.o").at(0) == image);
}

class Placement : public OutlineTest {
 protected:
  // Whether the section starts a page behind .bss, in a read-only segment.
  void expect_placed(const std::string& file, const std::string& section) {
    const std::string tables = project.step({"readelf", "-SlW", file});
    const auto address = [&](const std::string& name) {
      std::smatch match;
      EXPECT_TRUE(std::regex_search(tables, match, std::regex(R"(\] )" + name + R"( +\S+ +([0-9a-f]{16}))"))) << name;
      return std::stoull(match[1], nullptr, 16);
    };
    EXPECT_GT(address(section), address(".bss")) << section;
    EXPECT_EQ(address(section) % 4096, 0U) << section;
    expect_read_only(file, section);
  }

  void expect_read_only(const std::string& file, const std::string& section) {
    const std::string content = read(file);
    const Result<ElfFile> elf = ElfFile::read(as_bytes(content));
    const auto found = std::ranges::find(elf->sections, section, &ElfSection::name);
    ASSERT_NE(found, elf->sections.end());
    const auto header = *read_at<ElfHeader>(as_bytes(content), 0, "the header");
    std::vector<Elf64_Word> flags;
    for (std::size_t index = 0; index < header.e_phnum; ++index) {
      const auto segment =
          *read_at<SegmentHeader>(as_bytes(content), header.e_phoff + index * header.e_phentsize, "a row");
      const bool holds_it = found->header.sh_addr - segment.p_vaddr < segment.p_memsz;
      if (segment.p_type == PT_LOAD && holds_it) flags.push_back(segment.p_flags);
    }
    EXPECT_THAT(flags, ElementsAre(PF_R)) << section;
  }
};

TEST_F(Placement, ScriptMovesEachModelsCodeWithLdAndLld) {
  must({"wrap", "--kind", "openmp", "-o", "openmp.o", write("code.co", code_object("gfx906"))});
  project.step({"gcc", "-fPIC", "-c", outline_source("sycl_images.c")});
  const Command link = {"gcc", "-shared", "openmp.o", "sycl_images.o", embed("hip.o", {bundle_for({"gfx906"})})};
  project.step(link + Command{"-o", "plain.so"});
  Strings images = extracted("plain.so");
  ASSERT_EQ(images.size(), 5U);
  for (const std::string linker : {"bfd", "lld"}) {
    project.step(link + with_linker(linker) + with_placement() + Command{"-Wl,--fatal-warnings", "-o", "moved.so"});
    for (const std::string section : {".hip_fatbin", ".llvm.offloading", ".sycl_images"})
      expect_placed("moved.so", section);
    EXPECT_THAT(extracted("moved.so"), ::testing::UnorderedElementsAreArray(images));
    EXPECT_THAT(extracted(outline("moved.so", "small.so")), ::testing::UnorderedElementsAreArray(images));
  }
}

TEST_F(Placement, CodeIsReadOnlyWhateverDataLiesAroundIt) {
  embed("hip.o", {bundle_for({"gfx906"})});
  write("large.c", R"(char zeros[1 << 20], ones[1 << 17] = {1};
    int main(void) { return zeros[9] = (char)(ones[0] - 1); })");
  write("data.c", "int data = 1;");
  project.step({"gcc", "-fPIC", "-mcmodel=medium", "-c", "large.c", "data.c"});
  for (const std::string linker : {"bfd", "lld"}) {
    const Command link = Command{"gcc", "hip.o", "-o", "placed"} + with_linker(linker) + with_placement();
    project.step(link + Command{"large.o"});
    expect_placed("placed", ".hip_fatbin");
    EXPECT_THAT(project.run({"placed"}), Prints(""));
    EXPECT_THAT(project.run({outline("placed", "small")}), Prints(""));
    project.step(link + Command{"data.o", "-shared", "-nostartfiles"});  // it has nothing in .bss
    expect_read_only("placed", ".hip_fatbin");
  }
}

TEST_F(Placement, CmakeFunctionOfAnInstallationReachesWhatLinksALibrary) {
  project.step({"cmake", "--install", build_path(""), "--prefix", project / "a prefix"});
  embed("hip.o", {bundle_for({"gfx906"})});
  write("main.c", "int main(void) { return 0; }");
  write("CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.25)
    project(user C)
    find_package(hip_fatbin REQUIRED)
    add_library(kernels INTERFACE)
    hip_fatbin_place_device_code(kernels)
    foreach(program direct indirect both)
      add_executable(${program} main.c hip.o)
    endforeach()
    target_link_libraries(indirect kernels)
    target_link_libraries(both kernels)
    hip_fatbin_place_device_code(direct)
    hip_fatbin_place_device_code(both))");
  project.step({"cmake", "-G", "Ninja", "-B", "out", "-DCMAKE_PREFIX_PATH=" + (project / "a prefix").string()});
  project.step({"ninja", "-C", "out"});
  for (const std::string program : {"out/direct", "out/indirect", "out/both"}) {
    expect_placed(program, ".hip_fatbin");
    EXPECT_THAT(project.run({program}), Prints(""));
  }
}

}  // namespace
}  // namespace hfb::test
