// What the HIP module calls share with the C API.
#pragma once

#include "runtime/base/os/mapped_file.h"
#include "runtime/core/session.h"

namespace hfb::hip {

// Gives a loaded image's managed variables storage, and runs its constructors. `file` holds its bytes, or is null.
Result<std::shared_ptr<ModuleSlot>> adopt_module(Session& session, Device& device, LoadedImage image,
                                                 std::shared_ptr<const MappedFile> file);

}  // namespace hfb::hip
