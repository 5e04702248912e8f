// Collects facts about the loaded modules without allocating under the loader's lock.
//
// `dl_iterate_phdr` holds a lock that `dlopen` takes after its own. An allocator that asks the loader about its caller,
// as heap profilers do, takes `dlopen`'s, so allocating in the callback deadlocks with a thread that loads a library.
#pragma once

#include <link.h>

#include <type_traits>
#include <vector>

namespace hfb {

// Calls `visit(module, add)` for each module, and returns all that it passed to `add`. `visit` must neither allocate
// nor throw. The walk is repeated until there is room for everything.
template <class T>
std::vector<T> collect_from_modules(auto visit) {
  static_assert(std::is_trivially_copyable_v<T>);
  std::vector<T> found;
  std::size_t count = 0;
  auto add = [&](const T& item) {
    if (++count <= found.capacity()) found.push_back(item);
  };
  auto step = [&](const dl_phdr_info& module) { visit(module, add); };
  do {
    found.clear();
    found.reserve(count);
    count = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* module, std::size_t, void* data) {
          (*static_cast<decltype(step)*>(data))(*module);
          return 0;
        },
        &step);
  } while (count > found.size());
  return found;
}

}  // namespace hfb
