// What all the devices of a driver share.
#pragma once

#include "backends/level_zero/signal_pool.h"
#include "backends/spirv/address_ranges.h"
#include "backends/spirv/deferred_release.h"

namespace hfb::level_zero {

// Owned by the backend, which outlives everything that refers to it. Safe from any thread.
struct Context {
  Context(ContextHandle context, const ze_driver_properties_t& properties)
      : handle(std::move(context)), driver(properties) {}

  ContextHandle handle;
  ze_driver_properties_t driver;
  SignalPool device_signals{handle.get(), Visibility::device};
  SignalPool host_signals{handle.get(), Visibility::host};
  spirv::AddressRanges known_memory;
  spirv::DeferredRelease deferred;

  SignalPool& signals(Visibility visibility) { return visibility == Visibility::host ? host_signals : device_signals; }
};

}  // namespace hfb::level_zero
