#include "runtime/forward/descriptor.h"

#include <array>

namespace hfb::forward {
namespace {

constexpr std::size_t kDescriptorSize = 32;
constexpr std::size_t kImagesOffset = 8;

constexpr std::size_t kOpenMpImageSize = 32;

constexpr std::uint16_t kSyclVersion = 1;
constexpr std::size_t kSyclCountOffset = 2;
constexpr std::size_t kSyclKindOffset = 2;
constexpr std::uint8_t kSyclKind = 4;
constexpr std::size_t kSyclTargetOffset = 8;

struct ImageLayout {
  std::size_t size;
  std::size_t range_offset;
};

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

std::optional<ImageLayout> sycl_layout(const std::byte* image) {
  if (field<std::uint8_t>(image, kSyclKindOffset) != kSyclKind) return std::nullopt;
  switch (field<std::uint16_t>(image, 0)) {
    case 1:
    case 2: return ImageLayout{96, 48};
    case 3: return ImageLayout{80, 32};
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<Descriptor> Descriptor::read(OffloadKind kind, const void* address) {
  const auto* start = static_cast<const std::byte*>(address);
  const bool is_sycl = kind == OffloadKind::sycl;
  if (!start || (is_sycl && field<std::uint16_t>(start, 0) != kSyclVersion)) return std::nullopt;
  const std::int32_t count = is_sycl ? field<std::uint16_t>(start, kSyclCountOffset) : field<std::int32_t>(start, 0);
  // OpenMP's has no version. A count that no compiler would write is the only sign of another layout.
  if (!is_sycl && static_cast<std::uint32_t>(count) > kMaxBundleEntries) return std::nullopt;

  Descriptor descriptor{kind, {start, kDescriptorSize}};
  const auto* image = field<const std::byte*>(start, kImagesOffset);
  for (std::int32_t index = 0; index < count; ++index) {
    if (!image) return std::nullopt;
    const std::optional<ImageLayout> layout = is_sycl ? sycl_layout(image) : ImageLayout{kOpenMpImageSize, 0};
    if (!layout) return std::nullopt;
    const auto [first, last] = field<std::array<const std::byte*, 2>>(image, layout->range_offset);
    descriptor.images.push_back({{image, layout->size},
                                 layout->range_offset,
                                 first && first < last ? Bytes(first, last) : Bytes(),
                                 is_sycl ? field<const char*>(image, kSyclTargetOffset) : nullptr});
    image += layout->size;
  }
  return descriptor;
}

std::vector<std::byte> Descriptor::write() const {
  std::vector<std::byte> out(record.begin(), record.end());
  for (const Image& image : images) {
    const std::size_t start = out.size();
    out.insert(out.end(), image.record.begin(), image.record.end());
    set_field(&out[start], image.range_offset, std::array{image.code.data(), image.code.data() + image.code.size()});
  }
  if (kind == OffloadKind::sycl) {
    set_field(out.data(), kSyclCountOffset, static_cast<std::uint16_t>(images.size()));
  } else {
    set_field(out.data(), 0, static_cast<std::int32_t>(images.size()));
  }
  set_field(out.data(), kImagesOffset, out.data() + record.size());
  return out;
}

}  // namespace hfb::forward
