// -fgpu-rdc: device code that waits in host objects until the link. The objects are laid out as clang's own are.
#pragma once

#include "runtime/base/os/mapped_file.h"
#include "tools/cc/device_code.h"
#include "tools/support/relocatable_object.h"

namespace hfb::tool::cc {

// Bitcode names its source as it was typed, whatever -ffile-prefix-map says. This rewrites it without the name.
Status forget_source_path(const Build& build, const Path& bitcode);

Status embed_bitcode(const Build& build, std::vector<DeviceFile> bitcode, const Path& object);

struct UnlinkedCode {
  std::vector<RelocatableObject> objects;
  std::vector<std::shared_ptr<const MappedFile>> files;  // which they borrow
};

// The objects among `files`, and in the archives among them, whose device code is not yet linked. Every member of an
// archive counts, since the host's linker cannot see that a kernel calls into one.
Result<UnlinkedCode> find_unlinked_code(std::vector<Path> files);

// Links the objects' device code for each of the build's targets, and writes a host object that holds the result.
Status device_link(const Build& build, const std::vector<RelocatableObject>& objects, const Path& output);

}  // namespace hfb::tool::cc
