#include "runtime/format/image_reader.h"

#include "runtime/format/pack.h"

namespace hfb {

Result<Bytes> ImageReader::read(const DeviceImage& image) {
  if (image.absence) return *image.absence;
  Result<Bytes> code = read_unchecked(image);
  if (code && image.outlined && hash_of(*code) != image.outlined->hash) code = hash_mismatch();
  if (code || !image.side_file) return code;
  return fail(code.error().code, printable(image.side_file->path), ": ", code.error().message);
}

Result<Bytes> ImageReader::read_unchecked(const DeviceImage& image) {
  if (!image.is_compressed()) return image.stored;
  if (const Status inflated = inflate(image); !inflated) {
    stream_.reset();
    return inflated.error();
  }
  return Bytes(buffer_);
}

Status ImageReader::inflate(const DeviceImage& image) {
  const Image& entry = image.entry;
  HFB_CHECK(check_inflated_size(entry.size));
  if (!stream_ || source_ != image.stored.data() || position_ > entry.offset) {
    HFB_TRY(stream_, Inflater::open(image.compression, image.stored));
    source_ = image.stored.data();
    position_ = 0;
  }
  HFB_CHECK(stream_->skip(entry.offset - position_, "the start of the image"));

  // The buffer grows as the data arrives, so a size that the file only claims costs no memory.
  constexpr std::uint64_t kStep = std::uint64_t{4} << 20;
  buffer_.clear();
  while (buffer_.size() < entry.size) {
    const std::size_t filled = buffer_.size();
    buffer_.resize(filled + std::min(kStep, entry.size - filled));
    HFB_CHECK(stream_->read(std::span(buffer_).subspan(filled), "the end of the image"));
  }
  position_ = entry.offset + entry.size;

  // zlib vouches for its data only at the very end.
  if (image.compression == Compression::zlib) return std::exchange(stream_, nullptr)->finish();
  return {};
}

}  // namespace hfb
