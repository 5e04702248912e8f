// Building messages.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hfb {

namespace detail {
inline void append(std::string& out, std::string_view text) { out += text; }
inline void append(std::string& out, char letter) { out += letter; }
void append(std::string& out, std::integral auto number) { out += std::to_string(number); }
}  // namespace detail

// Joins strings and integers.
std::string concat(const auto&... parts) {
  std::string out;
  (detail::append(out, parts), ...);
  return out;
}

// "0x1f".
std::string hex(std::uint64_t number);
std::string hex(const void* address);

// The pieces between separators, empty ones included. They borrow `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

// Makes text from a file safe for a terminal: control characters become \xNN.
std::string printable(std::string_view text);

// The C++ name behind an Itanium-mangled one, made printable. Any other name is only made printable.
std::string demangle(std::string_view symbol);

}  // namespace hfb
