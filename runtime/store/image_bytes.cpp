#include "runtime/store/image_bytes.h"

#include <new>

#include "runtime/base/counters.h"

namespace hfb {
namespace {

// Drivers read an image's headers as structs, whose widest field has 8 bytes. None of them needs a whole page.
constexpr std::size_t kReaderAlignment = 8;

Result<ImageBytes> copy_out(const Container& container, const Image& image) {
  static constexpr std::align_val_t kAlignment{kImageAlignment};
  std::byte* buffer = nullptr;
  // Rounding a size this large up to the alignment would wrap around.
  if (image.size <= PTRDIFF_MAX) buffer = static_cast<std::byte*>(operator new(image.size, kAlignment, std::nothrow));
  if (!buffer) return fail(Errc::out_of_memory, "no memory for an image of ", image.size, " bytes");
  std::shared_ptr<std::byte> copy(buffer, [](std::byte* bytes) { operator delete(bytes, kAlignment); });
  HFB_CHECK(container.extract(image, {buffer, image.size}));
  counters().bytes_copied += image.size;
  return ImageBytes{{buffer, image.size}, std::move(copy)};
}

}  // namespace

Result<ImageBytes> fetch_image(const Container& container, const Image& image, Residence residence) {
  if (residence != Residence::transient && container.compression() == Compression::none) {
    if (const Bytes bytes = container.in_place(image); is_aligned(bytes.data(), kReaderAlignment)) {
      counters().bytes_mapped += bytes.size();
      return ImageBytes{bytes};
    }
  }
  return copy_out(container, image);
}

}  // namespace hfb
