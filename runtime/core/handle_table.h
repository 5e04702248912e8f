// The objects behind one kind of HIP handle.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "runtime/base/result.h"
#include "runtime/base/spin_mutex.h"

namespace hfb::hip {

// A handle is a serial number that is no valid address and is never used twice, so a stale or foreign one is an error
// and not a crash.
inline constexpr std::uintptr_t kFirstHandle = std::uintptr_t{1} << 60;
inline bool is_handle(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer) >= kFirstHandle; }

inline constinit std::atomic<std::uintptr_t> last_handle = kFirstHandle;

// Later ones compare greater.
template <class Handle>
Handle new_handle() {
  return reinterpret_cast<Handle>(last_handle += alignof(std::max_align_t));
}

// Safe from any thread. Objects are never destroyed under its lock.
template <class Handle, class Object>
class HandleTable {
 public:
  // `kind` names the object in errors. `stale` is the error for a handle that once was one, and `foreign` for any
  // other.
  explicit HandleTable(std::string_view kind, Errc stale = Errc::stale_handle, Errc foreign = Errc::invalid_handle)
      : kind_(kind), stale_(stale), foreign_(foreign) {}

  Handle add(std::shared_ptr<Object> object) { return add_as(new_handle<Handle>(), std::move(object)); }

  // For a handle that has to be an address, which the object must own.
  Handle add_as(Handle handle, std::shared_ptr<Object> object) {
    const std::lock_guard lock(mutex_);
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  Result<std::shared_ptr<Object>> find(Handle handle) {
    const std::lock_guard lock(mutex_);
    const auto found = objects_.find(handle);
    if (found == objects_.end()) return unknown(handle);
    return found->second;
  }

  // For a question that takes no time, and so needs no share in the object. False if there is none.
  bool holds_for(Handle handle, bool (Object::*question)() const) {
    const std::lock_guard lock(mutex_);
    const auto found = objects_.find(handle);
    return found != objects_.end() && (*found->second.*question)();
  }

  Result<std::shared_ptr<Object>> remove(Handle handle) {
    const std::lock_guard lock(mutex_);
    auto node = objects_.extract(handle);
    if (!node) return unknown(handle);
    return std::move(node.mapped());
  }

  std::vector<std::shared_ptr<Object>> all() {
    std::vector<std::shared_ptr<Object>> objects;
    const std::lock_guard lock(mutex_);
    objects.reserve(objects_.size());
    for (const auto& [handle, object] : objects_) objects.push_back(object);
    return objects;
  }

  void remove_if(auto matches) {
    std::vector<std::shared_ptr<Object>> removed;
    const std::lock_guard lock(mutex_);
    std::erase_if(objects_,
                  [&](const auto& entry) { return matches(*entry.second) && removed.emplace_back(entry.second); });
  }

 private:
  Error unknown(Handle handle) const {
    return fail(is_handle(handle) ? stale_ : foreign_, hex(handle), " is not a ", kind_, ", or it has been destroyed");
  }

  std::string_view kind_;
  Errc stale_, foreign_;
  SpinMutex mutex_;
  std::unordered_map<Handle, std::shared_ptr<Object>> objects_;
};

}  // namespace hfb::hip
