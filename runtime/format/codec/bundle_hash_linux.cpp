#include <md5.h>

#include "runtime/format/codec/bundle_hash.h"

namespace hfb {

struct BundleHasher::State : MD5_CTX {};

BundleHasher::BundleHasher() : state_(std::make_unique<State>()) { MD5Init(state_.get()); }
BundleHasher::~BundleHasher() = default;

void BundleHasher::add(Bytes bytes) {
  MD5Update(state_.get(), reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

Result<BundleHash> BundleHasher::finish() {
  std::array<std::uint8_t, MD5_DIGEST_LENGTH> digest{};
  MD5Final(digest.data(), state_.get());
  return read_at<BundleHash>(bytes_of(digest), 0, "the digest");
}

}  // namespace hfb
