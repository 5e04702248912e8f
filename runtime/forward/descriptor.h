// OpenMP's and SYCL's descriptors as they lie in this process.
#pragma once

#include <optional>
#include <vector>

#include "runtime/format/image.h"

namespace hfb::forward {

// It borrows the program's records, and trusts their pointers as the vendor's runtime does.
struct Descriptor {
  struct Image {
    Bytes record;
    std::size_t range_offset;  // of the start and the end, in the record
    Bytes code;
    const char* target;  // null unless the record names it
  };

  OffloadKind kind;
  Bytes record;
  std::vector<Image> images;

  // Absent if a record has a version that we do not know. No byte of an image is read.
  static std::optional<Descriptor> read(OffloadKind kind, const void* address);

  // The descriptor followed by its image records, with their count and each one's `code` as they now are here. It
  // points into itself, so it can be moved but not copied.
  std::vector<std::byte> write() const;
};

}  // namespace hfb::forward
