// `list --sizes`: what the bytes of device code are spent on.
#pragma once

#include <map>

#include "tools/support/opened_file.h"

namespace hfb::tool {

// An image that is no AMD code object counts as code.
struct ImageSizes {
  std::uint64_t code = 0;
  std::uint64_t data = 0;
  std::uint64_t debug = 0;
  std::uint64_t metadata = 0;  // the notes that describe the kernels
  std::uint64_t tables = 0;    // symbols, names, relocations, headers and padding

  std::uint64_t total() const { return code + data + debug + metadata + tables; }
  ImageSizes& operator+=(const ImageSizes& other);
};

struct KernelSize {
  std::string symbol;
  std::uint64_t code = 0;  // in all its images
  std::uint64_t images = 0;
};

class SizeCensus {
 public:
  Result<ImageSizes> add(const Image& image, Bytes code);

  // Reads every image that is there. It prints an error for each that is damaged, and returns whether none was.
  bool add(const OpenedFile& file);

  // The largest few, largest first.
  std::vector<KernelSize> largest_kernels() const;

  void print() const;

 private:
  std::map<std::string, ImageSizes> by_target_;
  std::map<std::string, KernelSize, std::less<>> kernels_;
};

}  // namespace hfb::tool
