// Finds barriers that only some of a block's threads reach, because the others have left.
#pragma once

#include "backends/spirv/resumable_kernel.h"

namespace hfb::spirv {

// The functions with a branch that depends on the thread's index, and has a barrier ahead on one side but none on
// another. `waiting` are the functions that reach a barrier.
std::unordered_set<Id> find_early_exits(const Module& module, const ModuleFacts& facts,
                                        const std::unordered_set<Id>& waiting);

}  // namespace hfb::spirv
