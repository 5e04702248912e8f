// Bytes read front to back, so that one parser serves plain and compressed data.
#pragma once

#include <algorithm>

#include "runtime/base/bytes.h"

namespace hfb {

class ByteStream {
 public:
  virtual ~ByteStream() = default;

  // Fills all of `out`, or fails. `what` names the field in the error.
  virtual Status read(MutableBytes out, std::string_view what) = 0;

  template <class T>
  Result<T> read_value(std::string_view what) {
    T value{};
    HFB_CHECK(read(writable_bytes_of(value), what));
    return value;
  }
};

// It borrows the bytes.
class MemoryStream final : public ByteStream {
 public:
  explicit MemoryStream(Bytes bytes) : bytes_(bytes) {}

  std::uint64_t position() const { return position_; }

  Status read(MutableBytes out, std::string_view what) override {
    HFB_TRY(const Bytes field, slice(bytes_, position_, out.size(), what));
    std::ranges::copy(field, out.begin());
    position_ += out.size();
    return {};
  }

 private:
  Bytes bytes_;
  std::uint64_t position_ = 0;
};

}  // namespace hfb
