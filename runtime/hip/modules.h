// What the HIP module calls share with the C API.
#pragma once

#include "runtime/base/os/mapped_file.h"
#include "runtime/core/session.h"

namespace hfb::hip {

// Loads the best image of a container, gives its managed variables storage and runs its constructors. `file` holds
// the bytes if they are a mapped file. Otherwise they are the caller's, and the chosen image is copied. Packs are
// looked for beside `path`.
Result<std::shared_ptr<ModuleSlot>> load_module(Session& session, Device& device, Bytes bytes, std::string_view name,
                                                std::shared_ptr<const MappedFile> file,
                                                const std::filesystem::path& path = {});

// The same for an image that is on the device already.
Result<std::shared_ptr<ModuleSlot>> adopt_module(Session& session, Device& device, LoadedImage image,
                                                 std::shared_ptr<const MappedFile> file);

}  // namespace hfb::hip
