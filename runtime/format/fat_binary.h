// The first step from bytes to an image: what a wrapper, a module call or a file's section leads to.
#pragma once

#include <map>

#include "runtime/format/bundle/bundle.h"
#include "runtime/format/host/host_binary.h"

namespace hfb {

enum class Packaging { bare, bundle, offload_binary, rdc_sections, descriptor, kpack, pack };

// Bytes of this process, at their own address.
inline HostRange in_memory(Bytes bytes) { return {address_of(bytes.data()), bytes}; }

// An image that lies uncompressed at `place`. If `target` is not known, the image's own header may tell it.
Image plain_image(HostRange place, OffloadKind kind, TargetId target, std::string id = {});

// What AMD's kpack tools leave in place of a bundle. It borrows the file's bytes.
struct KpackReference {
  std::string module;  // its key in an archive
  std::vector<std::string_view> search_paths;
};

// Images of the same code, of which a device needs one. It borrows the file's bytes.
struct FatBinary {
  Packaging packaging;
  Bytes bytes;  // from where it starts; for a bundle, to where it ends
  std::vector<Image> images;
  std::string label;                              // the archive member that holds it, or its name in a kpack archive
  std::optional<Error> problem;                   // why its images cannot be listed
  std::optional<KpackReference> kpack_reference;  // until it has been followed, there is a problem and no image
};

FatBinary unreadable(Packaging packaging, Bytes bytes, Error problem);

// The bundle, compressed bundle, pack reference or bare image that starts `place`, which may go on past it.
Result<FatBinary> parse_fat_binary(HostRange place);

// The same, with a failure as its problem.
FatBinary read_container(HostRange place);

// The same for a listing, whose `bytes` must not take in a bundle that follows.
FatBinary list_container(HostRange place);

// The bundles that fill `section`, with zeros between them. It goes by their declared sizes, and stops after one that
// is damaged. Those that are `known`, by their start and size, are passed over.
std::vector<FatBinary> read_bundles(HostRange section, const std::map<const std::byte*, std::size_t>& known = {});

// The offset of the first byte from `offset` on that is not zero, or the size if there is none.
std::uint64_t skip_padding(Bytes bytes, std::uint64_t offset);

}  // namespace hfb
