#include "runtime/store/disk_cache.h"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>

#include "tests/support/files.h"

namespace hfb::test {
namespace {

namespace fs = std::filesystem;

DiskCache::Key key(std::string_view name) { return DiskCache::key_of({as_bytes(name)}); }

class DiskCacheTest : public testing::Test {
 protected:
  std::string find(std::string_view name) const {
    const auto entry = cache_.find(key(name));
    return entry ? std::string(as_text(entry->content)) : "absent";
  }
  void store(std::string_view name, std::string_view content) const { cache_.store(key(name), as_bytes(content)); }
  Path only_file() const { return fs::directory_iterator(folder_)->path(); }

  TempDir root_;
  Path folder_ = root_ / "cache";
  DiskCache cache_ = *DiskCache::open_folder(folder_, 1000);
};

TEST_F(DiskCacheTest, FindsWhatWasStoredUnderTheSameKey) {
  store("a", "first");
  EXPECT_EQ(find("a"), "first");
  EXPECT_EQ(find("b"), "absent");
  EXPECT_NE(DiskCache::key_of({as_bytes("ab"), as_bytes("c")}), DiskCache::key_of({as_bytes("a"), as_bytes("bc")}));
}

TEST_F(DiskCacheTest, AnyChangedByteOrTruncationIsNoticed) {
  store("a", "content");
  const std::string whole = read_file(only_file());
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 1;
    write_file(only_file(), changed);
    EXPECT_EQ(find("a"), "absent") << at;
    write_file(only_file(), whole.substr(0, at));
    EXPECT_EQ(find("a"), "absent") << at;
  }
  store("a", "content");
  EXPECT_EQ(find("a"), "content");
}

TEST_F(DiskCacheTest, EntryUsedLongestAgoMakesRoom) {
  const std::string content(400, 'x');
  store("old", content);
  store("used", content);
  for (const auto& file : fs::directory_iterator(folder_)) {
    fs::last_write_time(file, file.last_write_time() - std::chrono::hours(1));
  }
  write_file(folder_ / "not ours", content);
  ASSERT_EQ(find("used"), content);
  store("new", content);
  store("too large", std::string(1000, 'x'));
  EXPECT_EQ(find("old"), "absent");
  EXPECT_EQ(find("used"), content);
  EXPECT_EQ(find("new"), content);
  EXPECT_EQ(find("too large"), "absent");
  EXPECT_TRUE(exists(folder_ / "not ours"));
}

TEST_F(DiskCacheTest, FolderIsPrivateAndOneThatIsNotIsRefused) {
  EXPECT_EQ(fs::status(folder_).permissions(), fs::perms::owner_all);
  fs::create_directory_symlink(folder_, root_ / "link");
  EXPECT_FALSE(DiskCache::open_folder(root_ / "link", 1000));
  fs::permissions(folder_, fs::perms::all);
  EXPECT_FALSE(DiskCache::open_folder(folder_, 1000));
}

TEST_F(DiskCacheTest, WritesThatCannotSucceedAreSkipped) {
  rlimit original{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &original), 0);
  const rlimit tight{10, original.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &tight), 0);
  store("a", "content");
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &original), 0);
  EXPECT_TRUE(fs::is_empty(folder_));

  fs::remove(folder_);
  store("a", "content");
  EXPECT_EQ(find("a"), "absent");
}

TEST_F(DiskCacheTest, EnvironmentChoosesTheFolderOrSwitchesItOff) {
  setenv("XDG_CACHE_HOME", (root_ / "xdg").c_str(), 1);
  setenv("HIP_FATBIN_CACHE_DIR", "off", 1);
  EXPECT_FALSE(DiskCache::open("part"));
  setenv("HIP_FATBIN_CACHE_DIR", (root_ / "chosen").c_str(), 1);
  EXPECT_TRUE(DiskCache::open("part") && exists(root_ / "chosen/part"));
  EXPECT_FALSE(exists(root_ / "xdg"));
  unsetenv("HIP_FATBIN_CACHE_DIR");
  EXPECT_TRUE(DiskCache::open("part") && exists(root_ / "xdg/hip-fatbin/part"));
}

TEST_F(DiskCacheTest, RootLeavesAnotherUsersHomeAlone) {
  fs::create_directory(root_ / "home");
  if (geteuid() != 0 || chown((root_ / "home").c_str(), 1000, 1000) != 0) GTEST_SKIP() << "it needs root";
  unsetenv("HIP_FATBIN_CACHE_DIR");
  setenv("XDG_CACHE_HOME", (root_ / "home/.cache").c_str(), 1);
  EXPECT_FALSE(DiskCache::open("part"));
  EXPECT_TRUE(fs::is_empty(root_ / "home"));
}

}  // namespace
}  // namespace hfb::test
