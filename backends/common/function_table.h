// The functions of a vendor's library, which is opened on demand. A backend lists them once, in a struct:
//
//     struct Api {
//       FUNCTIONS(HFB_DECLARE_FUNCTION)
//       Status bind(const SharedLibrary& library) { FUNCTIONS(HFB_BIND_FUNCTION) return {}; }
//     };
#pragma once

#include <memory>
#include <mutex>

#include "runtime/base/os/shared_library.h"

#define HFB_DECLARE_FUNCTION(name) decltype(&::name) name;
#define HFB_BIND_FUNCTION(name) HFB_CHECK(library.bind(name, #name));

namespace hfb {

// Empty until fill_function_table() has succeeded.
template <class Api>
inline constinit Api function_table{};

// Safe from any thread, and to repeat.
template <class Api>
Status fill_function_table(const Result<SharedLibrary>& library) {
  HFB_CHECK(library);
  // Binding takes the dynamic loader's lock, so it happens outside ours.
  Api bound{};
  HFB_CHECK(bound.bind(*library));
  static constinit std::once_flag filled;
  std::call_once(filled, [&] { function_table<Api> = bound; });
  return {};
}

template <class Api, auto destroy>
struct HandleDestroyer {
  void operator()(auto* handle) const { (function_table<Api>.*destroy)(handle); }
};

// Owns a handle that is a pointer. `destroy` is a member of the Api.
template <class Api, class Raw, auto destroy>
using DriverHandle = std::unique_ptr<std::remove_pointer_t<Raw>, HandleDestroyer<Api, destroy>>;

}  // namespace hfb
