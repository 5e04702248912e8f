#include <windows.h>
// It needs the types of the one above.
#include <bcrypt.h>

#include "runtime/format/codec/bundle_hash.h"

namespace hfb {

struct BundleHasher::State {
  BCRYPT_ALG_HANDLE algorithm = nullptr;
  BCRYPT_HASH_HANDLE hash = nullptr;
  NTSTATUS status = 0;  // the first failure
};

BundleHasher::BundleHasher() : state_(std::make_unique<State>()) {
  auto& [algorithm, hash, status] = *state_;
  status = BCryptOpenAlgorithmProvider(&algorithm, BCRYPT_MD5_ALGORITHM, nullptr, 0);
  if (BCRYPT_SUCCESS(status)) status = BCryptCreateHash(algorithm, &hash, nullptr, 0, nullptr, 0, 0);
}

BundleHasher::~BundleHasher() {
  if (state_->hash) BCryptDestroyHash(state_->hash);
  if (state_->algorithm) BCryptCloseAlgorithmProvider(state_->algorithm, 0);
}

void BundleHasher::add(Bytes bytes) {
  while (!bytes.empty() && BCRYPT_SUCCESS(state_->status)) {
    const auto size = static_cast<ULONG>(std::min<std::size_t>(bytes.size(), MAXLONG));
    state_->status =
        BCryptHashData(state_->hash, reinterpret_cast<UCHAR*>(const_cast<std::byte*>(bytes.data())), size, 0);
    bytes = bytes.subspan(size);
  }
}

Result<BundleHash> BundleHasher::finish() {
  constexpr ULONG kDigestSize = 16;
  std::array<UCHAR, kDigestSize> digest{};
  if (BCRYPT_SUCCESS(state_->status)) state_->status = BCryptFinishHash(state_->hash, digest.data(), kDigestSize, 0);
  if (!BCRYPT_SUCCESS(state_->status)) {
    return fail(Errc::unsupported, "Windows cannot compute the MD5 hash of a compressed bundle (status ",
                hex(static_cast<ULONG>(state_->status)), ')');
  }
  return read_at<BundleHash>(bytes_of(digest), 0, "the digest");
}

}  // namespace hfb
