// The records that a binary's constructors hand to a runtime. They lead to the device code wherever the linker put it.
#pragma once

#include "hip_fatbin.h"
#include "runtime/format/fat_binary.h"

namespace hfb {

// One image record of an OpenMP or SYCL descriptor. It borrows the file's bytes.
struct ImageRecord {
  OffloadKind kind;
  std::uint64_t pointers;  // the address of its start pointer, which the end pointer follows
  HostRange place;         // what they enclose
  FatBinary content;       // if the place lies within an offload binary, its bytes are all of that
};

// Each is empty unless the data at `address` has the descriptor's shape, and its pointers lead into the file.
std::vector<ImageRecord> read_openmp_descriptor(const HostBinary& host, std::uint64_t address);
std::vector<ImageRecord> read_sycl_descriptor(const HostBinary& host, std::uint64_t address);

// The images of one descriptor's records, of which there must be some.
FatBinary join_records(std::span<const ImageRecord> records);

// The images in the bytes that an OpenMP or SYCL image record points at. DPC++ compresses an image into one bare zstd
// frame and wraps an AMD one in a bundle, clang 15 points at an offload binary, and outlining leaves a pack reference.
FatBinary read_described_image(HostRange place, OffloadKind kind, const TargetId& target);

// Whether bytes that start so are one of those containers.
bool wraps_images(Bytes start);

// The same, or whether they may be OpenMP's ELF file of modules for an Intel GPU, which only its end tells.
bool may_wrap_images(Bytes start, OffloadKind kind, const TargetId& target);

// After clang 15, a descriptor points at the image inside an offload binary, which may itself wrap others. The header
// in front still names the target.
std::optional<FatBinary> offload_binary_around(const HostBinary& host, const HostRange& image);

struct WrapperTarget {
  HostRange place;
  std::optional<std::uint64_t> kpack_module;  // its index, if a kpack reference stands in place of a bundle
};
std::optional<WrapperTarget> read_hip_wrapper(const HostBinary& host, std::uint64_t address);

// What a wrapper of this process leads to. Absent if the wrapper is of an unknown kind.
std::optional<FatBinary> read_live_wrapper(const hfb_wrapper& wrapper);

// Whether a record of each kind can start with this word. They cost no lookup.
bool may_start_hip_wrapper(std::uint64_t word);
bool may_start_openmp_descriptor(std::uint64_t word);
bool may_start_sycl_descriptor(std::uint64_t word);

}  // namespace hfb
