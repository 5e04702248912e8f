// Programs on the simulated GPU whose device code lies in packs, in kpack archives or in the shared cache.
#include <fstream>
#include <future>
#include <random>
#include <set>

#include "runtime/format/pack/pack_reference.h"
#include "runtime/format/pack/pack_writer.h"
#include "tests/support/kpacks.h"
#include "tests/tools/binaries/fixture.h"

namespace hfb::test {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;

// `how` and `file` are regular expressions.
MATCHER_P3(Computes, target, how, file, concat("computes 1049 from ", target, ", ", how, ", in ", file)) {
  const std::string line = concat("1049 from ", target, ", ", how, " [0-9]+ ", file, "\n");
  return arg.ok() && ::testing::Value(arg.out, ::testing::MatchesRegex(line));
}

constexpr const char* kMapped = "mapped, r--s";
constexpr const char* kInflated = "copied, r--s";
constexpr const char* kCacheFile = "[0-9a-f]{32}.hfbcache";

class SideFiles : public BinariesTest {
 protected:
  std::string square(const std::string& target = "gfx906") {
    project.targets = {"--offload-arch=" + target, "-mcode-object-version=5"};
    return read(project.device_code("square.hip", "square.co", {"--no-gpu-bundle-output"}));
  }

  ReferenceRow pack(const std::string& file, const std::string& target, const std::string& image,
                    bool compress = false) const {
    std::string content;
    PackWriter writer([&](Bytes bytes) {
      content += as_text(bytes);
      return Status();
    });
    const ContentHash hash = *writer.add(kAmdEntry + target, as_bytes(image), compress);
    EXPECT_TRUE(writer.finish());
    return {kAmdEntry + target, Path(write(file, content)).filename(), image.size(), hash};
  }

  static std::string reference(const std::vector<ReferenceRow>& rows) {
    return std::string(as_text(*write_pack_reference(rows)));
  }

  // A program that embeds `fat` or, with -shared, a library too.
  void build(const std::string& output, const std::string& fat, const Command& flags = {}) const {
    write("fat", fat);
    create_directories((project / output).parent_path());
    project.step(Command{"gcc", "-fPIC", "-rdynamic", "-I", source_path(""), "-I", source_path("include"), "-o", output,
                         source_path("tests/runtime/packs/sources/embedded.c"),
                         source_path("tests/runtime/packs/sources/steps.c")} +
                 flags + runtime_link_flags());
  }

  Outcome launch(const Command& command, Environment environment = {}) const {
    environment.try_emplace("HIP_FATBIN_CACHE_DIR", project / "cache");
    return project.run(command, environment);
  }

  // As `cp` does before it writes, once the image in `file` has been loaded.
  void expect_to_outlive_truncation(const std::string& file, const Command& first_steps = {}) const {
    const Outcome outcome =
        launch(Command{"app"} + first_steps + Command{"launch", "truncate", file, "launch_another"});
    EXPECT_THAT(outcome, Exits(0, "\n-7\n"));
  }

