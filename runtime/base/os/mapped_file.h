// Files, mapped shared and read-only.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "runtime/base/bytes.h"

namespace hfb {

struct FileRange {
  std::uint64_t offset;
  std::uint64_t size;
};

// Holds no descriptor. The bytes are valid until it is destroyed.
class MappedFile {
 public:
  // The whole file, or a range that must lie within it.
  static Result<std::shared_ptr<const MappedFile>> open(const std::filesystem::path& path,
                                                        std::optional<FileRange> range = std::nullopt);

  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  Bytes bytes() const { return bytes_; }

 private:
  MappedFile() = default;

  Bytes view_;  // it starts at a boundary that the system allows, and ends with `bytes_`
  Bytes bytes_;
};

}  // namespace hfb
