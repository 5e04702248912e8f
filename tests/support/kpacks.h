// AMD's kpack archives and references, written byte by byte from their layouts.
#pragma once

#include <string>
#include <vector>

namespace hfb::test {

struct KpackEntry {
  std::string module;  // such as "lib/liba.so#0"; those of one module must be neighbours
  std::string target;
  std::string image;
};

// The ordinals run against the order of the index.
std::string make_kpack(const std::vector<KpackEntry>& entries, bool compressed);

std::string make_kpack_reference(const std::string& name, const std::vector<std::string>& search_paths);

std::string zstd_frame(const std::string& content);

}  // namespace hfb::test
