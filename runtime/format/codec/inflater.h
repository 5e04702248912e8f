// Decompression as a stream: only what is asked for is produced, and nothing is kept.
#pragma once

#include <memory>
#include <optional>

#include "runtime/format/codec/bundle_hash.h"
#include "runtime/format/codec/byte_stream.h"

namespace hfb {

enum class Compression { none, zlib, zstd };

// What a container states about all of its compressed data.
struct Seal {
  std::uint64_t inflated_size = 0;
  BundleHash hash{};  // zeros if it has none

  bool operator==(const Seal&) const = default;
};

// Refuses data whose stated size is beyond the limit of docs/reference/untrusted-input.md, before any time is spent on
// it.
Status check_inflated_size(std::uint64_t size);

class Inflater : public ByteStream {
 public:
  // It borrows `packed`, which may go on past the end of the compressed data.
  static Result<std::unique_ptr<Inflater>> open(Compression method, Bytes packed, std::optional<Seal> seal = {});

  Status read(MutableBytes out, std::string_view what) final;
  Status skip(std::uint64_t count, std::string_view what);

  // Runs to the end of the data, and checks it against the seal and against any checksum of the method's own. Until it
  // has succeeded, nothing vouches for what was read.
  Status finish();

  // How much of `packed` is left. After finish(), that is what follows the compressed data.
  virtual std::size_t unread() const = 0;

 private:
  Result<std::size_t> advance(MutableBytes out);

  // Fills as much of `out` as it can. Less than all of it means that the data has ended.
  virtual Result<std::size_t> produce(MutableBytes out) = 0;

  std::optional<Seal> seal_;
  std::optional<BundleHasher> hasher_;
  std::uint64_t position_ = 0;
};

}  // namespace hfb
