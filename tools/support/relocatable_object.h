// What a host object holds for the device link of -fgpu-rdc.
#pragma once

#include <map>
#include <set>

#include "runtime/format/bundle/relocatable_code.h"

namespace hfb::tool {

// It borrows the file's bytes.
struct RelocatableObject {
  std::string name;  // for messages
  Bytes bytes;
  bool is_coff = false;
  std::map<std::string, Bytes> bitcode;  // by the bare name of the target
  std::set<std::string> needs;           // the undefined symbols that the device link must supply
  std::set<std::string> supplies;        // those that it defines, if a device link made it
  std::size_t sources = 0;               // more than one if `ld -r` made it, which leaves its bitcode unreadable

  Error joined_error() const { return joined_sources_error(sources); }
};

// The object, or those members of an archive, with bitcode or with symbols to supply. Any other file has none. `name`
// must be printable.
Result<std::vector<RelocatableObject>> read_relocatable_objects(Bytes file, const std::string& name);

}  // namespace hfb::tool
