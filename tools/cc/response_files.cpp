#include "tools/cc/response_files.h"

#include <set>

namespace hfb::tool::cc {
namespace {

bool parts_words(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

// Words are parted by white space, and protected by quotes and backslashes. As in clang, an empty word is no word.
Result<Arguments> split_response_file(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.find('\0') != text.npos) return fail(Errc::invalid_argument, "it is not UTF-8 text");
  Arguments words(1);
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (!quote && parts_words(c)) {
      if (!words.back().empty()) words.emplace_back();
    } else if (c == '\\' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (quote ? c == quote : c == '"' || c == '\'') {
      quote = quote ? '\0' : c;
    } else {
      words.back() += c;
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

// `open` holds the words that led here.
Result<Arguments> expand_within(const Arguments& arguments, const FileReader& read, std::set<std::string>& open) {
  Arguments all;
  for (const std::string& word : arguments) {
    HFB_TRY(const std::optional<std::string> text,
            word.starts_with('@') ? read(word.substr(1)) : std::optional<std::string>());
    if (!text) {
      all.push_back(word);
      continue;
    }
    if (!open.insert(word).second) return fail(Errc::invalid_argument, printable(word), " includes itself");
    const Result<Arguments> inner = split_response_file(*text);
    if (!inner) return about(printable(word), inner.error());
    HFB_TRY(const Arguments words, expand_within(*inner, read, open));
    all += words;
    open.erase(word);
  }
  return all;
}

}  // namespace

Result<Arguments> expand_response_files(const Arguments& arguments, const FileReader& read) {
  std::set<std::string> open;
  return expand_within(arguments, read, open);
}

std::string response_file_text(const Arguments& words) {
  std::string text;
  for (const std::string& word : words) {
    for (const char c : word) {
      if (parts_words(c) || c == '\\' || c == '"' || c == '\'') text += '\\';
      text += c;
    }
    text += '\n';
  }
  return text;
}

}  // namespace hfb::tool::cc
