#include "tools/conform/bundles.h"

#include <zlib.h>
#include <zstd.h>

#include <algorithm>

#include "runtime/format/codec/bundle_hash.h"
#include "tools/conform/isolation.h"

namespace hfb::tool::conform {
namespace {

void put(Blob& out, std::unsigned_integral auto number) { out += as_text(bytes_of(number)); }

const std::uint8_t* octets(const Blob& blob) { return reinterpret_cast<const std::uint8_t*>(blob.data()); }

Blob hash_of(const Blob& bundle) {
  const Result<BundleHash> hash = hash_of_bundle(as_bytes(bundle));
  insist(static_cast<bool>(hash), "there is no MD5");
  return Blob(as_text(*hash));
}

Blob payload_of(const Blob& bundle, Method method) {
  std::size_t size = std::max(compressBound(bundle.size()), ZSTD_compressBound(bundle.size()));
  Blob payload(size, '\0');
  if (method == Method::zlib) {
    const int status = ::compress(reinterpret_cast<Bytef*>(payload.data()), &size, octets(bundle), bundle.size());
    insist(status == Z_OK, "zlib cannot compress");
  } else {
    size = ZSTD_compress(payload.data(), size, bundle.data(), bundle.size(), ZSTD_CLEVEL_DEFAULT);
    insist(!ZSTD_isError(size), "zstd cannot compress");
  }
  return payload.substr(0, size);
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

Blob compress(const Blob& bundle, std::uint16_t version, Method method) {
  const Blob tail = hash_of(bundle) + payload_of(bundle, method);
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
