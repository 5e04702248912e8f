// What the symbol calls share with the graph nodes that copy to or from a symbol.
#pragma once

#include "runtime/core/session.h"

namespace hfb::hip {

// The address of a part of a variable on the current device. It fails if the variable has several copies there.
Result<std::byte*> symbol_address(Session& session, const void* symbol, size_t offset, size_t size);

}  // namespace hfb::hip
