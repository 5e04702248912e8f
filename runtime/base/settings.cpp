#include "runtime/base/settings.h"

#include <charconv>

#include "runtime/base/log.h"

namespace hfb {

std::string_view without_blanks(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlanks);
  return first == text.npos ? std::string_view() : text.substr(first, text.find_last_not_of(kBlanks) + 1 - first);
}

std::string word_setting(const char* name) {
  std::string word(without_blanks(setting(name).value_or("")));
  // Not tolower, which goes by the program's locale.
  for (char& letter : word) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return word;
}

std::optional<bool> switch_setting(const char* name) {
  const std::string word = word_setting(name);
  if (word == "on" || word == "yes" || word == "true" || word == "1") return true;
  if (word == "off" || word == "no" || word == "false" || word == "none" || word == "0") return false;
  return std::nullopt;
}

std::optional<std::uint32_t> number_setting(const char* name, std::string_view unit) {
  const std::string text(without_blanks(setting(name).value_or("")));
  if (text.empty()) return std::nullopt;
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && end == text.data() + text.size()) return number;
  log(LogLevel::error, "ignoring ", name, '=', printable(text), ", which is not a number of ", unit);
  return std::nullopt;
}

}  // namespace hfb
