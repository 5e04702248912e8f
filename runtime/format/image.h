// One device image, in the same terms whatever holds it and whoever asks: a launch, the command or the C API.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "runtime/format/codec/content_hash.h"
#include "runtime/format/codec/inflater.h"
#include "runtime/format/target_id.h"

namespace hfb {

// The programming model whose runtime is meant to load an image.
enum class OffloadKind { unknown, hip, openmp, sycl, cuda };

enum class ImageFormat {
  unknown,
  code_object,  // for an AMD GPU
  spirv,
  intel_native,   // from ocloc, or from Intel's compiler for CPUs
  intel_archive,  // ocloc's images for several GPUs, among which the driver chooses
  bitcode,        // LLVM's
  elf,            // any other, such as an OpenMP image for a CPU
};

// As `hip-fatbin list` and the C API spell them.
const char* to_string(OffloadKind kind);
const char* to_string(ImageFormat format);

// From the start of an entry ID, such as "hipv4-amdgcn-...".
OffloadKind parse_offload_kind(std::string_view id);

ImageFormat detect_format(Bytes image);

// Whether an image is bitcode or a relocatable object.
bool is_linker_input(Bytes image);

// The folders that the binary with a reference in it lies in: behind any symbolic links, then as it was named.
using HomeFolders = std::vector<std::filesystem::path>;

// The pack or kpack archive in which an image was found.
struct SideFile {
  std::string path;
  std::uint64_t offset;
  std::shared_ptr<const void> owner;  // of the image's `stored`
};

// It borrows the bytes of the file that lists it. ImageFetcher gives its code.
struct Image {
  std::string id;  // as written in a bundle; empty for an image that came without one
  TargetId target;
  std::uint64_t offset = 0;  // within its bundle, once that is inflated
  std::uint64_t size = 0;    // once it is inflated
  OffloadKind kind = OffloadKind::unknown;

  Bytes stored;  // the image, or the compressed data that holds it, or while it is absent the reference to it
  Compression compression = Compression::none;
  std::optional<Seal> seal;         // of the compressed bundle that holds it
  std::optional<ContentHash> hash;  // that a pack or a reference states for it
  bool page_aligned = false;    // whether it will lie at a multiple of kImageAlignment in memory; never if compressed
  bool awaits_linking = false;  // an input of the device linker, which no runtime will see

  std::string pack;  // as a reference names it, relative to `home`; empty unless the image has been outlined
  HomeFolders home;
  std::optional<SideFile> side_file;

  bool is_compressed() const { return compression != Compression::none; }
  bool is_hip() const { return kind == OffloadKind::hip || kind == OffloadKind::unknown; }

  // Whether files that come and go decide if it can be had.
  bool is_elsewhere() const { return !pack.empty() || side_file; }

  // Whether its pack has not been found, or not yet looked for.
  bool is_absent() const { return !pack.empty() && !side_file; }

  // From the image's first bytes, unless it is compressed or absent, or its entry ID declares a code object.
  ImageFormat format() const;

  // Gives the image to `take` in pieces, keeping none of it. Damage may show only after the last piece, so none may be
  // used unless it succeeds. The image must not be absent, and `hash` is left for the caller to check.
  using Take = std::function<Status(Bytes)>;
  Status stream(const Take& take) const;

  // The same with no check, from an inflater of `stored` that has come as far as `position`.
  Status stream_from(Inflater& inflater, std::uint64_t position, const Take& take) const;
};

}  // namespace hfb
