// What hipRTC's entry points share. As with AMD's, they leave HIP's last error alone.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <new>

#include "hip/hiprtc.h"
#include "runtime/base/attempt.h"

namespace hfb::rtc {

// The C boundary.
hiprtcResult entry(const char* call, auto&& body) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return HIPRTC_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception& error) {
    report_exception(call, error);
    return HIPRTC_ERROR_INTERNAL_ERROR;
  }
}

// The live objects of one type. A handle is a number that is never given out again, so a stale one is always noticed.
template <class Handle, class Object>
class Handles {
 public:
  static Handle add(Object object) {
    const auto slot = std::make_shared<Slot>();
    slot->object = std::move(object);
    Table& all = table();
    const std::lock_guard lock(all.mutex);
    const auto handle = reinterpret_cast<Handle>(++all.count);  // NOLINT(performance-no-int-to-ptr)
    all.slots.emplace(handle, slot);
    return handle;
  }

  static bool remove(Handle handle) {
    const std::lock_guard lock(table().mutex);
    return table().slots.erase(handle) != 0;
  }

  // A whole entry point. Calls on one object take turns, and calls on others go on meanwhile.
  static hiprtcResult use(const char* call, Handle handle, hiprtcResult if_unknown, auto&& body) {
    return entry(call, [&]() -> hiprtcResult {
      const std::shared_ptr<Slot> slot = find(handle);
      if (!slot) return if_unknown;
      const std::lock_guard lock(slot->mutex);
      return body(slot->object);
    });
  }

 private:
  struct Slot {
    std::mutex mutex;
    Object object;
  };

  struct Table {
    std::mutex mutex;
    std::uintptr_t count = 0;
    std::map<Handle, std::shared_ptr<Slot>> slots;
  };

  // It is never destroyed, since static destructors may still call.
  static Table& table() {
    static auto* const kTable = new Table;
    return *kTable;
  }

  static std::shared_ptr<Slot> find(Handle handle) {
    const std::lock_guard lock(table().mutex);
    const auto found = table().slots.find(handle);
    return found == table().slots.end() ? nullptr : found->second;
  }
};

}  // namespace hfb::rtc
