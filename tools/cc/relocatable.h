// -fgpu-rdc: device code that waits in host objects until the link.
//
// The objects are laid out as clang's own are. Each target's bitcode is in a section that the linker drops, and the
// host code refers to a fat binary and a handle that nothing defines yet. The device link supplies both.
#pragma once

#include <map>
#include <set>

#include "tools/cc/device_code.h"

namespace hfb::tool::cc {

struct RelocatableObject {
  std::string name;                            // for messages
  std::map<std::string, std::string> bitcode;  // by the bare name of the target
  std::set<std::string> needs;                 // the undefined symbols that the device link must supply
  bool is_coff = false;
};

Status embed_bitcode(const Build& build, const std::vector<DeviceFile>& bitcode, const Path& object);

// The objects among `files`, and in the archives among them, whose device code is not yet linked. Every member of an
// archive counts, since the host's linker cannot see that a kernel calls into one.
Result<std::vector<RelocatableObject>> find_relocatable_objects(const std::vector<Path>& files);

// Links the objects' device code for each of the build's targets, and writes a host object that holds the result.
Status device_link(const Build& build, const std::vector<RelocatableObject>& objects, const Path& output);

}  // namespace hfb::tool::cc
