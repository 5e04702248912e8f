#include "runtime/format/bundle/bundle_writer.h"

#include <zstd.h>

#include <array>
#include <limits>

#include "runtime/format/bundle/bundle.h"

namespace hfb {
namespace {

constexpr std::string_view kHostEntry = "host-x86_64-unknown-linux--";
constexpr std::size_t kEntryFieldsSize = 3 * sizeof(std::uint64_t);

constexpr std::uint16_t kCompressedVersion = 2;
constexpr std::uint16_t kZstdMethod = 1;
constexpr std::size_t kCompressedHeaderSize = 24;

}  // namespace

std::string entry_id(const TargetId& target) {
  switch (target.architecture) {
    case Architecture::amdgcn: return "hipv4-amdgcn-amd-amdhsa--" + to_string(target);
    case Architecture::amd_spirv: return "hip-spirv64-amd-amdhsa--amdgcnspirv";
    case Architecture::spirv: return "hip-spirv64----generic";
    case Architecture::intel_gpu: return "hip-spir64_gen-unknown-unknown--" + target.processor;
    case Architecture::host: return std::string(kHostEntry);
    case Architecture::unknown: break;
  }
  return "hip-" + target.processor;
}

std::vector<std::byte> write_bundle_table(std::span<const BundleEntry> device_entries, std::uint64_t alignment) {
  std::vector<BundleEntry> entries = {{std::string(kHostEntry), {}}};
  entries.insert(entries.end(), device_entries.begin(), device_entries.end());

  std::uint64_t end = kBundleMagic.size() + sizeof(std::uint64_t);
  for (const BundleEntry& entry : entries) end += kEntryFieldsSize + entry.id.size();

  std::vector<std::byte> out;
  append(out, as_bytes(kBundleMagic));
  append(out, bytes_of(std::uint64_t{entries.size()}));
  for (const BundleEntry& entry : entries) {
    const std::uint64_t offset = align_up(end, alignment);
    append(out, bytes_of(std::array<std::uint64_t, 3>{offset, entry.image.size(), entry.id.size()}));
    append(out, as_bytes(entry.id));
    end = offset + entry.image.size();
  }
  return out;
}

std::vector<std::byte> write_bundle(std::span<const BundleEntry> entries, std::uint64_t alignment) {
  std::vector<std::byte> out = write_bundle_table(entries, alignment);
  out.resize(align_up(out.size(), alignment));
  std::uint64_t size = out.size();
  for (const BundleEntry& entry : entries) size = align_up(size, alignment) + entry.image.size();
  out.reserve(size);
  for (const BundleEntry& entry : entries) {
    out.resize(align_up(out.size(), alignment));
    append(out, entry.image);
  }
  return out;
}

Result<std::vector<std::byte>> compress_bundle(Bytes bundle) {
  const std::size_t bound = ZSTD_compressBound(bundle.size());
  if (bound > std::numeric_limits<std::uint32_t>::max() - kCompressedHeaderSize) {
    return fail(Errc::unsupported, "a bundle of ", bundle.size(), " bytes is too large to compress");
  }
  std::vector<std::byte> payload(bound);
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), &ZSTD_freeCCtx);
  if (!context) return fail(Errc::out_of_memory, "no memory for the compressor");
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_enableLongDistanceMatching, 1);
  const std::size_t size = ZSTD_compress2(context.get(), payload.data(), bound, bundle.data(), bundle.size());
  if (ZSTD_isError(size)) return fail(Errc::out_of_memory, "zstd failed: ", ZSTD_getErrorName(size));
  HFB_TRY(const BundleHash hash, hash_of_bundle(bundle));

  std::vector<std::byte> out;
  append(out, as_bytes(kCompressedBundleMagic));
  append(out, bytes_of(std::array{kCompressedVersion, kZstdMethod}));
  append(out, bytes_of(static_cast<std::uint32_t>(kCompressedHeaderSize + size)));
  append(out, bytes_of(static_cast<std::uint32_t>(bundle.size())));
  append(out, hash);
  append(out, Bytes(payload).first(size));
  return out;
}

}  // namespace hfb
