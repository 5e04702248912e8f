// Finds barriers that only some of a block's threads reach, because the others have left or wait at another.
#pragma once

#include "backends/spirv/module_facts.h"

namespace hfb::spirv {

// The functions in which a thread's index, or what an atomic returned to it, decides whether it comes to a barrier.
// `waiting` are the functions that reach a barrier.
std::unordered_set<Id> find_divergent_barriers(const Module& module, const ModuleFacts& facts,
                                               const std::unordered_set<Id>& waiting);

}  // namespace hfb::spirv
