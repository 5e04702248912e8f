#include "tools/cc/response_files.h"

#include <set>

namespace hfb::tool::cc {
namespace {

// Words are parted by white space, and protected by quotes and backslashes.
Arguments split_response_file(std::string_view text) {
  Arguments words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (!quote && std::isspace(static_cast<unsigned char>(c))) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (c == '\\' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (quote ? c == quote : c == '"' || c == '\'') {
      quote = quote ? '\0' : c;
    } else {
      words.back() += c;
    }
  }
  return words;
}

// `open` holds the words that led here.
Result<Arguments> expand_within(const Arguments& arguments, const FileReader& read, std::set<std::string>& open) {
  Arguments all;
  for (const std::string& word : arguments) {
    if (!word.starts_with('@')) {
      all.push_back(word);
      continue;
    }
    if (!open.insert(word).second) return fail(Errc::invalid_argument, printable(word), " includes itself");
    HFB_TRY(const std::string text, read(word.substr(1)));
    HFB_TRY(const Arguments words, expand_within(split_response_file(text), read, open));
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

}  // namespace hfb::tool::cc