  std::string at(const std::string& name) const { return fs::canonical(project / ".") / name; }
};

using Packs = SideFiles;

TEST_F(Packs, OnlyTheChosenImageIsMappedSharedAndReadOnly) {
  const ReferenceRow other = {kAmdEntry + "gfx1030", "not shipped.hfbpack", 1, {}};
  build("app", reference({other, pack("app.hfbpack", "gfx906", square())}));
  const Outcome outcome = launch({"app", "launch"});
  EXPECT_THAT(outcome, Computes("gfx906", kMapped, "app.hfbpack"));
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(launch({"app", "module", "fat"}), Prints("hipSuccess\n"));
}

TEST_F(Packs, AreFoundThroughLinksAndAfterMovesAndChangesOfDirectory) {
  ReferenceRow row = pack("old/pâcks/a.hfbpack", "gfx906", square());
  row.pack = "../pâcks/a.hfbpack";
  build("old/bin/app", reference({row}));
  build("old/lib/liba.so", reference({row}), {"-shared"});
  fs::rename(project / "old", project / "new");
  fs::create_symlink("new/bin/app", project / "app");
  fs::create_symlink("new/lib/liba.so", project / "link.so");
  fs::create_directory_symlink("new/lib", project / "lib");
  for (const Command& steps : std::vector<Command>{{},
                                                   {"open", at("link.so")},
                                                   {"open", at("lib/liba.so")},
                                                   {"open", "./link.so", "cd", "/"},
                                                   {"open", at("link.so"), "mv", "new", "newer"}}) {
    EXPECT_THAT(launch(Command{"app"} + steps + Command{"launch"}), Computes("gfx906", kMapped, "a.hfbpack"));
  }
}

TEST_F(Packs, MissingOneIsToldWithEveryPathAndIsNotRemembered) {
  build("app", reference({pack("elsewhere/a.hfbpack", "gfx906", square())}));
  const Outcome missing = launch({"app", "launch"}, {{"HIP_FATBIN_PACK_PATH", "/nowhere::other"}});
  EXPECT_EQ(missing.out, "hipErrorNoBinaryForGpu\n");
  EXPECT_EQ(
      missing.err,
      concat("hip-fatbin: app has no code for device 0 (gfx906:sramecc-:xnack-), needed by square\n"
             "  gfx906   its pack a.hfbpack was not found\n    ",
             at("a.hfbpack"),
             ": no such file\n    /nowhere/a.hfbpack: no such file\n    other/a.hfbpack: no such file\n"
             "    Put the pack that was made with this binary beside it, or its folder on HIP_FATBIN_PACK_PATH.\n"));
  EXPECT_THAT(launch({"app", "launch"}, {{"HIP_FATBIN_PACK_PATH", "/nowhere:elsewhere"}}),
              Computes("gfx906", kMapped, "a.hfbpack"));
  EXPECT_THAT(launch({"app", "launch", "mv", "elsewhere/a.hfbpack", "a.hfbpack", "launch"}).out,
              StartsWith("hipErrorNoBinaryForGpu\n1049 from gfx906"));
}

TEST_F(Packs, LessExactImageServesWhereTheBestWasNotShipped) {
  const ReferenceRow best = {kAmdEntry + "gfx906:xnack-", "not shipped.hfbpack", 1, {}};
  build("app", reference({best, pack("any.hfbpack", "gfx906", square())}));
  EXPECT_THAT(launch({"app", "launch"}), Computes("gfx906", kMapped, "any.hfbpack"));
}

TEST_F(Packs, StaleOrDamagedOneIsRefusedByNameAndTheSearchGoesOn) {
  const std::string image = square();
  build("app", reference({pack("good/a.hfbpack", "gfx906", image)}));
  const auto content = [&](const std::string& code, bool compress) {
    return read(pack("x", "gfx906", code, compress).pack);
  };
  const auto flipped = [](std::string bytes, std::size_t offset) { return bytes[offset] ^= 1, bytes; };
  const std::pair<std::string, std::string> cases[] = {{content(image + "newer", false), "the pack is stale"},
                                                       {flipped(content(image, false), 4096 + image.size() / 2),
                                                        "the pack is damaged: the image does not match its hash"},
                                                       {flipped(content(image, true), 4096), "zstd: "},
                                                       {content(image, false).substr(0, 5000), "the pack is cut short"},
                                                       {"", "it is not a pack"}};
  for (const auto& [bytes, complaint] : cases) {
    write("a.hfbpack", bytes);
    const std::string message = concat(at("a.hfbpack"), ": ", complaint);
    EXPECT_THAT(launch({"app", "launch"}), AllOf(Exits(0, "hipErrorInvalidImage"), Exits(0, message)));
    EXPECT_THAT(tool({"check", "-t", "gfx906", "app"}), Exits(2, message));
    EXPECT_THAT(tool({"extract", "-o", "out", "app"}), Exits(2, message));
    EXPECT_THAT(launch({"app", "launch"}, {{"HIP_FATBIN_PACK_PATH", "good"}}).out, StartsWith("1049 from gfx906"));
  }
}

TEST_F(Packs, EveryCommandFindsTheSoundCopyThatALaunchFinds) {
  const std::string image = square();
  build("app", reference({pack("good/a.hfbpack", "gfx906", image)}));
  std::string damaged = read("good/a.hfbpack");
  damaged[4096 + image.size() / 2] ^= 1;
  write("a.hfbpack", damaged);
  const Environment further = {{"HIP_FATBIN_PACK_PATH", "good"}};
  EXPECT_THAT(tool({"check", "-t", "gfx906", "app"}, further), Exits(0, "has code for gfx906"));
  EXPECT_THAT(tool({"list", "--kernels", "app"}, further), Exits(0, "count_launch"));
  ASSERT_TRUE(tool({"bundle", "-o", "again.hipfb", "app"}, further).ok());
  EXPECT_THAT(extracted("again.hipfb"), ElementsAre(image));
}

TEST_F(Packs, LoadedImageOutlivesItsFile) {
  build("app", reference({pack("a.hfbpack", "gfx906", square())}));
  expect_to_outlive_truncation("a.hfbpack");
}

TEST_F(Packs, ImageBeyond4GiBOfASparsePackLoads) {
  const std::string image = square();
  const ReferenceRow row = pack("a.hfbpack", "gfx906", image);
  constexpr std::uint64_t kOffset = std::uint64_t{5} << 30;
  const std::uint64_t index = kOffset + image.size();
  {
    std::ofstream file(project / row.pack, std::ios::binary | std::ios::in);
    file.seekp(kOffset);
    file << image << as_text(bytes_of(PackRow{row.hash, kOffset, image.size(), image.size()}))
         << as_text(bytes_of(PackTrailer{index, 1, PackTrailer::kMagic}));
    file.seekp(4096);
    file << "not here any more";
  }
  build("app", reference({row}));
  EXPECT_THAT(launch({"app", "launch"}), Computes("gfx906", kMapped, "a.hfbpack"));
  EXPECT_THAT(must({"list", "--json", "app"}), HasSubstr(concat("\"offset\": ", kOffset)));
  EXPECT_THAT(extracted("app"), ElementsAre(image));
}

TEST_F(Packs, CommandsFollowReferences) {
  const Strings code = {square("gfx906"), square("gfx1030")};
  build("app", reference({pack("a.hfbpack", "gfx906", code[0]), pack("b.hfbpack", "gfx1030", code[1], true)}));
  EXPECT_THAT(must({"list", "app"}), AllOf(HasSubstr("1 bundle, 2 images (hip)"), HasSubstr("zstd on 1 image"),
                                           HasSubstr(concat("Pack: ", at("b.hfbpack"), ", 1 image\n"))));
  EXPECT_THAT(must({"list", "--kernels", "app"}), HasSubstr("count_launch"));
  EXPECT_EQ(extracted("app"), code);
  EXPECT_THAT(extracted("b.hfbpack"), ElementsAre(code[1]));
  must({"bundle", "-o", "again.hipfb", "app"});
  EXPECT_EQ(extracted("again.hipfb"), code);
  must({"wrap", "-o", "again.o", "app"});
  EXPECT_EQ(extracted("again.o"), code);
  EXPECT_THAT(tool({"check", "-t", "gfx906", "-t", "gfx1030", "app"}), Exits(0, "has code for gfx1030"));

  fs::create_directory(project / "tree");
  for (const char* file : {"app", "a.hfbpack", "b.hfbpack"}) copy_file(project / file, project / "tree" / file);
  EXPECT_THAT(tool({"check", "-t", "gfx906,gfx1030", "tree"}), Exits(0, "Not listed: 2 packs"));
  fs::remove(project / "tree/b.hfbpack");
  EXPECT_THAT(tool({"check", "-t", "gfx1030", "tree"}), Exits(1, "NO"));

  fs::remove(project / "b.hfbpack");
  EXPECT_THAT(tool({"list", "app"}), Exits(0, "Pack: b.hfbpack, 1 image, missing, stale or damaged\n"));
  EXPECT_THAT(must({"list", "--json", "app"}), HasSubstr("\"pack_found\": false"));
  EXPECT_THAT(tool({"check", "-t", "gfx1030", "app"}), Exits(1, at("b.hfbpack") + ": no such file"));
  EXPECT_THAT(extracted("app", {"-t", "gfx906"}), ElementsAre(code[0]));
  EXPECT_THAT(tool({"extract", "-o", "out", "app"}), Exits(2, "lacks its image for gfx1030"));
}

class SharedCache : public SideFiles {
 protected:
  void build_compressed(const std::string& output, const std::string& image, int version = 2) const {
    const std::string bundle =
        make_bundle({{kAmdEntry + "gfx1030", std::string(99999, 'x')}, {kAmdEntry + "gfx906", image}});
    build(output, compress_bundle(bundle, version, version == 1 ? Method::zlib : Method::zstd));
  }

