// A pack: a file of outlined images, each found by the hash of its content. docs/reference/pack-format.md is the
// specification.
//
//   header, the images, their IDs, the index sorted by hash, trailer
#pragma once

#include <array>
#include <optional>

#include "runtime/format/image.h"

namespace hfb {

inline constexpr std::string_view kPackExtension = ".hfbpack";
inline constexpr std::string_view kPackMagic{"HFBPACK\0", 8};

// The u64 after the magic. The second adds PackRow::kInBundle.
enum class PackVersion : std::uint64_t { of_images = 1, with_bundles = 2 };

struct PackRow {
  static constexpr std::uint32_t kPlain = 0;
  static constexpr std::uint32_t kZstd = 1;
  static constexpr std::uint32_t kInBundle = 2;  // what is stored is a compressed bundle, which has it under its ID

  ContentHash hash;  // of the image, not of its compressed form
  std::uint64_t offset;
  std::uint64_t stored_size;
  std::uint64_t size;
  std::uint64_t id_offset;
  std::uint32_t id_length;
  std::uint32_t method;
};

// It comes last so that a pack is written in one pass, and one that was cut short has none.
struct PackTrailer {
  static constexpr std::array<char, 8> kMagic = {'H', 'F', 'B', 'I', 'N', 'D', 'E', 'X'};

  std::uint64_t index_offset;
  std::uint64_t count;
  std::array<char, 8> magic;
};

static_assert(sizeof(PackRow) == 56 && sizeof(PackTrailer) == 24);

// For an image whose bytes are not those that its hash names.
Error hash_mismatch();

// It borrows the bytes, and reads no image.
class Pack {
 public:
  static Result<Pack> open(Bytes file);

  std::uint64_t count() const { return index_.size() / sizeof(PackRow); }
  Result<Image> image(std::uint64_t index) const;

  // Absent if the pack does not hold that image.
  Result<std::optional<Image>> find(const ContentHash& hash) const;

 private:
  Pack(Bytes file, Bytes index) : file_(file), index_(index) {}

  PackRow row(std::uint64_t index) const;

  Bytes file_;
  Bytes index_;
};

}  // namespace hfb
