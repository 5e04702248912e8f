// What all the devices of a driver share.
#pragma once

#include "backends/common/deferred_release.h"
#include "backends/level_zero/compiler_stamp.h"
#include "backends/level_zero/signal_pool.h"
#include "runtime/base/bytes.h"

namespace hfb::level_zero {

// What kernels have printed. Intel's driver keeps it in a buffer of the kernel's, and writes it out when the host finds
// that very launch's signal set. A wait for any later signal prints nothing. Safe from any thread.
class PrintedOutput {
 public:
  // `launch` is the signal of a kernel that may print.
  void expect(SignalPtr launch);

  // Has the driver write out what finished launches have printed. It does not wait.
  Status flush();

 private:
  static constexpr std::size_t kFewestBetweenFlushes = 64;

  std::mutex mutex_;
  std::vector<SignalPtr> launches_;  // oldest first
  std::size_t flush_at_ = kFewestBetweenFlushes;
};

// See newer_api.h.
struct DriverFeatures {
  bool has_in_order_lists = false;
  bool maps_system_memory = false;
};

// Owned by the backend, which outlives everything that refers to it. Safe from any thread.
struct Context {
  Context(MaybeOwned<ContextHandle> context, const ze_driver_properties_t& properties, DriverFeatures features)
      : handle(std::move(context)), driver(properties), features(features) {}

  MaybeOwned<ContextHandle> handle;
  ze_driver_properties_t driver;
  DriverFeatures features;
  std::string compiler = compiler_stamp();
  SignalPool list_signals{handle.get(), Visibility::list};
  SignalPool host_signals{handle.get(), Visibility::host};
  PrintedOutput output;
  DeferredRelease deferred;

  SignalPool& signals(Visibility visibility) { return visibility == Visibility::host ? host_signals : list_signals; }

  // By us or by the program.
  Result<bool> has_allocated(const void* address) const {
    ze_memory_allocation_properties_t memory{ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
    HFB_CHECK(HFB_ZE(zeMemGetAllocProperties, handle.get(), address, &memory, nullptr));
    return memory.type != ZE_MEMORY_TYPE_UNKNOWN;
  }
};

}  // namespace hfb::level_zero
