// The hash in a compressed bundle's header: the first 8 bytes of the MD5 of the whole plain bundle.
#pragma once

#include <array>
#include <memory>

#include "runtime/base/bytes.h"

namespace hfb {

using BundleHash = std::array<std::byte, 8>;

class BundleHasher {
 public:
  BundleHasher();
  ~BundleHasher();

  void add(Bytes bytes);

  // Call it once. It fails only where the system has no MD5 to give.
  Result<BundleHash> finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

inline Result<BundleHash> hash_of_bundle(Bytes bundle) {
  BundleHasher hasher;
  hasher.add(bundle);
  return hasher.finish();
}

}  // namespace hfb
