#include "runtime/format/pack/pack_writer.h"

#include <zstd.h>

#include <vector>

namespace hfb {

Status PackWriter::write(Bytes bytes) {
  size_ += bytes.size();
  return sink_(bytes);
}

Status PackWriter::start_at_multiple_of(std::uint64_t alignment) {
  static constexpr std::array<std::byte, kImageAlignment> kZeros{};
  if (size_ == 0) {
    HFB_CHECK(write(as_bytes(kPackMagic)));
    HFB_CHECK(write(bytes_of(version_)));
  }
  return write(Bytes(kZeros).first(align_up(size_, alignment) - size_));
}

Status PackWriter::write_compressed(Bytes image) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), &ZSTD_freeCCtx);
  if (!context) return fail(Errc::out_of_memory, "no memory for the compressor");
  std::vector<std::byte> buffer(ZSTD_CStreamOutSize());
  ZSTD_inBuffer input{image.data(), image.size(), 0};
  for (std::size_t left = 1; left != 0;) {
    ZSTD_outBuffer output{buffer.data(), buffer.size(), 0};
    left = ZSTD_compressStream2(context.get(), &output, &input, ZSTD_e_end);
    if (ZSTD_isError(left)) return fail(Errc::out_of_memory, "zstd failed: ", ZSTD_getErrorName(left));
    HFB_CHECK(write(Bytes(buffer).first(output.pos)));
  }
  return {};
}

Result<ContentHash> PackWriter::add(std::string_view id, Bytes image, bool compress) {
  const ContentHash hash = hash_of(image);
  if (rows_.contains(hash)) return hash;
  HFB_CHECK(start_at_multiple_of(kImageAlignment));
  const std::uint64_t offset = size_;
  HFB_CHECK(compress ? write_compressed(image) : write(image));
  add_row(
      id,
      {.hash = hash, .offset = offset, .size = image.size(), .method = compress ? PackRow::kZstd : PackRow::kPlain});
  return hash;
}

Status PackWriter::add_bundle(Bytes bundle, std::span<const Image> images) {
  const auto is_held = [&](const Image& image) { return rows_.contains(*image.hash); };
  if (std::ranges::all_of(images, is_held)) return {};
  HFB_CHECK(start_at_multiple_of(1));
  const std::uint64_t offset = size_;
  HFB_CHECK(write(bundle));
  for (const Image& image : images) {
    if (is_held(image)) continue;
    add_row(image.id, {.hash = *image.hash, .offset = offset, .size = image.size, .method = PackRow::kInBundle});
  }
  return {};
}

Result<std::uint64_t> PackWriter::compressed_size(Bytes image) {
  PackWriter counter([](Bytes) { return Status(); });
  HFB_CHECK(counter.write_compressed(image));
  return counter.size_;
}

// For what has just been written.
void PackWriter::add_row(std::string_view id, PackRow row) {
  row.stored_size = size_ - row.offset;
  row.id_offset = ids_.size();
  row.id_length = static_cast<std::uint32_t>(id.size());
  rows_[row.hash] = row;
  ids_ += id;
}

Status PackWriter::finish() {
  HFB_CHECK(start_at_multiple_of(1));
  const std::uint64_t ids_offset = size_;
  HFB_CHECK(write(as_bytes(ids_)));
  HFB_CHECK(start_at_multiple_of(alignof(PackRow)));
  std::vector<PackRow> index;
  index.reserve(rows_.size());
  for (const auto& [hash, row] : rows_) index.emplace_back(row).id_offset += ids_offset;
  const PackTrailer trailer{size_, index.size(), PackTrailer::kMagic};
  HFB_CHECK(write(std::as_bytes(std::span(index))));
  return write(bytes_of(trailer));
}

}  // namespace hfb
