#include "tools/check/hip_imports.h"

#include <algorithm>
#include <cctype>

namespace hfb::tool {
namespace {

// Both come from runtime/hip/exports.txt.
constexpr std::string_view kSupported[] = {
#include "supported_names.inc"
};
constexpr std::string_view kRefused[] = {
#include "refused_names.inc"
};

// The libraries on top of HIP go on in lower case, as in hipblasCreate.
bool is_named_like_hip(std::string_view name) {
  if (name.starts_with("__hip")) name.remove_prefix(2);
  return name.starts_with("hip") && name.size() > 3 && std::isupper(static_cast<unsigned char>(name[3]));
}

// On Windows some calls are imported with a suffix that the table does not show.
bool is_supported(std::string_view name) {
  constexpr std::string_view kSuffix = "R0600";
  if (name.ends_with(kSuffix)) name.remove_suffix(kSuffix.size());
  return std::ranges::count(kSupported, name) > 0;
}

}  // namespace

UnsupportedCalls find_unsupported_calls(const Linkage& linkage) {
  UnsupportedCalls calls;
  for (const std::string_view name : linkage.imports) {
    if (name.find("hip") == name.npos || is_supported(name)) continue;
    if (std::ranges::count(kRefused, name) > 0) {
      calls.refused.push_back(demangle(name));
    } else if (is_named_like_hip(name)) {
      calls.absent.push_back(demangle(name));
    }
  }
  return calls;
}

}  // namespace hfb::tool
