// What the ELF header of an AMD code object says. This much needs no libelf.
#pragma once

#include "runtime/base/bytes.h"
#include "runtime/format/target_id.h"

namespace hfb {

// What a bundle holds in its place until the device link.
inline constexpr std::string_view kBitcodeMagic = "BC\xc0\xde";

// Versions 2 and 3 describe kernels and features in other ways.
inline constexpr unsigned kOldestCodeObjectVersion = 4;

struct CodeObjectHeader {
  unsigned version;
  TargetId target;
  std::uint64_t size;  // to the end of the last table, section or segment
};

bool is_code_object(Bytes bytes);

// `bytes` may go on past the object. Success means that all its sections and segments lie within them.
Result<CodeObjectHeader> parse_code_object_header(Bytes bytes);

}  // namespace hfb
