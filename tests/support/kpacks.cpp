#include "tests/support/kpacks.h"

#include <zstd.h>

#include <ranges>

#include "runtime/base/bytes.h"

namespace hfb::test {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

// MessagePack, for strings of up to 255 bytes, collections of up to 15 items and 16-bit numbers.
std::string text(const std::string& value) { return concat('\xd9', static_cast<char>(value.size()), value); }
std::string number(std::size_t value) { return {'\xcd', static_cast<char>(value >> 8), static_cast<char>(value)}; }
std::string array(const std::vector<std::string>& items) {
  return static_cast<char>(0x90 | items.size()) + join(items, "");
}
std::string map(const Pairs& entries) {
  std::string packed(1, static_cast<char>(0x80 | entries.size()));
  for (const auto& [key, value] : entries) packed += text(key) + value;
  return packed;
}

std::string u32(std::size_t value) { return std::string(as_text(bytes_of(static_cast<std::uint32_t>(value)))); }

}  // namespace

std::string zstd_frame(const std::string& content) {
  std::string frame(ZSTD_compressBound(content.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), content.data(), content.size(), 1));
  return frame;
}

std::string make_kpack(const std::vector<KpackEntry>& entries, bool compressed) {
  constexpr std::size_t kHeaderSize = 64;
  std::string data = compressed ? u32(entries.size()) : "";
  std::vector<std::string> blobs;
  for (const KpackEntry& entry : std::views::reverse(entries)) {
    blobs.push_back(map({{"offset", number(kHeaderSize + data.size())}, {"size", number(entry.image.size())}}));
    const std::string frame = zstd_frame(entry.image);
    data += compressed ? u32(frame.size()) + frame : entry.image;
  }
  Pairs modules;
  Pairs targets;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const KpackEntry& entry = entries[index];
    const std::size_t ordinal = entries.size() - 1 - index;
    targets.emplace_back(
        entry.target,
        map({{"type", text("hsaco")}, {"ordinal", number(ordinal)}, {"original_size", number(entry.image.size())}}));
    if (ordinal == 0 || entries[index + 1].module != entry.module) {
      modules.emplace_back(entry.module, map(std::exchange(targets, {})));
    }
  }
  std::string header = "KPAK" + u32(1) + u32(kHeaderSize + data.size());
  header.resize(kHeaderSize);
  return header + data +
         map({{"toc", map(modules)},
              {"compression_scheme", text(compressed ? "zstd-per-kernel" : "none")},
              compressed ? std::pair("zstd_offset", number(kHeaderSize)) : std::pair("blobs", array(blobs))});
}

std::string make_kpack_reference(const std::string& name, const std::vector<std::string>& search_paths) {
  std::vector<std::string> paths;
  paths.reserve(search_paths.size());
  for (const std::string& path : search_paths) paths.push_back(text(path));
  return map({{"kernel_name", text(name)}, {"kpack_search_paths", array(paths)}});
}

}  // namespace hfb::test
