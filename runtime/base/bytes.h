// Views of bytes, and the checked reads through which all outside data passes.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "runtime/base/result.h"

namespace hfb {

static_assert(std::endian::native == std::endian::little, "every format that we read is little-endian");

using Bytes = std::span<const std::byte>;
using MutableBytes = std::span<std::byte>;

// The alignment that compilers give to the images in a bundle.
inline constexpr std::size_t kImageAlignment = 4096;

inline std::string_view as_text(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline Bytes as_bytes(std::string_view text) { return std::as_bytes(std::span(text)); }
inline bool starts_with(Bytes bytes, std::string_view magic) { return as_text(bytes).starts_with(magic); }

template <class T>
Bytes bytes_of(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

template <class T>
MutableBytes writable_bytes_of(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

// Not vector::insert, of which GCC 12 wrongly warns at -O3.
inline void append(std::vector<std::byte>& out, Bytes bytes) {
  out.resize(out.size() + bytes.size());
  std::copy_backward(bytes.begin(), bytes.end(), out.end());
}

inline std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }
inline bool is_aligned(const void* pointer, std::size_t alignment) { return address_of(pointer) % alignment == 0; }
inline const std::byte* end_of(Bytes bytes) { return bytes.data() + bytes.size(); }
inline std::uint64_t offset_in(Bytes whole, Bytes part) { return address_of(part.data()) - address_of(whole.data()); }
inline bool contains(Bytes range, const void* pointer) {
  return address_of(pointer) - address_of(range.data()) < range.size();
}

constexpr std::uint64_t align_up(std::uint64_t value, std::uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

// Whether `size` bytes at `offset` lie within `total`, without overflow.
constexpr bool fits(std::uint64_t offset, std::uint64_t size, std::uint64_t total) {
  return offset <= total && size <= total - offset;
}

inline Error out_of_bounds(std::string_view what, std::uint64_t offset, std::uint64_t size, std::uint64_t total) {
  return fail(Errc::damaged, what, " (", size, " bytes at offset ", offset, ") runs past the end, at ", total);
}

// `what` names the field in the error.
inline Result<Bytes> slice(Bytes bytes, std::uint64_t offset, std::uint64_t size, std::string_view what) {
  if (!fits(offset, size, bytes.size())) return out_of_bounds(what, offset, size, bytes.size());
  return bytes.subspan(offset, size);
}

// Reads a value at any alignment.
template <class T>
  requires std::is_trivially_copyable_v<T>
Result<T> read_at(Bytes bytes, std::uint64_t offset, std::string_view what) {
  HFB_TRY(const Bytes field, slice(bytes, offset, sizeof(T), what));
  T value;
  std::memcpy(&value, field.data(), sizeof(T));
  return value;
}

}  // namespace hfb
