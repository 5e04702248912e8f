// Turns the simulator's trace into answers.
#pragma once

#include "tests/runtime/twin/answers.h"

namespace hfb::test {

// Each field and argument of each launch of a kernel in `bundle`, as "packet FIELD: LABEL". A runtime's own kernels
// are left out, and so is the padding between arguments. Of an address, only whether it is null is told.
Answers read_packets(std::string_view trace, const std::string& bundle, const std::string& gpu);

}  // namespace hfb::test
