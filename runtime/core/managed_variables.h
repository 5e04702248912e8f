// The storage of registered __managed__ variables.
#pragma once

#include "runtime/registry/registry.h"

namespace hfb::hip {

// Gives the variable its storage, points `*pointer` at that, and adds it to the registry.
//
// Host code reads a managed variable with no HIP call, so it gets storage even where there is no device. This opens the
// backend, except under the Windows loader lock: there it starts in ordinary memory, and moves once the backend is
// open.
void register_managed_variable(const hfb_wrapper* wrapper, void** pointer, Bytes first_value, const char* name,
                               std::size_t alignment);

}  // namespace hfb::hip
