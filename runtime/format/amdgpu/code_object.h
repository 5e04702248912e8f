// What the ELF header of an AMD code object says, and why one cannot be loaded.
#pragma once

#include "runtime/format/amdgpu/code_object_metadata.h"
#include "runtime/format/host/elf_file.h"
#include "runtime/format/target_id.h"

namespace hfb {

// What a bundle holds in its place until the device link.
inline constexpr std::string_view kBitcodeMagic = "BC\xc0\xde";

// Versions 2 and 3 describe kernels and features in other ways.
inline constexpr unsigned kOldestCodeObjectVersion = 4;

// Each feature has two bits of the header's flags: unsupported, any, off or on.
inline constexpr unsigned kXnackShift = 8;
inline constexpr unsigned kSrameccShift = 10;

struct CodeObjectHeader {
  unsigned version;
  TargetId target;
  std::uint64_t size;  // to the end of the last table, section or segment
};

bool is_code_object(Bytes bytes);

inline Result<ElfFile> read_code_object(Bytes bytes) { return ElfFile::read_image(bytes, "the code object"); }

// `bytes` may go on past the object. Success means that all its sections and segments lie within them.
Result<CodeObjectHeader> parse_code_object_header(Bytes bytes);

// Checks everything in the ELF tables that a loader follows. ROCr trusts those tables: a wrong name, link or address
// ends the process in an assertion or a wild access. The instructions and the kernel descriptors are not looked at.
Status check_code_object_tables(Bytes code_object);

// The header, the tables and then the metadata of every kernel. A load does the same, but reads a kernel's metadata
// only when that kernel is asked for.
Result<CodeObjectHeader> check_code_object(Bytes code_object);

// The first step of that. It refuses a version that is too old.
Result<CodeObjectHeader> check_code_object_header(Bytes code_object);

// A copy that names a sibling of its processor, for a driver that would refuse any other name. The header is sound.
std::vector<std::byte> relabel_code_object(Bytes code_object, std::string_view processor);

// The HSA backend and `hip-fatbin check` both give these reasons. Both are Errc::image_rejected.
Error version_too_new(const CodeObjectHeader& header);
Error target_differs(const CodeObjectHeader& header);  // from the one that its bundle entry names

}  // namespace hfb
