// Names bytes by their content, with XXH3's 128 bits. It catches accidents, and is no defence against forgery.
#pragma once

#include <compare>
#include <memory>

#include "runtime/base/bytes.h"

namespace hfb {

// Files hold it as it is laid out here.
struct ContentHash {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  auto operator<=>(const ContentHash&) const = default;
};

ContentHash hash_of(Bytes bytes);

// 32 hexadecimal digits, as `xxhsum -H2` prints them.
std::string to_string(const ContentHash& hash);

// The same hash, of bytes that arrive in pieces.
class Hasher {
 public:
  Hasher();
  ~Hasher();

  void add(Bytes bytes);
  ContentHash result() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hfb
