// Decompression as a stream: only what is asked for is produced, and nothing is kept.
#pragma once

#include <memory>

#include "runtime/format/byte_stream.h"

namespace hfb {

enum class Compression { none, zlib, zstd };

// Refuses data whose stated size is beyond the limit of docs/limits.md, before any time is spent on it.
Status check_inflated_size(std::uint64_t size);

class Inflater : public ByteStream {
 public:
  // It borrows `packed`, which may go on past the end of the compressed data.
  static Result<std::unique_ptr<Inflater>> open(Compression method, Bytes packed);

  Status read(MutableBytes out, std::string_view what) final;
  Status skip(std::uint64_t count, std::string_view what);

  // Runs to the end of the data, which is where its checksum is, if it has one.
  Status finish();

  // How much of `packed` is left. After finish(), that is what follows the compressed data.
  virtual std::size_t unread() const = 0;

 private:
  // Fills as much of `out` as it can. Less than all of it means that the data has ended.
  virtual Result<std::size_t> produce(MutableBytes out) = 0;
};

}  // namespace hfb
