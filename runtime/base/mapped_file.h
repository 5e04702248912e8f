// Files, mapped shared and read-only.
#pragma once

#include <filesystem>
#include <memory>

#include "runtime/base/bytes.h"

namespace hfb {

// Holds no descriptor. The bytes are valid until it is destroyed.
class MappedFile {
 public:
  static Result<std::shared_ptr<const MappedFile>> open(const std::filesystem::path& path);

  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  Bytes bytes() const { return bytes_; }

 private:
  MappedFile() = default;

  Bytes bytes_;
};

}  // namespace hfb
