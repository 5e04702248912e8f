// The memory that a copy or a fill covers, in one to three dimensions.
#pragma once

#include "runtime/base/bytes.h"

namespace hfb {

// `depth` slices of `height` rows of `width` bytes.
struct Shape {
  std::size_t width;
  std::size_t height = 1;
  std::size_t depth = 1;

  bool is_empty() const { return width == 0 || height == 0 || depth == 0; }
  bool is_line() const { return height == 1 && depth == 1; }
  std::size_t size() const { return width * height * depth; }
};

// A part of a shape, which starts at byte `x` of row `y` of slice `z`.
struct Piece {
  std::size_t x = 0, y = 0, z = 0;
  Shape shape;
};

class Device;

// What the caller has found out about some memory just now, so that a backend need not ask its driver again.
struct Whereabouts {
  enum class Kind { not_asked, allocated_on_device, allocated_pinned, unknown_to_driver };

  Kind kind = Kind::not_asked;
  Device* device = nullptr;  // that allocated it

  bool operator==(const Whereabouts&) const = default;
};

// Where the rows of a shape lie. The shapes that its methods take are not empty.
struct Rows {
  Rows(const void* start, std::size_t row_pitch = 0, std::size_t slice_pitch = 0)
      : start(static_cast<std::byte*>(const_cast<void*>(start))), row_pitch(row_pitch), slice_pitch(slice_pitch) {}

  // With no gaps.
  static Rows packed(const void* start, Shape shape) { return {start, shape.width, shape.width * shape.height}; }

  bool operator==(const Rows&) const = default;

  Rows at(const Piece& piece) const {
    return {start + piece.z * slice_pitch + piece.y * row_pitch + piece.x, row_pitch, slice_pitch};
  }

  // From the first byte to the last, gaps included.
  MutableBytes extent(Shape shape) const {
    return {start, (shape.depth - 1) * slice_pitch + (shape.height - 1) * row_pitch + shape.width};
  }

  // The most of `shape` whose extent has at most `limit` bytes: whole slices, or else whole rows, or part of one.
  Shape within(Shape shape, std::size_t limit) const;

  std::byte* start;
  std::size_t row_pitch;
  std::size_t slice_pitch;
  Whereabouts whereabouts;
};

// Restates a transfer in as few dimensions as it can have. Rows with no gaps between them become one.
void merge_rows(Rows& to, Rows& from, Shape& shape);

// On the host. Two lines may overlap.
void copy_rows(const Rows& to, const Rows& from, Shape shape);

// Gives `take` a whole shape in pieces, and stops at its first failure. Before each, `trim` is offered the largest
// piece that can start there, and returns as much of its shape as Rows::within would for some limit.
Status for_each_piece(Shape whole, const auto& trim, const auto& take) {
  for (Piece piece; piece.z < whole.depth;) {
    piece.shape = {whole.width - piece.x, piece.x ? 1 : whole.height - piece.y,
                   piece.x || piece.y ? 1 : whole.depth - piece.z};
    piece.shape = trim(piece);
    HFB_CHECK(take(piece));
    piece.x += piece.shape.width;
    if (piece.x < whole.width) continue;
    piece.x = 0;
    piece.y += piece.shape.height;
    if (piece.y < whole.height) continue;
    piece.y = 0;
    piece.z += piece.shape.depth;
  }
  return {};
}

// The same with pieces that fit a buffer of `limit` bytes once they are packed.
Status for_each_packed_piece(Shape whole, std::size_t limit, const auto& take) {
  const auto trim = [limit](const Piece& rest) { return Rows::packed(nullptr, rest.shape).within(rest.shape, limit); };
  return for_each_piece(whole, trim, take);
}

Status for_each_row(Shape whole, const auto& take) { return for_each_packed_piece(whole, whole.width, take); }

}  // namespace hfb
