// Passes calls on to a vendor's library, records them, and makes chosen ones fail.
//
// A call's site is a number for the path by which the runtime came to make it, and is the same in every run.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

namespace hfb::interposer {

// Ends the process if the real library lacks it.
void* real_function(const char* name);

// Null if it does.
void* real_function_if_any(const char* name);

// One call to a function that returns a status, of which 0 is success.
class Call {
 public:
  explicit Call(std::string_view function);

  // False if it is to fail without having any effect.
  bool reaches_driver() const;

  // Records the call. `real` is absent if it did not reach the driver. Returns what the caller gets.
  std::uint32_t finish(std::optional<std::uint32_t> real) const;

 private:
  std::string_view function_;
  std::uint64_t site_;
  std::optional<std::uint32_t> failure_;
};

// `Entry` gives a function's name and where its calls go.
template <class Status, class Entry, class Function>
struct Wrapper;

template <class Status, class Entry, class Result, class... Arguments>
struct Wrapper<Status, Entry, Result(Arguments...)> {
  static Result call(Arguments... arguments) {
    if constexpr (std::is_same_v<Result, Status>) {
      const Call call(Entry::kName);
      if (!call.reaches_driver()) return static_cast<Status>(call.finish(std::nullopt));
      return static_cast<Status>(call.finish(Entry::next()(arguments...)));
    } else {
      return Entry::next()(arguments...);
    }
  }
};

}  // namespace hfb::interposer

// Exports `name`, with the type of `target`. An indirect function can be defined without spelling out its parameters.
#define HFB_INTERPOSE(Status, name, target)                                                                         \
  struct Entry_##name {                                                                                             \
    static constexpr std::string_view kName = #name;                                                                \
    static auto* next() { return target; }                                                                          \
  };                                                                                                                \
  using Type_##name = std::remove_pointer_t<decltype(Entry_##name::next())>;                                        \
  extern "C" Type_##name* resolve_##name() {                                                                        \
    return ::hfb::interposer::Wrapper<Status, Entry_##name, Type_##name>::call;                                     \
  }                                                                                                                 \
  extern "C" Type_##name exported_##name __asm__(#name) __attribute__((ifunc("resolve_" #name), visibility("defaul" \
                                                                                                           "t")));
