// `list`, `check`, `prune` and `outline` on folders, and on libraries that keep a file for each target.
#include "tests/support/stacks.h"
#include "tests/tools/outline/fixture.h"

namespace hfb::test {
namespace {

namespace fs = std::filesystem;

std::size_t count_lines(const std::string& text) { return static_cast<std::size_t>(std::ranges::count(text, '\n')); }

class Folders : public OutlineTest {
 protected:
  void SetUp() override {
    OutlineTest::SetUp();
    REQUIRE_TOOL("jq");
  }

  // A library and its link, and beside it files for gfx906 and gfx1030 in the manner of Tensile.
  void make_tree() {
    create_directories(project / "rocm/lib");
    project.step({"gcc", "-shared", unit(1, {"-g", "-fPIC"}), "-o", "rocm/lib/libblas.so.5"});
    create_symlink("libblas.so.5", project / "rocm/lib/libblas.so");
    write("rocm/share/notes", "words");
    permissions(project / "rocm/share/notes", fs::perms{0440});
    write("rocm/lib/blas/fallback.dat", "for all");
    for (const std::string target : {"gfx906", "gfx1030"}) {
      const std::string code = extracted("unit1.o", {"--target", target}).at(0);
      write("rocm/lib/blas/Kernels-" + target + ".hsaco", code);
      must({"bundle", "--compress", "-o", "rocm/lib/blas/Gemm_" + target + ".co",
            "rocm/lib/blas/Kernels-" + target + ".hsaco"});
      write("rocm/lib/blas/Gemm_" + target + ".dat", "a table");
    }
  }
};

TEST_F(Folders, PerTargetFilesAreJudgedTogetherAndBySpellingAlone) {
  make_tree();
  const Outcome outcome = tool({"check", "-t", "gfx906,gfx1031", "rocm"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out,
            "rocm: device code in 5 of 9 files\n"
            "  file                            gfx906  gfx1031\n"
            "  lib/blas/ (4 per-target files)  yes     NO\n"
            "  lib/libblas.so.5                yes     yes (gfx1030)\n"
            "rocm/lib/blas has no code for gfx1031\n"
            "  Its library picks files by the GPU's name, and has them for gfx906, gfx1030.\n"
            "  Rebuild that library for gfx1031.\n"
            "  Or set HSA_OVERRIDE_GFX_VERSION=10.3.0, so that every GPU passes for a gfx1030.\n");

  write("json", tool({"check", "--json", "-t", "gfx906,gfx1031", "rocm"}).out);
  EXPECT_EQ(
      project.step({"jq", "-c", "[.covered, (.files[] | [.path, .per_target_files, .devices[].verdict])]", "json"}),
      R"([false,["rocm/lib/blas",4,"yes","no"],["rocm/lib/libblas.so.5",0,"yes","yes"]])"
      "\n");

  EXPECT_EQ(tool({"check", "-t", "gfx906", "rocm/lib/blas"}).status, 0);
  std::string damaged = read("rocm/lib/blas/Gemm_gfx906.co");
  damaged[damaged.size() - 50] ^= 1;
  write("rocm/lib/blas/Gemm_gfx906.co", damaged);
  EXPECT_THAT(tool({"check", "-t", "gfx906", "rocm"}), Exits(2, "Gemm_gfx906.co"));
}

TEST_F(Folders, LargeOneIsToldOnOneScreenWithOnlyWhatIsToBlame) {
  make_tree();
  for (int copy = 0; copy < 60; ++copy) write(concat("rocm/lib/libmore", copy, ".so"), read("rocm/lib/libblas.so.5"));
  project.step({"gcc", "-shared", compile("old.o", {"-fPIC", "--offload-arch=gfx906"}), "-o", "rocm/lib/libold.so"});
  const Outcome outcome = tool({"check", "-t", "gfx1030", "rocm"});
  EXPECT_THAT(outcome, Exits(1, "  lib/libold.so  NO\n  Not listed: 62 covered, and 0 more"));
  EXPECT_THAT(tool({"check", "-t", "gfx906", "rocm"}), Exits(0, "Every device is covered."));
  EXPECT_LE(count_lines(tool({"check", "-t", "gfx942", "rocm"}).out), 24U);
  EXPECT_GT(count_lines(tool({"check", "-v", "-t", "gfx906", "rocm"}).out), 120U);

  const std::string listing = must({"list", "rocm"});
  EXPECT_THAT(listing,
              ContainsRegex("^rocm: device code in 66 of 70 files.*blas/ \\(4 per-target files\\).*and 48 smaller"));
  EXPECT_THAT(listing, ContainsRegex("gfx906 +64 .*gfx1030 +63 "));
  write("json", must({"list", "--json", "rocm"}));
  EXPECT_EQ(project.step({"jq", ".files | length", "json"}), "66\n");
}

TEST_F(Folders, PruneCopiesTheTreeWithoutTheFilesOfOtherTargets) {
  make_tree();
  EXPECT_THAT(tool({"prune", "--keep", "gfx906", "--strip-debug", "-o", "new/small/", "rocm/"}),
              Exits(0, "3 files rewritten, 3 left out"));
  EXPECT_THAT(files_in("new"), ElementsAre("small"));
  EXPECT_THAT(files_in("new/small/lib/blas"),
              ElementsAre("Gemm_gfx906.co", "Gemm_gfx906.dat", "Kernels-gfx906.hsaco", "fallback.dat"));
  EXPECT_THAT(targets_of("new/small/lib/libblas.so"), ElementsAre("gfx906"));
  EXPECT_TRUE(is_symlink(project / "new/small/lib/libblas.so"));
  EXPECT_EQ(status(project / "new/small/share/notes").permissions(), fs::perms{0440});
  EXPECT_EQ(extracted("new/small/lib/blas/Gemm_gfx906.co"), extracted("new/small/lib/libblas.so"));
  EXPECT_LT(size_of("new/small/lib/blas/Kernels-gfx906.hsaco"), size_of("rocm/lib/blas/Kernels-gfx906.hsaco"));
  EXPECT_EQ(tool({"check", "-t", "gfx906", "new/small"}).status, 0);

  EXPECT_THAT(tool({"prune", "-o", "new/small", "rocm"}), Exits(2, "takes a new or an empty one"));
  EXPECT_THAT(tool({"prune", "-o", "rocm/lib/small", "rocm"}), Exits(2, "lies inside the input"));
  EXPECT_THAT(tool({"prune", "--keep", "gfx942", "-o", "new/none", "rocm"}),
              Exits(2, "rocm/lib/blas: --keep leaves none"));
  EXPECT_THAT(files_in("new"), ElementsAre("small"));
}

TEST_F(Folders, PruneSparesWhatAKeptGpuNeedsWhateverElseItIsNamedFor) {
  make_tree();
  write("rocm/lib/blas/libextra-gfx1030.so", read("rocm/lib/libblas.so.5"));
  write("rocm/lib/blas/gfx1030-gfx906/more.hsaco", read("rocm/lib/blas/Kernels-gfx906.hsaco"));
  create_symlink("Kernels-gfx1030.hsaco", project / "rocm/lib/blas/Kernels-gfx1031.hsaco");
  create_symlink(project / "rocm/lib/libblas.so.5", project / "rocm/share/absolute.so");
  EXPECT_THAT(tool({"prune", "--keep", "gfx906,gfx1100", "-o", "small", "rocm"}),
              Exits(0, "it has no per-target files for gfx1100"));
  EXPECT_THAT(files_in("small/lib/blas"), ElementsAre("Gemm_gfx906.co", "Gemm_gfx906.dat", "Kernels-gfx906.hsaco",
                                                      "fallback.dat", "gfx1030-gfx906", "libextra-gfx1030.so"));
  EXPECT_THAT(files_in("small/lib/blas/gfx1030-gfx906"), ElementsAre("more.hsaco"));
  EXPECT_EQ(read_symlink(project / "small/share/absolute.so"), "../lib/libblas.so.5");
}

TEST_F(Folders, OnePerTargetFileThatCannotLoadDecidesAndTheReasonReachesJson) {
  make_tree();
  constexpr std::size_t kAbiVersion = 8;
  std::string newer = read("rocm/lib/blas/Kernels-gfx906.hsaco");
  newer[kAbiVersion] = 4;
  write("rocm/lib/blas/Newer-gfx906.hsaco", newer);
  EXPECT_THAT(tool({"check", "-t", "gfx906", "--max-code-object-version", "5", "rocm"}),
              Exits(1, "Newer-gfx906.hsaco"));

  write("cut.hipfb", make_bundle({{kAmdEntry + "gfx906", "code"}}).substr(0, 200));
  write("json", tool({"check", "--json", "-t", "gfx906", "cut.hipfb"}).out);
  EXPECT_THAT(project.step({"jq", ".errors[0]", "json"}), HasSubstr("is damaged"));
  write("cut.hsaco", newer.substr(0, newer.size() / 2));
  EXPECT_EQ(tool({"prune", "-o", "out.hsaco", "cut.hsaco"}).status, 2);
}

TEST_F(Folders, OutlineGivesEachBinaryItsPacksAndLeavesOldOnesBehind) {
  make_tree();
  outline("rocm", "first", {"--pack-dir", "packs"});
  outline("first", "second", {"--keep", "gfx906"});
  EXPECT_THAT(files_in("first/lib/packs"), ElementsAre("libblas.so.5.gfx1030.hfbpack", "libblas.so.5.gfx906.hfbpack"));
  EXPECT_THAT(files_in("second/lib/packs"), IsEmpty());
  EXPECT_EQ(extracted("second/lib/libblas.so"), extracted("unit1.o", {"--target", "gfx906"}));
  EXPECT_EQ(files_in("second/lib/blas"), files_in("rocm/lib/blas"));
}

TEST_F(Folders, InterruptOrFailureHalfwayLeavesNoOutputAndAllOfTheInput) {
  make_tree();
  project.step({"cp", "-a", "rocm", "before"});
  project.step({"gcc", "-shared", "-fPIC", "-o", "interrupter.so", write("interrupter.c", R"(
    int raise(int);
    long pwrite(int file, const void* bytes, unsigned long size, long at) { return raise(15), (long)size; })")});
  for (const char* subcommand : {"prune", "outline"}) {
    EXPECT_EQ(tool({subcommand, "-o", "out/small", "rocm"}, {{"LD_PRELOAD", project / "interrupter.so"}}).status,
              128 + 15);
    EXPECT_THAT(files_in("out"), IsEmpty());
  }
  project.step({"diff", "-r", "rocm", "before"});
  project.step({"gcc", "-shared", embed("cut.o", {make_bundle({{kAmdEntry + "gfx906", "code"}}).substr(0, 200)}), "-o",
                "rocm/share/z.so"});
  EXPECT_THAT(tool({"prune", "-o", "out/small", "rocm"}), Exits(2, "rocm/share/z.so"));
  EXPECT_THAT(files_in("out"), IsEmpty());
}

using FullFolders = OutlineTest;

TEST_F(FullFolders, RocblasIsCoveredForItsChipsAndIsNamedForOthers) {
  REQUIRE_STACK(Stack::llama);
  const Path rocblas = stack_libraries(Stack::llama) / "rocblas";
  const Outcome covered = tool({"check", "-t", "gfx906", rocblas});
  EXPECT_THAT(covered, Exits(0, " per-target files)  yes\n"));
  EXPECT_LE(count_lines(covered.out), 40U);
  const Outcome lacking = tool({"check", "-t", "gfx1036", rocblas});
  EXPECT_THAT(lacking, Exits(1, "HSA_OVERRIDE_GFX_VERSION=10.3.0"));
  EXPECT_THAT(lacking.out, ContainsRegex("rocblas/[^ ]*library has no code for gfx1036"));
}

}  // namespace
}  // namespace hfb::test
