#include "runtime/device/rows.h"

#include <cstring>
#include <tuple>

namespace hfb {

Shape Rows::within(Shape shape, std::size_t limit) const {
  if (extent(shape).size() <= limit) return shape;
  const std::size_t slice = extent({shape.width, shape.height}).size();
  if (slice <= limit) return {shape.width, shape.height, (limit - slice) / slice_pitch + 1};
  if (shape.width <= limit) return {shape.width, (limit - shape.width) / row_pitch + 1};
  return {limit};
}

void merge_rows(Rows& to, Rows& from, Shape& shape) {
  const auto slices_become_rows = [&] {
    shape = {shape.width, shape.depth};
    for (Rows* rows : {&to, &from}) rows->row_pitch = std::exchange(rows->slice_pitch, 0);
  };
  const auto slices_adjoin = [&](const Rows& rows) { return rows.slice_pitch == rows.row_pitch * shape.height; };
  if (shape.height == 1) slices_become_rows();
  if (slices_adjoin(to) && slices_adjoin(from)) shape = {shape.width, shape.height * shape.depth};
  if (to.row_pitch == shape.width && from.row_pitch == shape.width) {
    shape.width *= shape.height;
    slices_become_rows();
  }
}

void copy_rows(const Rows& to, const Rows& from, Shape shape) {
  std::ignore = for_each_row(shape, [&](const Piece& row) {
    std::memmove(to.at(row).start, from.at(row).start, shape.width);
    return Status();
  });
}

}  // namespace hfb
