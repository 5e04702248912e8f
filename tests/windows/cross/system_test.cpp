// The Windows half of each paired file. It works in the current folder.
#include <gmock/gmock.h>

#include <fstream>
#include <thread>

#include "runtime/base/os/address_space.h"
#include "runtime/base/os/mapped_file.h"
#include "runtime/base/os/paths.h"
#include "runtime/base/os/system_windows.h"
#include "runtime/base/settings.h"
#include "runtime/store/disk_cache.h"
#include "runtime/store/file_lock.h"
#include "runtime/store/user_files.h"

// It needs windows.h first.
#include <sddl.h>

namespace hfb::test {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

void write(const fs::path& path, std::string_view content) {
  const windows::Handle file = windows::open_file(path, GENERIC_WRITE, CREATE_ALWAYS, 0);
  DWORD written = 0;
  ASSERT_TRUE(WriteFile(file.get(), content.data(), static_cast<DWORD>(content.size()), &written, nullptr));
}

std::string read(const fs::path& path, std::optional<FileRange> range = std::nullopt) {
  const auto file = MappedFile::open(path, range);
  return file ? std::string(as_text((*file)->bytes())) : file.error().message;
}

TEST(MappedFile, MapsAnyRangeAndNamesWhatItCannot) {
  write("full", std::string(70'000, '.') + "content");
  write("empty", "");
  EXPECT_EQ(read("full", FileRange{70'000, 7}), "content");
  EXPECT_EQ(read("full", FileRange{4096, 2}), "..");
  EXPECT_EQ(read("empty"), "");
  EXPECT_THAT(read("full", FileRange{70'000, 8}), EndsWith("it has become shorter"));
  EXPECT_THAT(read("absent"), EndsWith("(error 2)"));
  EXPECT_THAT(read("."), EndsWith("not a regular file"));
  EXPECT_THAT(read("NUL"), EndsWith("not a regular file"));
}

TEST(Paths, TextIsUtf8OrElseInTheCodePage) {
  const fs::path name = L"caf\u00e9 \U0001f600";
  EXPECT_EQ(name.string(), "caf\xc3\xa9 \xf0\x9f\x98\x80");
  EXPECT_TRUE(to_path(name.string()) == name);
  ASSERT_EQ(GetACP(), 1252U);
  EXPECT_TRUE(to_path("caf\xe9") == L"caf\u00e9");
}

// Wine has no limit of 260 characters, so the form that lifts it is checked too.
TEST(Paths, LongOnesGetThePrefixThatWindowsNeeds) {
  EXPECT_EQ(windows::unlimited_path("C:/a/b/../c"), LR"(\\?\C:\a\c)");
  EXPECT_EQ(windows::unlimited_path(R"(\\server\share/a)"), LR"(\\?\UNC\server\share\a)");
  EXPECT_EQ(windows::unlimited_path(R"(\\?\C:\a)"), LR"(\\?\C:\a)");

  const fs::path folder(std::string(200, 'f'));
  const fs::path file = folder / std::string(200, 'n');
  fs::create_directory(folder);
  EXPECT_TRUE(is_absent(file));
  write(file, "far down");
  EXPECT_FALSE(is_absent(file));
  EXPECT_EQ(read(file), "far down");
  EXPECT_EQ(real_path(folder / ".." / file)->string(), (*real_path(".") / file).string());
}

TEST(Settings, AreReadFromTheProcessAndSplitAtSemicolons) {
  EXPECT_FALSE(setting("HFB_LIST"));
  SetEnvironmentVariableW(L"HFB_LIST", L"C:\\\u03b1;;\"D:\\a;b\"");
  EXPECT_THAT(path_list_setting("HFB_LIST"), ElementsAre(L"C:\\\u03b1", L"D:\\a;b"));
  SetEnvironmentVariableW(L"HFB_LIST", std::wstring(5000, L'x').c_str());
  EXPECT_EQ(setting("HFB_LIST"), std::string(5000, 'x'));
}

TEST(AddressSpace, ReadableRangeSpansAdjoiningRegionsAndStopsAtAnUnreadableOne) {
  constexpr std::size_t kPage = 4096;
  auto* pages = static_cast<std::byte*>(VirtualAlloc(nullptr, 4 * kPage, MEM_RESERVE, PAGE_NOACCESS));
  VirtualAlloc(pages, kPage, MEM_COMMIT, PAGE_READONLY);
  VirtualAlloc(pages + kPage, kPage, MEM_COMMIT, PAGE_READWRITE);
  VirtualAlloc(pages + 2 * kPage, kPage, MEM_COMMIT, PAGE_READWRITE | PAGE_GUARD);
  EXPECT_EQ(readable_from(pages + 10).size(), 2 * kPage - 10);
  EXPECT_TRUE(readable_from(pages + 3 * kPage).empty());
  EXPECT_TRUE(readable_from(nullptr).empty());
  EXPECT_FALSE(owning_module(pages));
  EXPECT_FALSE(file_behind(pages));
}

TEST(AddressSpace, ProgramsOwnDataIsNamedAfterIt) {
  static const char kData[] = "in this program";
  EXPECT_EQ(owning_module(kData).value_or("").filename(), "unit_tests.exe");
  EXPECT_EQ(file_behind(kData).value_or("").filename(), "unit_tests.exe");
  EXPECT_GE(readable_from(kData).size(), sizeof kData);
}

TEST(FileLock, ExcludesOthersOfTheSameNameUntilItGoes) {
  constexpr std::chrono::seconds kAtOnce{0};
  std::optional<FileLock> first(std::in_place, "lock", 7, kAtOnce);
  EXPECT_TRUE(first->is_held());
  EXPECT_FALSE(FileLock("lock", 7, kAtOnce).is_held());
  EXPECT_TRUE(FileLock("lock", 8, kAtOnce).is_held());
  first.reset();
  EXPECT_TRUE(FileLock("lock", 7, kAtOnce).is_held());
}

TEST(DiskCache, FindsWhatWasStoredAndEvictsWhatIsOld) {
  const Result<DiskCache> cache = DiskCache::open_folder(L"cache \u03b2/part", 1000);
  ASSERT_TRUE(cache) << cache.error().message;
  const auto key = [](std::string_view name) { return DiskCache::key_of({as_bytes(name)}); };
  cache->store(key("old"), as_bytes(std::string(600, 'o')));
  cache->store(key("new"), as_bytes(std::string(600, 'n')));
  EXPECT_FALSE(cache->find(key("old")));
  EXPECT_EQ(as_text(cache->find(key("new"))->content), std::string(600, 'n'));
}

TEST(DiskCache, FolderThatOthersCanWriteToIsRefused) {
  PSECURITY_DESCRIPTOR everybody = nullptr;
  ConvertStringSecurityDescriptorToSecurityDescriptorW(L"D:(A;OICI;FA;;;WD)", SDDL_REVISION_1, &everybody, nullptr);
  ASSERT_TRUE(make_private_folder("public"));
  ASSERT_TRUE(SetFileSecurityW(L"public", DACL_SECURITY_INFORMATION, everybody));
  const Status made = make_private_folder("public");
  ASSERT_FALSE(made);
  EXPECT_THAT(made.error().message, HasSubstr("only this user can write to"));
}

}  // namespace
}  // namespace hfb::test
