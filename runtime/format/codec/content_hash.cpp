#include "runtime/format/codec/content_hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <cinttypes>
#include <cstdio>

namespace hfb {
namespace {

ContentHash from(XXH128_hash_t hash) { return {hash.high64, hash.low64}; }

}  // namespace

ContentHash hash_of(Bytes bytes) { return from(XXH3_128bits(bytes.data(), bytes.size())); }

std::string to_string(const ContentHash& hash) {
  std::array<char, 2 * sizeof hash + 1> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
  return digits.data();
}

struct Hasher::State : XXH3_state_t {};

Hasher::Hasher() : state_(std::make_unique<State>()) { XXH3_128bits_reset(state_.get()); }
Hasher::~Hasher() = default;

void Hasher::add(Bytes bytes) { XXH3_128bits_update(state_.get(), bytes.data(), bytes.size()); }
ContentHash Hasher::result() const { return from(XXH3_128bits_digest(state_.get())); }

}  // namespace hfb
