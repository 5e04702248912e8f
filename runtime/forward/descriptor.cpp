#include "runtime/forward/descriptor.h"

#include <array>

#include "runtime/format/bundle/bundle.h"
#include "runtime/format/bundle/descriptor_layout.h"

namespace hfb::forward {
namespace {

template <class T>
T field(const std::byte* record, std::size_t offset) {
  T value;
  std::memcpy(&value, record + offset, sizeof value);
  return value;
}

template <class T>
void set_field(std::byte* record, std::size_t offset, T value) {
  std::memcpy(record + offset, &value, sizeof value);
}

}  // namespace

std::optional<Descriptor> Descriptor::read(OffloadKind kind, const void* address) {
  const auto* start = static_cast<const std::byte*>(address);
  const bool is_sycl = kind == OffloadKind::sycl;
  if (!start || (is_sycl && field<std::uint16_t>(start, 0) != layout::kSyclVersion)) return std::nullopt;
  const std::int32_t count =
      is_sycl ? field<std::uint16_t>(start, layout::kSyclCountField) : field<std::int32_t>(start, 0);
  // OpenMP's has no version. A count that no compiler would write is the only sign of another layout.
  if (!is_sycl && static_cast<std::uint32_t>(count) > kMaxBundleEntries) return std::nullopt;

  Descriptor descriptor{kind, {start, layout::kDescriptorSize}};
  const auto* image = field<const std::byte*>(start, layout::kImagesField);
  for (std::int32_t index = 0; index < count; ++index) {
    if (!image) return std::nullopt;
    const auto shape = is_sycl ? field<layout::SyclImageStart>(image, 0).layout() : layout::kOpenMpImage;
    if (!shape) return std::nullopt;
    const auto [first, last] = field<std::array<const std::byte*, 2>>(image, shape->range_field);
    descriptor.images.push_back({{image, shape->size},
                                 shape->range_field,
                                 first && first < last ? Bytes(first, last) : Bytes(),
                                 is_sycl ? field<const char*>(image, layout::kSyclTargetField) : nullptr});
    image += shape->size;
  }
  return descriptor;
}

std::vector<std::byte> Descriptor::write() const {
  std::vector<std::byte> out(record.begin(), record.end());
  for (const Image& image : images) {
    const std::size_t start = out.size();
    append(out, image.record);
    set_field(&out[start], image.range_offset, std::array{image.code.data(), image.code.data() + image.code.size()});
  }
  if (kind == OffloadKind::sycl) {
    set_field(out.data(), layout::kSyclCountField, static_cast<std::uint16_t>(images.size()));
  } else {
    set_field(out.data(), 0, static_cast<std::int32_t>(images.size()));
  }
  set_field(out.data(), layout::kImagesField, out.data() + record.size());
  return out;
}

}  // namespace hfb::forward
