// Memory that other processes of this user can map by its number. It goes with the last of them, however that one
// ends, so nothing is left behind. A system allows only a few thousand.
#pragma once

#include <memory>

#include "runtime/base/bytes.h"

namespace hfb {

std::uint32_t process_id();

// Safe from any thread. A forked child does not have it.
class SharedSegment {
 public:
  static constexpr std::size_t kSize = std::size_t{256} << 10;
  enum class Number : int {};

  // False on Windows, where the next two are Errc::unsupported.
  static bool exists();

  // It starts as zeros.
  static Result<std::unique_ptr<SharedSegment>> create();
  static Result<std::unique_ptr<SharedSegment>> open(Number number);

  SharedSegment(const SharedSegment&) = delete;
  SharedSegment& operator=(const SharedSegment&) = delete;
  ~SharedSegment();

  // Whether anyone has that one mapped.
  static bool is_alive(Number number);

  const Number number;
  std::byte* const start;

 private:
  SharedSegment(Number number, std::byte* start) : number(number), start(start) {}
};

}  // namespace hfb
