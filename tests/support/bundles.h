// Bundles from the conformance suite's writer, which is independent of the product's own.
#pragma once

#include "tools/conform/bundles.h"

namespace hfb::test {

using BundleEntry = tool::conform::Entry;
using tool::conform::Method;

inline std::string make_bundle(const std::vector<BundleEntry>& entries, std::size_t alignment = kImageAlignment) {
  return tool::conform::pack(entries, {alignment});
}

// The hash field is left at zero.
inline std::string compress_bundle(const std::string& bundle, int version, Method method) {
  return *tool::conform::compress(bundle, static_cast<std::uint16_t>(version), method, {});
}

}  // namespace hfb::test
