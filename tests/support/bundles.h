// Bundles written byte by byte from their layouts, independently of the product's own writer.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hfb::test {

struct BundleEntry {
  std::string id;
  std::string image;
};

enum class Method : std::uint16_t { zlib = 0, zstd = 1 };

std::string make_bundle(const std::vector<BundleEntry>& entries, std::size_t alignment = 4096);

// The hash field is left at zero.
std::string compress_bundle(const std::string& bundle, int version, Method method);

}  // namespace hfb::test
