#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "runtime/forward/joined_bytes.h"

namespace hfb::forward {
namespace {

Error cannot_map(std::size_t size) {
  return fail(Errc::out_of_memory, "cannot map ", size, " bytes: ", std::generic_category().message(errno));
}

// With an old size of 0, mremap leaves a shared mapping where it is and makes a second view of it.
bool map_again(Bytes mapping, MutableBytes place) {
  return mremap(const_cast<std::byte*>(mapping.data()), 0, place.size(), MREMAP_MAYMOVE | MREMAP_FIXED, place.data()) !=
         MAP_FAILED;
}

Status copy_to(Bytes piece, MutableBytes place) {
  if (mmap(place.data(), place.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) ==
      MAP_FAILED) {
    return cannot_map(place.size());
  }
  std::copy_n(piece.data(), piece.size(), place.data());
  return mprotect(place.data(), place.size(), PROT_READ) == 0 ? Status() : cannot_map(place.size());
}

}  // namespace

std::size_t JoinedBytes::alignment() { return static_cast<std::size_t>(getpagesize()); }

Result<std::unique_ptr<const JoinedBytes>> JoinedBytes::join(std::vector<ImageBytes> pieces, std::size_t blanks) {
  std::size_t size = blanks * alignment();
  for (const ImageBytes& piece : pieces) size += align_up(piece.bytes.size(), alignment());

  std::unique_ptr<JoinedBytes> joined(new JoinedBytes);
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return cannot_map(size);
  joined->bytes_ = {static_cast<std::byte*>(start), size};

  const bool frees_memory =
      std::ranges::any_of(pieces, [](const ImageBytes& piece) { return piece.owner && !piece.is_file_mapping; });
  MutableBytes rest = joined->bytes_;
  for (ImageBytes& piece : pieces) {
    const MutableBytes place = rest.first(align_up(piece.bytes.size(), alignment()));
    // Valgrind and QEMU refuse a second view, as does a system whose pages are larger than a pack's alignment.
    if (!piece.is_file_mapping || !map_again(piece.bytes, place)) HFB_CHECK(copy_to(piece.bytes, place));
    piece.owner.reset();
    rest = rest.subspan(place.size());
  }
  joined->blanks_ = rest;
  if (frees_memory) malloc_trim(0);  // or the heap would keep the pages of a second copy
  return joined;
}

JoinedBytes::~JoinedBytes() {
  if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
}

// An anonymous page is not resident until its first use.
bool JoinedBytes::was_read(std::size_t blank) const {
  unsigned char state = 0;
  return mincore(&blanks_[blank * alignment()], 1, &state) == 0 && (state & 1) != 0;
}

}  // namespace hfb::forward
