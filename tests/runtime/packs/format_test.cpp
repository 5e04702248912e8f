// The pack and its reference as docs/reference/pack-format.md specifies them.
#include <random>

#include "runtime/format/fat_binary.h"
#include "runtime/format/pack/pack_reference.h"
#include "runtime/format/pack/pack_writer.h"
#include "tests/support/kpacks.h"
#include "tests/tools/binaries/fixture.h"

namespace hfb::test {
namespace {

using namespace std::string_literals;

// From `xxhsum -H2`.
constexpr ContentHash kHashOfAbc = {0x06b05ab6733a6185, 0x78af5f94892f3950};

// Version 1 by hand. Every later release must read these bytes.
std::string pack_of_abc(const std::string& stored, std::uint32_t method) {
  std::string pack = "HFBPACK\0"s + fields<std::uint64_t>({1});
  pack.resize(4096);
  pack += stored + "hip-x";
  pack.resize(align_up(pack.size(), 8));
  return pack + fields<std::uint64_t>({kHashOfAbc.high, kHashOfAbc.low, 4096, stored.size(), 3, 4096 + stored.size()}) +
         fields<std::uint32_t>({5, method}) + fields<std::uint64_t>({pack.size(), 1}) + "HFBINDEX";
}

std::string reference_to_abc(std::uint32_t version = 1) {
  const std::string entry = fields<std::uint32_t>({version, 1}) +
                            fields<std::uint64_t>({kHashOfAbc.high, kHashOfAbc.low, 3}) +
                            fields<std::uint16_t>({5, 11}) + "hip-xp/a.hfbpack";
  return make_bundle({{"host-x86_64-unknown-linux--", ""}, {"pack-none-hipfatbin-none--ref", entry}}, 1);
}

std::string write_pack(const Strings& images, bool compress) {
  std::string file;
  PackWriter writer([&](Bytes bytes) {
    file += as_text(bytes);
    return Status();
  });
  for (const std::string& image : images) EXPECT_TRUE(writer.add("hip-x", as_bytes(image), compress));
  EXPECT_TRUE(writer.finish());
  return file;
}

// The image, or the error.
std::string look_up(const std::string& file, const ContentHash& hash) {
  const Result<Pack> pack = Pack::open(as_bytes(file));
  if (!pack) return pack.error().message;
  const auto found = pack->find(hash);
  if (!found || !*found) return found ? "absent" : found.error().message;
  std::string image;
  const Status read = (*found)->stream([&](Bytes piece) {
    image += as_text(piece);
    return Status();
  });
  return read ? image : read.error().message;
}

TEST(PackFormat, Version1IsReadAndWrittenAsSpecified) {
  EXPECT_EQ(to_string(hash_of(as_bytes("abc"))), "06b05ab6733a618578af5f94892f3950");
  EXPECT_EQ(look_up(pack_of_abc("abc", 0), kHashOfAbc), "abc");
  EXPECT_EQ(look_up(pack_of_abc(zstd_frame("abc"), 1), kHashOfAbc), "abc");
  EXPECT_EQ(write_pack({"abc", "abc"}, false), pack_of_abc("abc", 0));

  const std::vector<ReferenceRow> rows = {{"hip-x", "p/a.hfbpack", 3, kHashOfAbc}};
  const auto is_same = [](const Image& image, const ReferenceRow& row) {
    return image.id == row.id && image.pack == row.pack && image.size == row.size && image.hash == row.hash;
  };
  EXPECT_TRUE(std::ranges::equal(**read_pack_reference(as_bytes(reference_to_abc() + "what follows")), rows, is_same));
  EXPECT_EQ(as_text(*write_pack_reference(rows)), reference_to_abc());
  EXPECT_FALSE(*read_pack_reference(as_bytes(make_bundle({{"hip-x", "abc"}}))));
}

TEST(PackFormat, LaterVersionsAreRefusedByNumber) {
  std::string pack = pack_of_abc("abc", 0);
  pack[8] = 3;
  EXPECT_EQ(look_up(pack, kHashOfAbc), "the pack has version 3, and this release reads 1 and 2");
  EXPECT_EQ(read_pack_reference(as_bytes(reference_to_abc(7))).error().message,
            "the pack reference has version 7, and this release reads 1");
}

TEST(PackFormat, WhatIsWrittenIsReadBack) {
  std::mt19937 random(6);
  for (int round = 0; round < 20; ++round) {
    Strings images(random() % 30);
    for (std::string& image : images) image = concat(random(), std::string(random() % (round ? 9000 : 600000), 'x'));
    const std::string file = write_pack(images, round % 2 == 0);
    for (const std::string& image : images) ASSERT_EQ(look_up(file, hash_of(as_bytes(image))), image);
    EXPECT_EQ(look_up(file, kHashOfAbc), "absent");
  }
}

TEST(PackFormat, EveryTruncationIsRefused) {
  const std::string pack = pack_of_abc("abc", 0);
  for (std::size_t size = 0; size < pack.size(); ++size) ASSERT_FALSE(Pack::open(as_bytes(pack).first(size))) << size;
  const std::string reference = reference_to_abc();
  for (std::size_t size = kBundleMagic.size(); size < reference.size(); ++size) {
    ASSERT_FALSE(read_pack_reference(as_bytes(reference).first(size))) << size;
  }
}

}  // namespace
}  // namespace hfb::test
