#include "tools/conform/bundles.h"

#include <zlib.h>
#include <zstd.h>

#include <algorithm>

namespace hfb::tool::conform {
namespace {

void put(Blob& out, std::unsigned_integral auto number) { out += as_text(bytes_of(number)); }

Result<Blob> payload_of(const Blob& bundle, Method method) {
  const auto size = static_cast<uLong>(bundle.size());
  Blob payload(std::max<std::size_t>(compressBound(size), ZSTD_compressBound(size)), '\0');
  if (method == Method::zstd) {
    const std::size_t used = ZSTD_compress(payload.data(), payload.size(), bundle.data(), size, ZSTD_CLEVEL_DEFAULT);
    if (!ZSTD_isError(used)) return payload.substr(0, used);
  } else {
    auto used = static_cast<uLongf>(payload.size());
    const auto* in = reinterpret_cast<const Bytef*>(bundle.data());
    if (::compress(reinterpret_cast<Bytef*>(payload.data()), &used, in, size) == Z_OK) return payload.substr(0, used);
  }
  return fail(Errc::out_of_memory, "cannot compress a bundle");
}

}  // namespace

Blob pack(const Entries& entries, Packing packing) {
  std::size_t table_end = kImageOffsetOffset;
  for (const Entry& entry : entries) table_end += 3 * sizeof(std::uint64_t) + entry.id.size();

  Blob bundle(table_end, '\0');
  std::vector<std::uint64_t> offsets(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::size_t index = packing.images_reversed ? entries.size() - 1 - i : i;
    offsets[index] = align_up(bundle.size(), packing.alignment);
    bundle.resize(offsets[index]);
    bundle += entries[index].image;
  }

  Blob table = "__CLANG_OFFLOAD_BUNDLE__";
  put(table, entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    put(table, offsets[i]);
    put(table, entries[i].image.size());
    put(table, entries[i].id.size());
    table += entries[i].id;
  }
  return bundle.replace(0, table.size(), table);
}

Result<Blob> compress(const Blob& bundle, std::uint16_t version, Method method, const BundleHash& hash) {
  HFB_TRY(const Blob payload, payload_of(bundle, method));
  const Blob tail = concat(as_text(hash), payload);
  Blob out = "CCOB";
  put(out, version);
  put(out, static_cast<std::uint16_t>(method));
  const auto put_sizes = [&]<class Size>(Size inflated) {
    if (version > 1) put(out, static_cast<Size>(out.size() + 2 * sizeof(Size) + tail.size()));
    put(out, inflated);
  };
  if (version < 3) {
    put_sizes(static_cast<std::uint32_t>(bundle.size()));
  } else {
    put_sizes(std::uint64_t{bundle.size()});
  }
  return out + tail;
}

}  // namespace hfb::tool::conform
