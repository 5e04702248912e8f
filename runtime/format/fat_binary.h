// Device code as it is found in a file, in the same terms whatever holds it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/format/bundle/bundle.h"
#include "runtime/format/host/host_binary.h"
#include "runtime/format/image_kind.h"
#include "runtime/format/pack/pack_reference.h"
#include "runtime/format/stored_image.h"

namespace hfb {

enum class Packaging { bare, bundle, offload_binary, rdc_sections, descriptor, kpack, pack };

// Where an image is stored, if not in the file that lists it.
struct SideFile {
  std::string path;
  std::uint64_t offset;
  std::shared_ptr<const void> owner;  // of the image's `stored`
};

// It borrows the file's bytes.
struct DeviceImage {
  Image entry;  // its offset counts from the start of `stored`, after inflating
  OffloadKind kind = OffloadKind::unknown;
  Bytes stored;  // the image, or the compressed data that holds it
  Compression compression = Compression::none;
  bool page_aligned = false;    // whether it will lie at a multiple of kImageAlignment in memory; never if compressed
  bool awaits_linking = false;  // an input of the device linker, which no runtime will see
  std::optional<Seal> seal;     // of the compressed bundle that holds it

  // For an image in a pack. Until the reference has been followed, `stored` is the reference and the image is absent.
  std::optional<OutlinedImage> outlined;
  std::optional<SideFile> side_file;
  std::optional<Error> absence;  // why its bytes cannot be had

  bool is_compressed() const { return compression != Compression::none; }
  StoredImage as_stored() const;

  // From the image's first bytes, unless it is compressed or absent, or its entry ID declares a code object.
  ImageFormat format() const;
};

// An image that lies uncompressed at `place`. If `target` is not known, the image's own header may tell it.
DeviceImage plain_image(HostRange place, OffloadKind kind, TargetId target, std::string id = {});

// What AMD's kpack tools leave in place of a bundle. It borrows the file's bytes.
struct KpackReference {
  std::string module;  // its key in an archive
  std::vector<std::string_view> search_paths;
};

// Images of the same code, of which a device needs one. It borrows the file's bytes.
struct FatBinary {
  Packaging packaging;
  Bytes bytes;  // from where it starts; for a bundle, to where it ends
  std::vector<DeviceImage> images;
  std::string label;                              // the archive member that holds it, or its name in a kpack archive
  std::optional<Error> problem;                   // why its images cannot be listed
  std::optional<KpackReference> kpack_reference;  // until it has been followed, there is a problem and no image
};

FatBinary unreadable(Packaging packaging, Bytes bytes, Error problem);

// The bundle, compressed bundle or bare image that starts `place`, as the runtime would read it.
FatBinary read_container(HostRange place);

// The bundles that fill `section`, with zeros between them. It goes by their declared sizes, and stops after one that
// is damaged.
std::vector<FatBinary> read_bundles(HostRange section);

bool is_bundle(Bytes bytes);

// The offset of the first byte from `offset` on that is not zero, or the size if there is none.
std::uint64_t skip_padding(Bytes bytes, std::uint64_t offset);

}  // namespace hfb
