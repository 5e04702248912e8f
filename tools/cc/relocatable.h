// -fgpu-rdc: device code that waits in host objects until the link. The objects are laid out as clang's own are.
#pragma once

#include <map>
#include <set>

#include "runtime/base/os/mapped_file.h"
#include "runtime/format/bundle/relocatable_code.h"
#include "tools/cc/device_code.h"

namespace hfb::tool::cc {

// Bitcode names its source as it was typed, whatever -ffile-prefix-map says. This rewrites it without the name.
Status forget_source_path(const Build& build, const Path& bitcode);

Status embed_bitcode(const Build& build, std::vector<DeviceFile> bitcode, const Path& object);

// What a host object holds for the device link. It borrows the file's bytes.
struct RelocatableObject {
  std::string name;  // for messages
  Bytes bytes;
  bool is_coff = false;
  std::map<std::string, Bytes> bitcode;  // by the bare name of the target
  std::set<std::string> needs;           // the undefined symbols that the device link must supply
  std::set<std::string> supplies;        // those that it defines, if a device link made it
  std::size_t sources = 0;               // more than one if `ld -r` made it, which leaves its bitcode unreadable
};

// The object, or those members of an archive, with bitcode or with symbols to supply. Any other file has none. `name`
// must be printable.
Result<std::vector<RelocatableObject>> read_relocatable_objects(Bytes file, const std::string& name);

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
