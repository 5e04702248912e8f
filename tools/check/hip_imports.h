// The HIP calls that a binary imports and this runtime does not support.
#pragma once

#include "runtime/format/host/host_binary.h"

namespace hfb::tool {

// The names are demangled and printable.
struct UnsupportedCalls {
  std::vector<std::string> refused;  // exported, and they return hipErrorNotSupported
  std::vector<std::string> absent;   // not even exported

  bool empty() const { return refused.empty() && absent.empty(); }
};

UnsupportedCalls find_unsupported_calls(const Linkage& linkage);

}  // namespace hfb::tool
