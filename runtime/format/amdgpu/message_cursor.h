// Steps through MessagePack text. msgpack-c can neither pass over a value without visiting all of it nor say where one
// lies, and a code object's metadata, of which a process needs a few kernels, can be most of its bytes.
#pragma once

#include "runtime/base/bytes.h"

namespace hfb {

// It trusts no count or length. Once the text has proved damaged, every token is of the kind `other`.
class MessageCursor {
 public:
  enum class Kind { number, boolean, text, array, map, other };

  struct Token {
    Kind kind = Kind::other;
    std::uint64_t value = 0;  // or how many items or pairs follow
    std::string_view text;
  };

  explicit MessageCursor(Bytes bytes) : rest_(bytes) {}

  bool is_damaged() const { return is_damaged_; }
  const std::byte* position() const { return rest_.data(); }

  // The head of the next value. The items of an array or a map come after it.
  [[gnu::always_inline]] Token next() {
    if (rest_.empty()) return damaged();
    const auto tag = std::to_integer<unsigned>(rest_.front());
    rest_ = rest_.subspan(1);
    if (tag >> 5 == kShortText >> 5) return text(tag - kShortText);
    if (tag < kShortMap) return {Kind::number, tag};
    if (tag < kShortArray) return {Kind::map, tag - kShortMap};
    if (tag < kShortText) return {Kind::array, tag - kShortArray};
    return longer_form(tag);
  }

  // Passes over the items of `head`, if it has any.
  void skip_items(const Token& head) {
    for (std::uint64_t left = items_of(head); left > 0 && !is_damaged_; --left) left += items_of(next());
  }

  // Calls `read` with the head of each item, whose own items it must read or skip. Any other value is passed over.
  void for_each_item(const Token& head, const auto& read) {
    if (head.kind != Kind::array) return skip_items(head);
    for (std::uint64_t left = head.value; left > 0 && !is_damaged_; --left) read(next());
  }

  // The same for a map, with each key ahead of its value.
  void for_each_pair(const Token& head, const auto& read) {
    if (head.kind != Kind::map) return skip_items(head);
    for (std::uint64_t left = head.value; left > 0 && !is_damaged_; --left) {
      const Token key = next();
      skip_items(key);
      read(key.text, next());
    }
  }

 private:
  static constexpr unsigned kShortMap = 0x80, kShortArray = 0x90, kShortText = 0xa0;

  static std::uint64_t items_of(const Token& head) {
    return head.kind == Kind::map ? 2 * head.value : head.kind == Kind::array ? head.value : 0;
  }

  Token damaged() {
    is_damaged_ = true;
    rest_ = rest_.last(0);
    return {};
  }

  Token text(std::uint64_t size) {
    if (size > rest_.size()) return damaged();
    return {Kind::text, 0, as_text(std::exchange(rest_, rest_.subspan(size)).first(size))};
  }

  std::uint64_t big_endian(unsigned size) {
    std::uint64_t value = 0;
    for (const char byte : text(size).text) value = value << 8 | static_cast<unsigned char>(byte);
    return value;
  }

  Token ignored(std::uint64_t size) {
    text(size);
    return {};
  }

  // The tags of one family follow each other, each with twice the bytes of the one before.
  Token longer_form(unsigned tag) {
    const auto bytes_from = [tag](unsigned first) { return 1U << (tag - first); };
    if (tag == 0xc0 || tag >= 0xe0) return {};  // nil, or a small negative number
    if (tag == 0xc1) return damaged();
    if (tag <= 0xc3) return {Kind::boolean, tag - 0xc2};
    if (tag <= 0xc6) return ignored(big_endian(bytes_from(0xc4)));      // bytes
    if (tag <= 0xc9) return ignored(big_endian(bytes_from(0xc7)) + 1);  // an extension
    if (tag <= 0xcb) return ignored(bytes_from(0xc8));                  // a float
    if (tag <= 0xcf) return {Kind::number, big_endian(bytes_from(0xcc))};
    if (tag <= 0xd3) return {Kind::number, big_endian(bytes_from(0xd0))};  // signed, which no field here is
    if (tag <= 0xd8) return ignored(bytes_from(0xd4) + 1);                 // an extension of a fixed size
    if (tag <= 0xdb) return text(big_endian(bytes_from(0xd9)));
    if (tag <= 0xdd) return {Kind::array, big_endian(bytes_from(0xdb))};
    return {Kind::map, big_endian(bytes_from(0xdd))};
  }

  Bytes rest_;
  bool is_damaged_ = false;
};

}  // namespace hfb
