// The runs of bytes that `outline` and `prune` replace in one object, program or library.
#pragma once

#include "runtime/format/fat_binary.h"

namespace hfb::tool {

// A HIP bundle, or what one OpenMP or SYCL image record points at. It borrows the file's bytes.
struct Payload {
  Bytes bytes;
  bool is_described = false;  // by an image record

  // Each has an entry ID. A described payload is one opaque image.
  std::vector<Image> images;
  std::vector<Image> contents;  // of a described payload, as `list` shows them

  // The words that are known to hold its start, its end and its size, by their addresses in the HostBinary.
  std::vector<std::uint64_t> start_words, end_words, size_words;

  // What takes its place: a pack reference or another bundle. It is borrowed until the output has been written.
  Bytes replacement;
  std::uint64_t alignment = sizeof(std::uint64_t);  // that the replacement needs
};

struct Payloads {
  std::vector<Payload> list;     // in the order of the file, and no two overlap
  std::vector<Bytes> envelopes;  // the offload binaries around payloads, in the same order; they go too

  // Images that stay where they are.
  std::size_t unlinked = 0;      // inputs of the device linker
  std::size_t unregistered = 0;  // OpenMP or SYCL images that no descriptor points at
};

// Fails if any device code is damaged.
Result<Payloads> find_payloads(const HostBinary& host);

// A stretch of a section that goes.
struct Cut {
  Bytes bytes;
  const Payload* payload;  // null for padding and for the header of an offload binary
};

// It borrows the payloads.
struct SectionCuts {
  std::vector<Cut> cuts;
  bool is_dedicated = false;  // the section holds nothing else, and the cuts cover it

  // How much to drop from the front of its name. Tools expect only offload binaries in `.llvm.offloading`, so that
  // becomes `.offloading`, which the table of names holds already.
  std::uint32_t name_shift = 0;
};

// No cuts if the section holds no payload.
Result<SectionCuts> cut_section(std::string_view name, Bytes section, const Payloads& payloads);

// For when the cuts of all sections have been counted.
Status check_all_cut(std::size_t count, const Payloads& payloads);

}  // namespace hfb::tool