  std::vector<Path> entries() const {
    std::vector<Path> files;
    for (const auto& file : fs::directory_iterator(project / "cache/images")) {
      if (file.path().filename() != "lock") files.push_back(file);
    }
    return files;
  }
};

TEST_F(SharedCache, KeepsOnlyTheChosenImageAndALaterProcessMapsIt) {
  const std::string image = square();
  build_compressed("v1", image, 1);
  build_compressed("v3", image, 3);
  build("packed", reference({pack("a.hfbpack", "gfx906", image, true)}));
  for (const std::string program : {"v1", "v3", "packed"}) {
    fs::remove_all(project / "cache");
    EXPECT_THAT(launch({program, "launch"}), Computes("gfx906", kInflated, kCacheFile));
    EXPECT_THAT(launch({program, "launch"}), Computes("gfx906", kMapped, kCacheFile));
    ASSERT_EQ(entries().size(), 1U);
    EXPECT_EQ(file_size(entries()[0]), image.size() + 24);
  }
  EXPECT_EQ(fs::status(project / "cache/images").permissions(), fs::perms::owner_all);
}

TEST_F(SharedCache, LoadedImageOutlivesItsEntry) {
  build_compressed("app", square());
  ASSERT_TRUE(launch({"app", "launch"}).ok());
  expect_to_outlive_truncation(entries().at(0));
}

TEST_F(SharedCache, DamagedBundleNeverRunsAndMeetsNoEntryOfTheSoundOne) {
  // Noise is stored as it is, so a change to it breaks neither the stream nor the image.
  std::mt19937 random(1);
  std::string noise(20000, '\0');
  for (char& byte : noise) byte = static_cast<char>(random());
  must({"bundle", "--compress", "-o", "sound", write("a.co", square()), "tgllp=" + write("noise", noise)});
  build("app", read("sound"));

  constexpr std::size_t kHashField = 16;
  const std::string complaint = "the compressed bundle does not match its hash";
  for (const std::size_t offset : {read("sound").find(noise.substr(15000, 8)), kHashField}) {
    std::string damaged = read("sound");
    damaged.at(offset) ^= 4;
    build("damaged", damaged);
    fs::remove_all(project / "cache");
    const auto is_refused = AllOf(Exits(0, "hipErrorInvalidImage"), Exits(0, complaint));
    EXPECT_THAT(launch({"damaged", "launch"}), is_refused);
    EXPECT_THAT(entries(), IsEmpty());
    EXPECT_THAT(launch({"app", "launch"}), Computes("gfx906", kInflated, kCacheFile));
    EXPECT_THAT(launch({"damaged", "launch"}), is_refused);
    EXPECT_THAT(launch({"app", "launch"}), Computes("gfx906", kMapped, kCacheFile));
    EXPECT_THAT(launch({"damaged", "launch"}, {{"HIP_FATBIN_CACHE_DIR", "off"}}), is_refused);
    EXPECT_THAT(launch({"app", "module", "fat"}).err, HasSubstr(complaint));
    for (const Command& command : std::vector<Command>{{"check", "-t", "gfx906"},
                                                       {"extract", "-o", "out"},
                                                       {"outline", "-o", "out/small"},
                                                       {"bundle", "-o", "out/again"}}) {
      EXPECT_THAT(tool(command + Command{"damaged"}), Exits(2, complaint)) << command[0];
    }
    EXPECT_TRUE(fs::is_empty(project / "out"));
  }
}

TEST_F(SharedCache, RacingProcessesInflateOnceAndMapOneFile) {
  build_compressed("app", square() + std::string(30 << 20, 'p'));
  std::vector<std::future<Outcome>> ranks(8);
  for (auto& rank : ranks) rank = std::async(std::launch::async, [&] { return launch({"app", "launch"}); });
  int inflations = 0;
  std::set<std::string> mappings;
  for (auto& rank : ranks) {
    const Outcome outcome = rank.get();
    ASSERT_THAT(outcome, Computes("gfx906", "(copied|mapped), r--s", kCacheFile));
    inflations += outcome.out.find("copied") != std::string::npos;
    mappings.insert(outcome.out.substr(outcome.out.find("r--s")));
  }
  EXPECT_EQ(inflations, 1);
  EXPECT_EQ(mappings.size(), 1U);
}

TEST_F(SharedCache, WhatAKilledWriterOrAPowerCutLeftIsReplaced) {
  build_compressed("app", square());
  ASSERT_THAT(launch({"app", "launch"}), Computes("gfx906", kInflated, kCacheFile));
  const Path entry = entries()[0];
  const std::string whole = read_file(entry);
  write_file(entry.parent_path() / ("draft-" + entry.filename().string()), whole.substr(0, 100));
  write_file(entry, std::string(100, '\0') + whole.substr(100));
  EXPECT_THAT(launch({"app", "launch"}), Computes("gfx906", kInflated, kCacheFile));
  EXPECT_THAT(entries(), ElementsAre(entry));
  EXPECT_EQ(read_file(entry), whole);
}

TEST_F(SharedCache, StaysWithinItsSize) {
  const std::string image = square();
  const Environment small = {{"HIP_FATBIN_CACHE_SIZE", "2"}};
  for (const char filler : {'a', 'b', 'c'}) {
    build_compressed("app", image + std::string(900 << 10, filler));
    EXPECT_THAT(launch({"app", "launch"}, small), Computes("gfx906", kInflated, kCacheFile));
  }
  EXPECT_EQ(entries().size(), 2U);
  build_compressed("app", image + std::string(2 << 20, 'd'));
  EXPECT_THAT(launch({"app", "launch"}, small).out, StartsWith("1049 from gfx906, copied, rw-p"));
  EXPECT_EQ(entries().size(), 2U);
}

TEST_F(SharedCache, OneThatIsOffFullUnwritableOrNotPrivateCostsOnlySpeed) {
  build_compressed("app", square());
  create_directories(project / "open/images");
  fs::permissions(project / "open/images", fs::perms::all);
  // A folder in the draft's place makes every write fail, as a full disk would.
  ASSERT_TRUE(launch({"app", "launch"}).ok());
  const Path entry = entries()[0];
  fs::remove(entry);
  create_directories(entry.parent_path() / ("draft-" + entry.filename().string()) / "in the way");
  for (const std::string folder : {"off", "OFF", " off\r", "0", "/proc/hip-fatbin", "open", "cache"}) {
    const Outcome outcome = launch({"app", "launch"}, {{"HIP_FATBIN_CACHE_DIR", folder}});
    EXPECT_THAT(outcome.out, StartsWith("1049 from gfx906, copied, rw-p")) << folder;
    EXPECT_EQ(outcome.err, "");
  }
  for (const char* name : {"off", "OFF", " off\r", "0"}) EXPECT_FALSE(exists(project / name)) << name;
  EXPECT_TRUE(fs::is_empty(project / "open/images"));
}

TEST_F(SharedCache, SettingsTakeNoNoticeOfCaseOrBlanks) {
  build_compressed("app", square());
  Environment settings = {{"HIP_FATBIN_CACHE_DIR", " cache "}, {"HIP_FATBIN_CACHE_SIZE", "9 "},
                          {"HIP_FATBIN_BACKEND", "HSA\r"},     {"HIP_FATBIN_LOG", " Error"},
                          {"HIP_VISIBLE_DEVICES", "\t0\r"},    {"GPU_MAX_HW_QUEUES", " 2"}};
  const Outcome outcome = launch({"app", "launch"}, settings);
  EXPECT_THAT(outcome, Computes("gfx906", kInflated, kCacheFile));
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(entries().size(), 1U);

  settings = {{"HIP_FATBIN_CACHE_DIR", "On"}, {"XDG_CACHE_HOME", project / "home"}, {"GPU_MAX_HW_QUEUES", "2x"}};
  EXPECT_THAT(launch({"app", "launch"}, settings), Exits(0, "ignoring GPU_MAX_HW_QUEUES=2x, which is not a number"));
  EXPECT_TRUE(exists(project / "home/hip-fatbin/images"));
}

class Kpack : public SideFiles {
 protected:
  void build_library(const Strings& search_paths) const {
    build("lib/liba.so", make_kpack_reference("lib/liba.so", search_paths), {"-shared", "-DKPACK_MODULE=1"});
    build("app", "");
  }

