// What must hold for any set of images, tried on seeded random ones.
#include <random>

#include "runtime/choice/choose.h"
#include "runtime/format/bundle/bundle_writer.h"
#include "runtime/format/fat_binary.h"
#include "runtime/inspect/forecast.h"
#include "tests/tools/binaries/fixture.h"

namespace hfb::test {
namespace {

class Properties : public BinariesTest {
 protected:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  // Distinct targets in a random order, each with random bytes.
  std::vector<BundleEntry> random_entries() {
    std::vector<BundleEntry> entries;
    for (const char* processor : {"gfx906", "gfx90a", "gfx9-generic", "gfx1030"}) {
      for (const char* features : {"", ":xnack+", ":xnack-", ":sramecc+", ":sramecc-:xnack-"}) {
        if (below(3) > 0 && !entries.empty()) continue;
        std::string image(1 + below(9000), '\0');
        std::generate_n(image.begin(), 1 + below(image.size()), [&] { return static_cast<char>(1 + below(255)); });
        entries.push_back({concat(kAmdEntry, processor, features), image});
      }
    }
    std::ranges::shuffle(entries, random_);
    return entries;
  }

  std::mt19937 random_{8};
};

TEST_F(Properties, BundlesThatWeWriteAreReadBack) {
  for (int round = 0; round < 200; ++round) {
    const std::vector<BundleEntry> entries = random_entries();
    std::vector<hfb::BundleEntry> borrowed;
    borrowed.reserve(entries.size());
    for (const auto& [id, image] : entries) borrowed.push_back({id, as_bytes(image)});
    std::vector<std::byte> bundle = write_bundle(borrowed, std::uint64_t{1} << below(13));
    if (round % 2 == 0) bundle = *hfb::compress_bundle(bundle);

    const Result<FatBinary> container = parse_fat_binary({0, bundle});
    ASSERT_TRUE(container && container->images.size() == entries.size()) << round;
    for (std::size_t index = 0; index < entries.size(); ++index) {
      std::string image;
      ASSERT_TRUE(container->images[index].stream([&](Bytes piece) {
        image += as_text(piece);
        return Status();
      }));
      ASSERT_TRUE(container->images[index].id == entries[index].id && image == entries[index].image) << round;
    }
  }
}

TEST_F(Properties, RankingDoesNotDependOnTheOrderOfEntries) {
  const Strings devices = {"gfx906:sramecc+:xnack-", "gfx906:sramecc-:xnack-", "gfx90a:sramecc+:xnack+", "gfx1030"};
  for (int round = 0; round < 500; ++round) {
    std::vector<Image> images;
    for (const BundleEntry& entry : random_entries()) images.push_back({entry.id, parse_entry_id(entry.id), 0, 1});
    const DeviceTargets device = check_target(parse_entry_id(kAmdEntry + devices[below(devices.size())]))->targets;
    const auto ranking = [&] {
      Strings lines;
      for (const Verdict& verdict : rank_images(images, device)) lines.push_back(verdict.image->id + verdict.objection);
      return lines;
    };
    const Strings first = ranking();
    std::ranges::shuffle(images, random_);
    ASSERT_EQ(ranking(), first);
  }
}

TEST_F(Properties, OutliningKeepsEveryImage) {
  for (int round = 0; round < 12; ++round) {
    Strings images;
    std::string source = ".section .note.GNU-stack, \"\", @progbits\n";
    for (std::size_t index = 0, count = 1 + below(5); index < count; ++index) {
      const std::vector<BundleEntry> entries = random_entries();
      for (const BundleEntry& entry : entries) images.push_back(entry.image);
      std::string bundle = make_bundle(entries, std::size_t{1} << below(13));
      if (below(2) == 0) bundle = test::compress_bundle(bundle, static_cast<int>(1 + below(3)), Method(below(2)));
      source += concat(".section .hip_fatbin, \"a\"\n.balign ", 8 << below(10), "\n1: .incbin \"",
                       write(concat(index), bundle),
                       "\"\n.section .hipFatBinSegment, \"aw\"\n.balign 8\n.long 0x48495046, 1\n.quad 1b, 0\n");
    }
    project.step({"cc", round % 2 == 0 ? "-c" : "-shared", write("a.s", source), "-o", "a"});
    must(Command{"outline", "-o", "out/a", "a"} + (below(2) == 0 ? Command{"--compress"} : Command()));
    ASSERT_TRUE(extracted("out/a") == images) << round;
  }
}

}  // namespace
}  // namespace hfb::test
