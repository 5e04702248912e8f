// A page of memory that other processes of this user can map by its number. It goes with the last of them, however
// that one ends, so nothing is left behind.
#pragma once

#include <memory>

#include "runtime/base/bytes.h"

namespace hfb {

std::uint32_t process_id();

// Safe from any thread. A forked child does not have it.
class SharedPage {
 public:
  static constexpr std::size_t kSize = 4096;
  enum class Number : int {};

  // False on Windows, where the next two are Errc::unsupported.
  static bool exists();

  // It starts as zeros.
  static Result<std::unique_ptr<SharedPage>> create();
  static Result<std::unique_ptr<SharedPage>> open(Number number);

  SharedPage(const SharedPage&) = delete;
  SharedPage& operator=(const SharedPage&) = delete;
  ~SharedPage();

  // Whether anyone else has it mapped.
  bool is_shared() const;

  const Number number;
  std::byte* const start;

 private:
  SharedPage(Number number, std::byte* start) : number(number), start(start) {}
};

}  // namespace hfb
