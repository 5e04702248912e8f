// Which branches decide whether a block runs.
#pragma once

#include "backends/spirv/module_facts.h"

namespace hfb::spirv {

// For each block, those that lie on one of its ways out, before all the ways have met again. A block that an inner
// branch decides on is listed under that branch alone.
Edges find_controlled_blocks(const Function& function, const ModuleFacts& facts);

}  // namespace hfb::spirv
