// LLVM's offload binary, which the new offload driver and OpenMP wrap around images.
//
//   header  0 10 FF 10 AD, 4 u32 version, 8 u64 total size, 16 u64 entry offset, 24 u64 entry size (v2: entry count)
//   entry   0 u16 image kind, 2 u16 offload kind, 4 u32 flags, 8 u64 string table offset, 16 u64 string count,
//           24 u64 image offset, 32 u64 image size
//   string  0 u64 key offset, 8 u64 value offset, and in v2 16 u64 value size
//
// Every offset counts from the header.
#pragma once

#include "runtime/format/fat_binary.h"

namespace hfb {

inline constexpr std::string_view kOffloadBinaryMagic = "\x10\xff\x10\xad";

// `place` may go on past the binary. An entry that is wrapped once more gives the images inside.
Result<FatBinary> read_offload_binary(HostRange place);

// The binaries that fill `section`. Most hold one image each, so those of one offload kind are taken together as one
// fat binary.
std::vector<FatBinary> read_offload_binaries(HostRange section);

// What precedes an OpenMP image in a version 1 binary. It is kImageAlignment long if the strings allow.
std::vector<std::byte> write_offload_header(std::string_view triple, std::string_view arch, std::uint64_t image_size);

}  // namespace hfb
