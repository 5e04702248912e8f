// What `list` and `extract` print and write.
#include <random>
#include <set>

#include "tests/tools/binaries/fixture.h"

namespace hfb::test {
namespace {

class List : public BinariesTest {};
class Extract : public BinariesTest {};

std::set<Path> everything_in(const Path& folder) {
  return {std::filesystem::recursive_directory_iterator(folder), std::filesystem::recursive_directory_iterator()};
}

TEST_F(List, SummaryGivesEachTargetsShareAndWritesNoFile) {
  const std::string bundle = make_bundle(
      {{kAmdEntry + "gfx1030", std::string(1024, 'a')}, {kAmdEntry + "gfx906:xnack-", std::string(4096, 'b')}});
  write("two", bundle + bundle);
  const std::set<Path> before = everything_in(project / ".");
  EXPECT_THAT(tool({"list", "two"}), Prints("two: offload bundle, 2 bundles, 4 images (hip), 10.0 KiB\n"
                                            "  target         images     size  share\n"
                                            "  gfx906:xnack-       2  8.0 KiB    80%  ####################\n"
                                            "  gfx1030             2  2.0 KiB    20%  #####\n"
                                            "  Compression: none\n"
                                            "  Alignment: every image is 4096-aligned\n"));
  EXPECT_EQ(everything_in(project / "."), before);
}

TEST_F(List, PointsOutImagesThatAreNotPageAligned) {
  write("tight", make_bundle({{kAmdEntry + "gfx906", "code"}}, 8));
  EXPECT_THAT(must({"list", "tight"}), HasSubstr("Alignment: 1 of 1 image not 4096-aligned\n"));
  EXPECT_THAT(must({"list", "--images", "tight"}), ContainsRegex("gfx906 .* not 4096-aligned\n"));
  EXPECT_FALSE(listed("tight").at(0).page_aligned);
  // In an archive it is the section's alignment that counts, and not the member's place.
  project.step({"ar", "rcs", "lib.a", compile("a.o")});
  EXPECT_NE(listed("lib.a").at(0).offset % 4096, 0U);
  EXPECT_TRUE(listed("lib.a").at(0).page_aligned);
}

TEST_F(List, KernelsComeDemangledWithTheirResources) {
  const std::string out = must({"list", "--kernels", compile("a.o", {"--offload-arch=gfx906", "--offload-compress"})});
  EXPECT_THAT(out, ContainsRegex("gfx906: 1 kernel\n +arguments +SGPRs +VGPRs +LDS +scratch +kernel\n"
                                 " +12 +[1-9][0-9]* +[1-9] +256 +0 +demo::scale\\(float\\*, float\\)\n"));
  EXPECT_THAT(must({"list", "--kernels", "--json", "a.o"}), HasSubstr("\"lds\": 256"));
  EXPECT_THAT(tool({"list", "--kernels", compile("rdc.o", {"-fgpu-rdc"})}), Exits(0, "whose format is bitcode"));
  REQUIRE_SPIRV_TRANSLATOR();
  EXPECT_THAT(must({"list", "--kernels", spirv_module()}), ContainsRegex(" 12 +- +- +- +- +fill\n"));
}

TEST_F(List, CompressedBundleIsInflatedOnlyAsFarAsItsTable) {
  std::mt19937 random(1);
  std::string image(std::size_t{1} << 20, '\0');
  for (char& byte : image) byte = static_cast<char>('a' + random() % 16);
  for (const int version : {1, 2, 3}) {
    for (const Method method : {Method::zlib, Method::zstd}) {
      std::string packed = compress_bundle(make_bundle({{kAmdEntry + "gfx906", image}}), version, method);
      std::fill(packed.begin() + static_cast<std::ptrdiff_t>(packed.size() / 2), packed.end(), '\xff');
      EXPECT_EQ(listed(write("packed", packed)).at(0).size, image.size());
      EXPECT_THAT(tool({"extract", "-o", "out", "packed"}), Exits(2, "has a damaged image for gfx906"));
    }
  }
}

TEST_F(List, FileWithoutDeviceCodeGetsAPlainAnswer) {
  EXPECT_THAT(
      tool({"list", "/bin/sh", write("notes", "words"), write("empty", "")}),
      Prints("/bin/sh: no device code (ELF program)\nnotes: no device code (not a kind of file that holds any)\n"
             "empty: no device code (empty file)\n"));
  EXPECT_THAT(listed("/bin/sh"), IsEmpty());
  EXPECT_THAT(tool({"extract", "-o", "out", "/bin/sh"}), Exits(1, "no device code"));
  EXPECT_THAT(tool({"check", "-t", "gfx906", "/bin/sh"}), Exits(0, "no device code"));
}

TEST_F(List, DamageIsAnErrorThatHidesNothingElse) {
  const std::string bundle = make_bundle({{kAmdEntry + "gfx906", "code"}});
  const Outcome outcome =
      tool({"list", "absent", write("cut", bundle + bundle.substr(0, 200)), write("whole", bundle)});
  EXPECT_THAT(outcome, Exits(2, "cannot read absent: No such file"));
  EXPECT_THAT(outcome.err, HasSubstr("cut: fat binary 1, at offset 4100, is damaged: the image for hipv4"));
  EXPECT_THAT(outcome.out, ContainsRegex("cut: [^\n]* 1 image.*whole: [^\n]* 1 image"));
  EXPECT_THAT(tool({"list", write("short.so", read_file("/bin/sh").substr(0, 5000))}), Exits(2, "runs past the end"));
}

TEST_F(List, NamesFromFilesCannotActOnATerminal) {
  const std::string file = write("\033[2J\xff", make_bundle({{"hip-\033]0;title\a\xc2\x9b", "code"}}));
  for (const Command& command : {Command{"list"}, Command{"list", "--images"}, Command{"list", "--kernels"},
                                 Command{"list", "--json"}, Command{"check", "-t", "gfx906"},
                                 Command{"extract", "-o", "out"}, Command{"extract", "-o", "out", "-t", "gfx906"}}) {
    const Outcome outcome = tool(command + Command{file});
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("title"));
    EXPECT_EQ((outcome.out + outcome.err).find_first_of("\033\a\x9b"), std::string::npos) << outcome;
  }
}

TEST_F(List, ColourAndProgressAppearOnlyOnATerminal) {
  REQUIRE_TOOL("script");
  REQUIRE_THAT(run({"script", "-qec", "true", "/dev/null"}).ok(), "no terminal can be made; is /dev/pts mounted?");
  write("two", make_bundle({{kAmdEntry + "gfx906", "one"}, {kAmdEntry + "gfx1030", "two"}}));
  const auto on_terminal = [&](const std::string& arguments, const std::string& no_colour) {
    return project.step({"script", "-qec", "\"$TOOL\" " + arguments, "/dev/null"},
                        {{"TOOL", build_path("bin/hip-fatbin")}, {"TERM", "xterm"}, {"NO_COLOR", no_colour}});
  };
  EXPECT_THAT(on_terminal("list two", ""), HasSubstr("\033[32m####"));
  EXPECT_THAT(on_terminal("list two", "1"), Not(HasSubstr("\033")));
  EXPECT_THAT(on_terminal("extract -o out two", ""), HasSubstr("Extracting 2 of 2"));
  EXPECT_THAT(tool({"extract", "-o", "out", "two"}), Prints("out/two.0.gfx906.bin\nout/two.0.gfx1030.bin\n"));
}

// The options, other than the help, that head the entries of a page or of a help text. `mark` starts an entry.
std::set<std::string> options_after(std::string_view mark, const std::string& text) {
  std::set<std::string> options;
  for (std::size_t at = 0; (at = text.find(mark, at)) != text.npos;) {
    at += mark.size();
    std::string head = text.substr(at, std::min(text.find('\n', at), text.find("  ", at)) - at);
    std::ranges::replace(head, ',', ' ');
    for (const std::string_view word : split(head, ' ')) {
      if (word.starts_with("hip-fatbin")) break;  // an example
      if (word.starts_with('-') && word != "-" && word != "-h" && word != "--help") options.emplace(word);
    }
  }
  return options;
}

TEST_F(List, ManPageCoversEverySubcommandAndOption) {
  std::string page = read_file(source_path("tools/hip-fatbin.1"));
  std::erase(page, '\\');
  const std::string overview = must({"--help"});
  std::size_t subcommands = 0;
  for (const std::string_view line : split(overview, '\n')) {
    if (!line.starts_with("  hip-fatbin ")) continue;
    const std::string name(split(line, ' ').at(3));
    ++subcommands;
    EXPECT_THAT(page, HasSubstr(".SS " + name + "\n"));
    const std::string help = must({name, "--help"});
    EXPECT_THAT(help, HasSubstr("\n  hip-fatbin " + name));
    if (name == "cc") continue;  // it takes all of clang's
    const std::size_t start = page.find(".SS " + name + "\n");
    const std::string part = page.substr(start, page.find("\n.S", start) - start);
    EXPECT_EQ(options_after("\n.TP\n", part), options_after("\n  ", help)) << name;
  }
  EXPECT_GE(subcommands, 7U);
}

TEST_F(Extract, NamesNeitherLeaveTheFolderNorCollide) {
  write("in", make_bundle({{"hip-../../escape", "1"},
                           {"hip-/absolute", "2"},
                           {"hip-a/b", "3"},
                           {"hip-a:b", "4"},
                           {"hip-A_b", "5"},
                           {"hip-a/b", "6"},
                           {"hip-" + std::string(4000, 'x'), "7"}}));
  EXPECT_THAT(extracted("in"), ElementsAre("1", "2", "3", "4", "5", "6", "7"));
  const std::set<Path> files = everything_in(project / "extracted");
  EXPECT_EQ(files.size(), 7U);
  EXPECT_EQ(everything_in(project / ".").size(), files.size() + 2);
}

TEST_F(Extract, LinkInTheFolderIsReplacedAndNotWrittenThrough) {
  write("in", make_bundle({{kAmdEntry + "gfx906", "code"}}));
  create_directory(project / "extracted");
  create_symlink(project / write("precious", "keep"), project / "extracted/in.0.gfx906.bin");
  EXPECT_THAT(extracted("in"), ElementsAre("code"));
  EXPECT_EQ(read("precious"), "keep");
}

TEST_F(Extract, TargetIsTakenInAnyUsualSpelling) {
  write("in", make_bundle({{kAmdEntry + "gfx906:sramecc+:xnack-", "off"},
                           {kAmdEntry + "gfx906:xnack+", "on"},
                           {"hip-spirv64----generic", "portable"},
                           {kAmdEntry + "gfx1300", "new"}}));
  for (const std::string spelling : {"gfx906:xnack-", "GFX906:XNACK-:SRAMECC+", "amdgcn-amd-amdhsa--gfx906:xnack-",
                                     "amdgcn-amd-amdhsa-gfx906:xnack-", "hipv4-amdgcn-amd-amdhsa--gfx906:xnack-"}) {
    EXPECT_THAT(extracted("in", {"--target", spelling}), ElementsAre("off")) << spelling;
  }
  EXPECT_THAT(extracted("in", {"-t", "gfx906"}), ElementsAre("off", "on"));
  EXPECT_THAT(extracted("in", {"-t", "spirv64,gfx1300"}), ElementsAre("portable", "new"));
  EXPECT_THAT(tool({"extract", "-t", "gfx90a", "-o", "none", "in"}),
              Exits(1, "no image for gfx90a; it has gfx1300, gfx906"));
  EXPECT_FALSE(exists(project / "none"));
}

TEST_F(Extract, TargetWithoutAnImageIsNamedEvenIfAnotherHasOne) {
  write("in", make_bundle({{kAmdEntry + "gfx906", "code"}}));
  EXPECT_THAT(tool({"extract", "-t", "gfx906,gfx1100", "-o", "out", "in"}), Exits(1, "no image for gfx1100; it has"));
  EXPECT_EQ(read("out/in.0.gfx906.bin"), "code");
}

TEST_F(Extract, ClosedPipeLosesNoImage) {
  constexpr std::size_t kCount = 600;  // their paths are more than a pipe holds
  std::string bundles;
  for (std::size_t index = 0; index < kCount; ++index) bundles += make_bundle({{kAmdEntry + "gfx906", "code"}});
  const std::string folder(200, 'x');
  project.step(
      {"sh", "-c", R"("$0" extract -o "$1" "$2" | true)", build_path("bin/hip-fatbin"), folder, write("in", bundles)});
  EXPECT_EQ(everything_in(project / folder).size(), kCount);
}

TEST_F(Extract, MistypedTargetGetsASuggestion) {
  write("in", make_bundle({{kAmdEntry + "gfx906", "code"}}));
  for (const auto& [typed, answer] : std::map<std::string, std::string>{{"gfx960", "Did you mean gfx906?"},
                                                                        {"gxf1030", "Did you mean gfx1030?"},
                                                                        {"906", "Did you mean gfx906?"},
                                                                        {"spriv", "Did you mean spirv?"},
                                                                        {"gfx906:xnak-", "Did you mean xnack-?"},
                                                                        {"gfx1030:xnack+", "gfx1030 has no xnack"},
                                                                        {"gfx906:xnack+:xnack-", "states xnack twice"},
                                                                        {"banana", "Targets look like gfx906"}}) {
    EXPECT_THAT(tool({"extract", "-t", typed, "-o", "out", "in"}), Exits(2, answer));
  }
}

}  // namespace
}  // namespace hfb::test
