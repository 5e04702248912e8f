#include "runtime/base/text.h"

#include <cxxabi.h>

#include <array>
#include <charconv>
#include <cstdlib>
#include <memory>

namespace hfb {
namespace {

// UTF-8 spells the C1 controls, which terminals also obey, as C2 80 to C2 9F.
bool starts_with_c1_control(std::string_view text) {
  return text.size() > 1 && text[0] == '\xc2' && (static_cast<unsigned char>(text[1]) & 0xe0) == 0x80;
}

void append_escaped(std::string& out, char letter) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  const auto byte = static_cast<unsigned char>(letter);
  out += concat("\\x", kDigits[byte >> 4], kDigits[byte & 15]);
}

}  // namespace

std::string hex(std::uint64_t number) {
  std::array<char, 16> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number, 16).ptr;
  return concat("0x", std::string_view(digits.data(), end));
}

std::string hex(const void* address) { return hex(reinterpret_cast<std::uintptr_t>(address)); }

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (;;) {
    const std::size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string out;
  for (const std::string& part : parts) {
    if (&part != parts.data()) out += separator;
    out += part;
  }
  return out;
}

std::string printable(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (starts_with_c1_control(text.substr(at))) {
      append_escaped(out, text[at]);
      append_escaped(out, text[++at]);
    } else if (byte < 0x20 || byte == 0x7f) {
      append_escaped(out, text[at]);
    } else {
      out += text[at];
    }
  }
  return out;
}

std::string demangle(std::string_view symbol) {
  // Without the prefix the demangler reads a type, and a kernel named `f` would become `float`.
  if (!symbol.starts_with("_Z")) return printable(symbol);
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(std::string(symbol).c_str(), nullptr, nullptr, nullptr), &std::free);
  return printable(name ? name.get() : symbol);
}

}  // namespace hfb
