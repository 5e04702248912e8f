#include <gmock/gmock.h>

#include "runtime/format/bundle/bundle_writer.h"
#include "runtime/format/fat_binary.h"
#include "runtime/store/fetch.h"
#include "tests/support/bundles.h"

namespace hfb::test {
namespace {

using ::testing::HasSubstr;

const std::vector<BundleEntry> kEntries = {{"host-x86_64-unknown-linux--", ""},
                                           {"hipv4-amdgcn-amd-amdhsa--gfx906", std::string(5000, 'a')},
                                           {"hip-spirv64----generic", "the second image"}};

// Each image as "target=bytes", or the error.
std::vector<std::string> contents(const std::string& bytes) {
  const Result<FatBinary> container = parse_fat_binary({0, as_bytes(bytes)});
  if (!container) return {container.error().message};
  std::vector<std::string> found;
  for (const Image& image : container->images) {
    std::string out;
    const Status extracted = image.stream([&](Bytes piece) {
      out += as_text(piece);
      return Status();
    });
    found.push_back(extracted ? concat(to_string(image.target), '=', out) : extracted.error().message);
  }
  return found;
}

const std::vector<std::string> kContents = {"gfx906=" + kEntries[1].image, "spirv=the second image"};

TEST(EntryId, EverySpellingThatCompilersWriteIsUnderstood) {
  const std::pair<std::string_view, std::string_view> spellings[] = {
      {"host-x86_64-unknown-linux", "host"},
      {"host-x86_64-unknown-linux--", "host"},
      {"host-x86_64-unknown-linux-gnu-", "host"},
      {"hipv4-amdgcn-amd-amdhsa--gfx906:sramecc+:xnack-", "gfx906:sramecc+:xnack-"},
      {"hipv4-amdgcn-amd-amdhsa--gfx906:xnack-:sramecc+", "gfx906:sramecc+:xnack-"},
      {"hipv4-amdgcn-amd-amdhsa--gfx9-generic", "gfx9-generic"},
      {"hipv4-amdgcn-amd-amdhsa--gfx9-4-generic:xnack+", "gfx9-4-generic:xnack+"},
      {"hip-amdgcn-amd-amdhsa--gfx90a", "gfx90a"},
      {"hip-amdgcn-amd-amdhsa-gfx803", "gfx803"},
      {"hip-amdgcn-amd-amdhsa-unknown-gfx1030", "gfx1030"},
      {"hip-spirv64-amd-amdhsa--amdgcnspirv", "amdgcnspirv"},
      {"hipv4-spirv64-amd-amdhsa--amdgcnspirv", "amdgcnspirv"},
      {"hip-spirv64----generic", "spirv"},
      {"hip-spirv64-unknown-unknown-unknown-generic", "spirv"},
      {"hipv4-amdgpu9.06-amd-amdhsa--gfx906:xnack-", "gfx906:xnack-"},
      {"hip-amdgpu-amd-amdhsa--gfx1100", "gfx1100"},
      {"hip-amdgpu11-amd-amdhsa--gfx1101", "gfx1101"},
      {"openmp-amdgpu9.0a-amd-amdhsa", "gfx90a"},
      {"openmp-amdgpu10.30-amd-amdhsa--", "gfx1030"},
      {"hip-amdgpu9.42-amd-amdhsa--:xnack+", "gfx942:xnack+"},
      {"hip-amdgpu9.4-amd-amdhsa", "gfx9-4-generic"},
      {"hip-amdgpu12-amd-amdhsa", "gfx12-generic"},
      {"hip-spir64_gen-unknown-unknown--tgllp", "tgllp"},
  };
  for (const auto& [id, bare] : spellings) {
    EXPECT_EQ(to_string(parse_entry_id(id)), bare);
    EXPECT_NE(parse_entry_id(id).architecture, Architecture::unknown) << id;
  }
}

TEST(EntryId, WhatIsNotUnderstoodMatchesNothing) {
  for (const char* id : {"", "hip-", "hip-amdgpu-amd-amdhsa", "hip-amdgpux-amd-amdhsa--gfx906",
                         "openmp-nvptx64-nvidia-cuda--sm_80", "hip-amdgcn-amd-amdhsa--gfx906:turbo+",
                         "hip-amdgcn-amd-amdhsa--gfx906:xnack", "hip-amdgcn-amd-amdhsa--gfx906:xnack+:xnack-"}) {
    EXPECT_EQ(parse_entry_id(id).architecture, Architecture::unknown) << id;
  }
}

TEST(Bundle, ImagesLieInPlaceAndTheHostEntryIsLeftOut) {
  const std::string bundle = make_bundle(kEntries);
  const Result<FatBinary> container = parse_fat_binary({0, as_bytes(bundle)});
  ASSERT_EQ(container->images.size(), 2U);
  EXPECT_EQ(as_text(container->images[0].stored).data(), bundle.data() + 4096);
  EXPECT_EQ(contents(bundle), kContents);
}

TEST(Bundle, MayBeUnalignedAndFollowedByAnything) { EXPECT_EQ(contents(make_bundle(kEntries, 1) + "CCOB"), kContents); }

TEST(Bundle, EveryTruncationIsAnError) {
  const std::string bundle = make_bundle(kEntries, 1);
  for (std::size_t size = 0; size < bundle.size(); ++size) {
    EXPECT_FALSE(parse_fat_binary({0, as_bytes(bundle).first(size)})) << size;
  }
}

TEST(Bundle, WildIdLengthIsRefusedBeforeAnythingIsAllocated) {
  std::string bundle = make_bundle(kEntries);
  bundle[32 + 16 + 6] = 1;
  EXPECT_THAT(contents(bundle)[0], HasSubstr("an entry's ID claims 281474976710683 bytes"));
}

TEST(CompressedBundle, EveryVersionAndMethodGivesThePlainContent) {
  for (const int version : {1, 2, 3}) {
    for (const Method method : {Method::zlib, Method::zstd}) {
      const std::string packed = compress_bundle(make_bundle(kEntries), version, method);
      EXPECT_EQ(contents(packed), kContents);
      EXPECT_EQ(contents(packed + packed), kContents);
      for (std::size_t size = 0; size < packed.size(); ++size) EXPECT_NE(contents(packed.substr(0, size)), kContents);
    }
  }
}

// Each image's bytes as the command reads them, or the error.
std::vector<std::string> read_in_turn(const std::string& bytes) {
  std::vector<std::string> found;
  ImageFetcher fetcher;
  for (const Image& image : read_container({0, as_bytes(bytes)}).images) {
    const Result<ImageBytes> code = fetcher.fetch(image);
    found.push_back(code ? concat(to_string(image.target), '=', as_text(code->bytes)) : code.error().message);
  }
  return found;
}

TEST(CompressedBundle, HashIsTheStartOfAnMd5) {
  EXPECT_EQ(as_text(*hash_of_bundle(as_bytes("abc"))), "\x90\x01\x50\x98\x3c\xd2\x4f\xb0");  // from RFC 1321
}

TEST(CompressedBundle, HashOfEachVersionCoversEveryImage) {
  const std::string plain = make_bundle(kEntries);
  const std::string hash(as_text(*hash_of_bundle(as_bytes(plain))));
  std::string changed = plain;
  changed.back() ^= 1;
  const std::vector<std::string> refused(2, "the compressed bundle does not match its hash");
  for (const auto& [version, offset] : {std::pair(1, 12U), std::pair(2, 16U), std::pair(3, 24U)}) {
    for (const Method method : {Method::zlib, Method::zstd}) {
      const std::string sound = compress_bundle(plain, version, method).replace(offset, hash.size(), hash);
      const std::string damaged = compress_bundle(changed, version, method).replace(offset, hash.size(), hash);
      EXPECT_EQ(contents(sound), kContents);
      EXPECT_EQ(read_in_turn(sound), kContents);
      EXPECT_EQ(contents(damaged), refused);
      EXPECT_EQ(read_in_turn(damaged), refused);
    }
  }
}

TEST(CompressedBundle, NoChangedBitInOneOfOursGivesOtherBytes) {
  const std::string sound(as_text(*hfb::compress_bundle(as_bytes(make_bundle(kEntries)))));
  ASSERT_EQ(contents(sound), kContents);
  for (std::size_t bit = 0; bit < 8 * sound.size(); ++bit) {
    std::string damaged = sound;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << bit % 8));
    for (const std::string& image : contents(damaged)) {
      if (image.find('=') != image.npos) {
        EXPECT_THAT(kContents, ::testing::Contains(image)) << bit;
      }
    }
  }
}

TEST(CompressedBundle, UnknownVersionAndMethodAreNamed) {
  std::string packed = compress_bundle(make_bundle(kEntries), 4, Method::zstd);
  EXPECT_THAT(contents(packed)[0], HasSubstr("has version 4"));
  packed[4] = 3;
  packed[6] = 9;
  EXPECT_THAT(contents(packed)[0], HasSubstr("uses method 9"));
}

TEST(CompressedBundle, PayloadShorterThanItsTableClaimsIsAnError) {
  const std::string bundle = make_bundle(kEntries);
  std::string packed = compress_bundle(bundle.substr(0, bundle.size() - 1), 3, Method::zstd);
  ++packed[16];
  EXPECT_THAT(contents(packed)[0], HasSubstr("does not inflate to its stated"));
  EXPECT_EQ(contents(packed)[1], "the compressed data ends before the end of the image");
}

}  // namespace
}  // namespace hfb::test
