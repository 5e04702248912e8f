#include "tools/check/loader.h"

#include <dlfcn.h>
#include <sys/auxv.h>

#include <algorithm>

#include "runtime/format/host/host_binary.h"
#include "tools/support/process.h"

namespace hfb::tool {
namespace {

// The cache has a header with the count in it, and then its rows. Strings count from the header.
constexpr std::string_view kCacheMagic = "glibc-ld.so.cache1.1";
constexpr std::uint64_t kCacheCountField = 20;
constexpr std::uint64_t kCacheHeaderSize = 48;
struct CacheRow {
  std::uint32_t flags, name, path, unused;
  std::uint64_t capabilities;
};

// Lines of NAME="VALUE", from the loader that started this process. Empty before glibc 2.33.
std::string loader_diagnostics() {
  Dl_info loader;
  if (dladdr(reinterpret_cast<const void*>(getauxval(AT_BASE)), &loader) == 0) return {};
  const Result<std::string> text = output_of({loader.dli_fname, "--list-diagnostics"});
  return text ? *text : "";
}

}  // namespace

std::vector<Path> look_up_in_loader_cache(Bytes cache, std::string_view name) {
  // Before glibc 2.32, a table in an older format comes first.
  cache = cache.subspan(std::min(as_text(cache).find(kCacheMagic), cache.size()));
  std::vector<Path> paths;
  const auto count = read_at<std::uint32_t>(cache, kCacheCountField, "the count");
  for (std::uint64_t index = 0; count && index < *count; ++index) {
    const auto row = read_at<CacheRow>(cache, kCacheHeaderSize + index * sizeof(CacheRow), "a row");
    if (!row) break;
    const auto key = read_string(cache, row->name, "a name");
    if (!key || *key != name) continue;
    if (const auto path = read_string(cache, row->path, "a path")) paths.emplace_back(*path);
  }
  return paths;
}

Path expand_tokens(std::string_view text, const TokenValue& value_of) {
  const auto is_in_name = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  std::string out;
  for (std::size_t sign = 0; (sign = text.find('$')) != text.npos;) {
    out += text.substr(0, sign);
    text.remove_prefix(sign + 1);
    const bool is_braced = text.starts_with('{');
    const std::string_view rest = text.substr(is_braced ? 1 : 0);
    const std::string_view token(rest.begin(), std::ranges::find_if_not(rest, is_in_name));
    const bool is_whole = !is_braced || rest.substr(token.size()).starts_with('}');
    const std::optional<std::string> value = is_whole ? value_of(token) : std::nullopt;
    out += value.value_or("$");
    if (value) text.remove_prefix(token.size() + (is_braced ? 2 : 0));
  }
  return concat(out, text);
}

std::optional<std::string> system_token(std::string_view token) {
  if (token != "LIB" && token != "PLATFORM") return std::nullopt;
  // The distribution chooses the first, and the loader chooses the second by the processor, so only it can tell.
  static const std::string diagnostics = loader_diagnostics();
  const std::string_view start = token == "LIB" ? "dl_dst_lib=\"" : "dl_platform=\"";
  for (const std::string_view line : split(diagnostics, '\n')) {
    if (line.starts_with(start)) return std::string(split(line, '"')[1]);
  }
  return std::nullopt;
}

}  // namespace hfb::tool
