// What the fuzzers call. Each runs a family of parsers as the product does, and aborts if one breaks its contract.
#pragma once

#include "runtime/base/bytes.h"

namespace hfb::fuzz {

using Target = void(Bytes);

// By its name in `./dev fuzz`. Null if there is none.
Target* find_target(std::string_view name);

}  // namespace hfb::fuzz