  Outcome launch_library(const Environment& environment = {}) const {
    return launch({"app", "open", "lib/liba.so", "launch"}, environment);
  }
};

TEST_F(Kpack, MostSpecificArchiveThatHasTheModuleServes) {
  build_library({"../.kpack/a_@GFXARCH@.kpack"});
  const KpackEntry neighbour = {"lib/liba.so#0", "gfx906", "8 bytes."};
  write(".kpack/a_gfx906:sramecc-:xnack-.kpack", make_kpack({neighbour}, false));
  write(".kpack/a_gfx906.kpack", make_kpack({{"lib/liba.so#1", "gfx906", square()}, neighbour}, false));
  EXPECT_THAT(launch_library(), Computes("gfx906", "mapped unaligned, r--s", "a_gfx906.kpack"));

  const std::string exact = square("gfx906:xnack-");
  write(".kpack/a_gfx906:xnack-.kpack", make_kpack({{"lib/liba.so#1", "gfx906:xnack-", exact}}, true));
  EXPECT_THAT(launch_library(), Computes("gfx906:xnack-", kInflated, kCacheFile));
  EXPECT_THAT(extracted("lib/liba.so"), ElementsAre(square(), exact));
  EXPECT_THAT(tool({"check", "-t", "gfx906", "lib/liba.so"}), Exits(0, "has code for gfx906: gfx906:xnack-"));
}

TEST_F(Kpack, LoadedImageOutlivesItsArchive) {
  build_library({"a.kpack"});
  write("lib/a.kpack", make_kpack({{"lib/liba.so#1", "gfx906", square()}}, false));
  expect_to_outlive_truncation("lib/a.kpack", {"open", "lib/liba.so"});
}

TEST_F(Kpack, EnvironmentReplacesOrPrecedesTheSearchPaths) {
  build_library({"own.kpack"});
  for (const char* name : {"lib/own.kpack", "other.kpack"})
    write(name, make_kpack({{"lib/liba.so#1", "gfx906", square()}}, false));
  const auto from = [](const char* file) { return Computes("gfx906", "mapped unaligned, r--s", file); };
  EXPECT_THAT(launch_library({{"ROCM_KPACK_PATH_PREFIX", "absent:other.kpack"}}), from("other.kpack"));
  EXPECT_THAT(launch_library({{"ROCM_KPACK_PATH_PREFIX", "absent"}}), from("own.kpack"));
  EXPECT_THAT(tool({"list", "lib/liba.so"}, {{"ROCM_KPACK_PATH", "absent"}}), Exits(2, "absent: no such file"));
  EXPECT_THAT(launch_library({{"ROCM_KPACK_PATH", "other.kpack"}}), from("other.kpack"));

  const Outcome replaced = launch_library({{"ROCM_KPACK_PATH", "x_@GFXARCH@.kpack"}});
  EXPECT_EQ(replaced.out, "hipErrorNoBinaryForGpu\n");
  EXPECT_THAT(replaced.err, HasSubstr("none was found with lib/liba.so#1\n"
                                      "    x_gfx906:sramecc-:xnack-.kpack: no such file\n"
                                      "    x_gfx906:sramecc-.kpack: no such file\n"
                                      "    x_gfx906:xnack-.kpack: no such file\n"
                                      "    x_gfx906.kpack: no such file\n"));
}

}  // namespace
}  // namespace hfb::test
