#include "tests/support/bundles.h"

#include <zlib.h>
#include <zstd.h>

#include "runtime/base/bytes.h"

namespace hfb::test {
namespace {

template <class T>
std::string field(auto value) {
  return std::string(as_text(bytes_of(static_cast<T>(value))));
}

std::string compress(const std::string& data, Method method) {
  std::string out(2 * data.size() + 1024, '\0');
  auto size = static_cast<uLongf>(out.size());
  if (method == Method::zstd) {
    size = static_cast<uLongf>(ZSTD_compress(out.data(), out.size(), data.data(), data.size(), 3));
  } else {
    ::compress(reinterpret_cast<Bytef*>(out.data()), &size, reinterpret_cast<const Bytef*>(data.data()),
               static_cast<uLong>(data.size()));
  }
  return out.substr(0, size);
}

}  // namespace

std::string make_bundle(const std::vector<BundleEntry>& entries, std::size_t alignment) {
  std::string table = "__CLANG_OFFLOAD_BUNDLE__" + field<std::uint64_t>(entries.size());
  std::size_t table_size = table.size();
  for (const BundleEntry& entry : entries) table_size += 3 * sizeof(std::uint64_t) + entry.id.size();

  std::string bundle(table_size, '\0');
  for (const BundleEntry& entry : entries) {
    bundle.resize(align_up(bundle.size(), alignment));
    for (const std::size_t number : {bundle.size(), entry.image.size(), entry.id.size()}) {
      table += field<std::uint64_t>(number);
    }
    table += entry.id;
    bundle += entry.image;
  }
  return bundle.replace(0, table_size, table);
}

std::string compress_bundle(const std::string& bundle, int version, Method method) {
  const std::string payload = compress(bundle, method);
  std::string header = "CCOB" + field<std::uint16_t>(version) + field<Method>(method);
  if (version == 1) header += field<std::uint32_t>(bundle.size());
  if (version == 2) header += field<std::uint32_t>(24 + payload.size()) + field<std::uint32_t>(bundle.size());
  if (version >= 3) header += field<std::uint64_t>(32 + payload.size()) + field<std::uint64_t>(bundle.size());
  return header + field<std::uint64_t>(0) + payload;
}

}  // namespace hfb::test
