// What all the devices of a driver share.
#pragma once

#include "backends/level_zero/compiler_stamp.h"
#include "backends/level_zero/printed_output.h"
#include "backends/spirv/deferred_release.h"
#include "runtime/device/address_ranges.h"

namespace hfb::level_zero {

class Gpu;

// Each range with the GPU whose memory it is, or null for the host's.
using KnownMemory = AddressRanges<Gpu*>;

// Owned by the backend, which outlives everything that refers to it. Safe from any thread.
struct Context {
  Context(ContextHandle context, const ze_driver_properties_t& properties)
      : handle(std::move(context)), driver(properties) {}

  ContextHandle handle;
  ze_driver_properties_t driver;
  std::string compiler = compiler_stamp();
  SignalPool device_signals{handle.get(), Visibility::device};
  SignalPool host_signals{handle.get(), Visibility::host};
  PrintedOutput output;
  KnownMemory known_memory;
  spirv::DeferredRelease deferred;

  SignalPool& signals(Visibility visibility) { return visibility == Visibility::host ? host_signals : device_signals; }
};

}  // namespace hfb::level_zero
