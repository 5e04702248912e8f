#include <gmock/gmock.h>
#include <sys/mman.h>

#include "runtime/base/address_map.h"
#include "runtime/base/os/address_space.h"
#include "runtime/base/os/mapped_file.h"
#include "runtime/base/postponed_work.h"
#include "tests/support/files.h"

namespace hfb::test {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;

TEST(Text, ControlCharactersCannotReachATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\n\xc2\x9b\xc3\xa9"), "a\\x1b[2J\\x0a\\xc2\\x9b\xc3\xa9");
}

TEST(AddressMap, NewRangeDisplacesThoseThatItOverlapsAndNotThoseThatItTouches) {
  const std::vector<std::byte> space(50);
  AddressMap<std::size_t> map;
  for (std::size_t at = 0; at < 50; at += 10) EXPECT_THAT(map.insert({&space[at], 10}, at), ElementsAre());
  EXPECT_THAT(map.insert({&space[19], 21}, 19), ElementsAre(10, 20, 30));
  EXPECT_EQ(map.find(&space[9])->value, 0U);
  EXPECT_EQ(map.find(&space[18]), nullptr);
  EXPECT_EQ(map.find(&space[39])->value, 19U);
  EXPECT_EQ(map.find(&space[40])->value, 40U);
}

TEST(PostponedWork, TaskStaysUntilItHasRunToItsEnd) {
  std::string runs;
  auto held = std::make_shared<int>();
  const std::weak_ptr<int> watched = held;
  postpone(Until::backend_is_open, [&] {
    runs += 'a';
    if (runs == "a") throw std::bad_alloc();
  });
  postpone(Until::waiting_is_safe, [&runs, held = std::move(held)] { runs += 'b'; });
  EXPECT_THROW(run_postponed_work(), std::bad_alloc);
  EXPECT_TRUE(has_postponed_work);
  run_postponed_work();
  EXPECT_EQ(runs, "aab");
  EXPECT_TRUE(watched.expired());
  EXPECT_FALSE(has_postponed_work);
}

TEST(Text, OnlyMangledNamesAreDemangled) {
  EXPECT_EQ(demangle("_ZN2ns4fillEPii"), "ns::fill(int*, int)");
  EXPECT_EQ(demangle("f"), "f");
  EXPECT_EQ(demangle("_Zbroken"), "_Zbroken");
}

TEST(Bytes, SliceIsNotFooledByOverflow) {
  const Bytes bytes = as_bytes("0123456789");
  EXPECT_EQ(as_text(*slice(bytes, 7, 3, "tail")), "789");
  EXPECT_FALSE(slice(bytes, 7, 4, "tail"));
  EXPECT_FALSE(slice(bytes, 2, UINT64_MAX, "tail"));
  EXPECT_FALSE(slice(bytes, UINT64_MAX, 2, "tail"));
}

TEST(AddressSpace, ReadableRangeSpansAdjoiningMappingsAndStopsAtAnUnreadableOne) {
  constexpr std::size_t kPage = 4096;
  auto* pages = static_cast<std::byte*>(mmap(nullptr, 3 * kPage, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(pages + kPage, kPage, PROT_READ | PROT_WRITE);
  mprotect(pages + 2 * kPage, kPage, PROT_NONE);
  EXPECT_EQ(readable_from(pages + 10).size(), 2 * kPage - 10);
  EXPECT_TRUE(readable_from(pages + 2 * kPage).empty());
  EXPECT_TRUE(readable_from(nullptr).empty());
  EXPECT_FALSE(owning_module(pages));
  munmap(pages, 3 * kPage);
}

TEST(AddressSpace, ProgramsOwnDataIsNamedAfterIt) {
  static const char kData[] = "in this program";
  EXPECT_EQ(owning_module(kData)->filename(), "hfb_unit_tests");
  EXPECT_GE(readable_from(kData).size(), sizeof kData);
}

TEST(MappedFile, MapsFilesAndNamesWhatItCannot) {
  const TempDir folder;
  write_file(folder / "full", "content");
  write_file(folder / "empty", "");
  EXPECT_EQ(as_text((*MappedFile::open(folder / "full"))->bytes()), "content");
  EXPECT_TRUE((*MappedFile::open(folder / "empty"))->bytes().empty());
  EXPECT_THAT(MappedFile::open(folder / "absent").error().message, EndsWith("absent: No such file or directory"));
  EXPECT_THAT(MappedFile::open(folder.path()).error().message, EndsWith("not a regular file"));
}

}  // namespace
}  // namespace hfb::test
