#include "runtime/format/image_reader.h"

#include "runtime/format/pack/pack.h"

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
  HFB_CHECK(check_inflated_size(image.entry.size));
  HFB_CHECK(inflate(image.as_stored()));
  return Bytes(buffer_);
}

// The buffer grows as the data arrives, so a size that the file only claims costs no memory.
Status ImageReader::inflate(const StoredImage& image) {
  buffer_.clear();
  const auto keep = [this](Bytes piece) {
    append(buffer_, piece);
    return Status();
  };
  std::unique_ptr<Inflater> stream = std::move(stream_);  // it is of no use after a failure
  // Images that are each a frame of their own may still name the same one.
  if (source_ != image.stored.data() || seal_ != image.seal) {
    verdict_ = image.stream(keep);
    source_ = image.stored.data();
    seal_ = image.seal;
    return verdict_;
  }
  HFB_CHECK(verdict_);

  if (!stream || position_ > image.offset) {
    HFB_TRY(stream, Inflater::open(image.compression, image.stored));
    position_ = 0;
  }
  HFB_CHECK(image.stream_from(*stream, position_, keep));
  position_ = image.offset + image.size;
  stream_ = std::move(stream);
  return {};
}

}  // namespace hfb
