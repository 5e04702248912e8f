// The storage of registered __managed__ variables.
#pragma once

#include "runtime/core/session.h"

namespace hfb::hip {

// Host code reads a managed variable with no HIP call, so it gets storage even where there is no device. This opens the
// backend, except under the Windows loader lock: there the variable starts in ordinary memory and `awaits_backend`.
std::shared_ptr<const ManagedVariable> create_managed_variable(HostSymbol pointer, Bytes first_value, std::string name,
                                                               std::size_t alignment);

// Moves every variable that awaits the backend into its memory.
void move_waiting_variables(Session& session);

}  // namespace hfb::hip
