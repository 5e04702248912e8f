#include "runtime/format/spirv/grammar.h"

#include <algorithm>
#include <span>
#include <vector>

namespace hfb::spirv {
namespace {

struct Row {
  std::uint32_t opcode;
  const char* shape;
};

constexpr Row kCore[] = {
#include "spirv_core_shapes.inc"
};

constexpr Row kOpenCl[] = {
#include "spirv_opencl_shapes.inc"
};

class Table {
 public:
  explicit Table(std::span<const Row> rows) : shapes_(std::ranges::max(rows, {}, &Row::opcode).opcode + 1) {
    for (const Row& row : rows) shapes_[row.opcode] = row.shape;
  }

  std::optional<std::string_view> find(std::uint32_t opcode) const {
    if (opcode >= shapes_.size() || !shapes_[opcode]) return std::nullopt;
    return shapes_[opcode];
  }

 private:
  std::vector<const char*> shapes_;
};

}  // namespace

// The tables are never destroyed, since a static destructor may still load a module.
std::optional<std::string_view> core_shape(std::uint32_t opcode) {
  static const Table& table = *new Table(kCore);
  return table.find(opcode);
}

std::optional<std::string_view> opencl_shape(std::uint32_t number) {
  static const Table& table = *new Table(kOpenCl);
  return table.find(number);
}

}  // namespace hfb::spirv
