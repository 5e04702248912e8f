#include "backends/hsa/device_printf.h"

#include <gmock/gmock.h>

#include <bit>
#include <cstring>

namespace hfb::hsa {
namespace {

void append(std::vector<std::uint64_t>& words, const char* text) {
  const std::size_t start = words.size();
  words.resize(start + std::strlen(text) / 8 + 1);
  std::memcpy(&words[start], text, std::strlen(text));
}
void append(std::vector<std::uint64_t>& words, double value) { words.push_back(std::bit_cast<std::uint64_t>(value)); }
void append(std::vector<std::uint64_t>& words, int value) { words.push_back(static_cast<std::uint32_t>(value)); }
void append(std::vector<std::uint64_t>& words, long value) { words.push_back(static_cast<std::uint64_t>(value)); }

std::string format(auto... arguments) {
  std::vector<std::uint64_t> words;
  (append(words, arguments), ...);
  return format_device_printf(words);
}

TEST(DevicePrintf, FormatsAsTheCLibraryDoes) {
  EXPECT_EQ(format("%d %u %ld %hhx %zu", -1, -1, -1L << 40, 0x1ff, 7L), "-1 4294967295 -1099511627776 ff 7");
  EXPECT_EQ(format("%+08.2f|%g|%c|%%", 3.14159, 1e-7, 65), "+0003.14|1e-07|A|%");
  EXPECT_EQ(format("%*d|%-*.*s|%.*d", -4, 7, 5, 2, "abcdef", -1, 3), "7   |ab   |3");
}

TEST(DevicePrintf, StringThatFillsItsWordsIsFollowedByTheNextArgument) {
  EXPECT_EQ(format("%s%s%d", "12345678", "", 9), "123456789");
}

TEST(DevicePrintf, BadFormatStopsTheOutputAndWritesNowhere) {
  EXPECT_EQ(format("a%nb", 0x1234L), "ab");
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(format("a%d%d", 1), "a1");
  EXPECT_THAT(::testing::internal::GetCapturedStderr(), ::testing::HasSubstr("printf(\"a%d%d\") was cut short"));
  EXPECT_EQ(format("a%1$sb", 1), "a");
  EXPECT_EQ(format("a%"), "a");
  EXPECT_EQ(format("a%*db", 2000000000, 1), "a");
  EXPECT_EQ(format("a%.99999999fb", 1.0), "a");
  EXPECT_EQ(format_device_printf({}), "");
}

}  // namespace
}  // namespace hfb::hsa
