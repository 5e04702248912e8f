// What one device, its modules and its queues share.
#pragma once

#include "backends/level_zero/command_chain.h"
#include "backends/level_zero/device_clock.h"

namespace hfb::level_zero {

// Owned by the device, which outlives everything that refers to it. Safe from any thread.
class Gpu {
 public:
  Gpu(Context& context, ze_device_handle_t handle, const ze_device_properties_t& properties, std::uint32_t queue_group)
      : context(context),
        handle(handle),
        properties(properties),
        clock(properties.timerResolution, properties.timestampValidBits),
        queue_group_(queue_group) {}

  Result<std::unique_ptr<CommandChain>> create_chain() { return CommandChain::create(context, handle, queue_group_); }

  // Copies and waits, on a chain that carries none of the program's work.
  Status copy_now(MutableBytes to, Bytes from) {
    const std::lock_guard lock(own_chain_mutex_);
    if (!own_chain_) {
      HFB_TRY(own_chain_, create_chain());
    }
    HFB_CHECK(own_chain_->append_copy({Visibility::host}, to, from));
    return own_chain_->finish();
  }

  Result<bool> can_access(const Gpu& owner) const {
    if (&owner == this) return true;
    ze_bool_t allowed = 0;
    HFB_CHECK(HFB_ZE(zeDeviceCanAccessPeer, handle, owner.handle, &allowed));
    return allowed != 0;
  }

  Context& context;
  ze_device_handle_t const handle;
  const ze_device_properties_t properties;
  DeviceClock clock;

 private:
  std::uint32_t queue_group_;
  std::mutex own_chain_mutex_;
  std::unique_ptr<CommandChain> own_chain_;
};

}  // namespace hfb::level_zero
