// What one device, its modules and its queues share.
#pragma once

#include "backends/level_zero/command_chain.h"
#include "backends/level_zero/device_clock.h"
#include "backends/level_zero/machine.h"

namespace hfb::level_zero {

struct GpuFacts {
  ze_device_handle_t handle;
  ze_device_properties_t properties;
  ze_device_memory_access_properties_t access;
  std::uint32_t queue_group;
};

// Owned by the device, which outlives everything that refers to it. Safe from any thread.
class Gpu : public GpuFacts {
 public:
  Gpu(Machine& machine, Context& context, const GpuFacts& facts)
      : GpuFacts(facts),
        machine(machine),
        context(context),
        clock(properties.timerResolution, properties.timestampValidBits) {}

  Result<std::unique_ptr<CommandChain>> create_chain(ze_command_queue_priority_t priority) {
    return CommandChain::create(context, handle, queue_group, priority);
  }

  // Copies and waits, on a chain that carries none of the program's work.
  Status copy_now(MutableBytes to, Bytes from);

  Status advise(Bytes range, ze_memory_advice_t advice);

  // Whether the driver can move the memory at this address to this GPU.
  bool moves(const void* address) const;

  Result<bool> can_access(const Gpu& owner) const;
  Result<bool> can_use(const MemoryNote& memory) const;

  // Whether no one else can write it, so that what this GPU has cached of it is never stale.
  bool owns(const MemoryNote& memory) const { return memory.gpu == this && memory.placement == Placement::device; }

  // Whether there is any memory that its kernels may use and it does not own.
  bool shares_memory() const { return machine.host_writable_count > 0 || uses_peers || uses_any_host_memory(); }

  // As it can where the system lets a GPU share the page tables of the process.
  bool uses_any_host_memory() const {
    return (access.sharedSystemAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW) != 0;
  }

  Machine& machine;
  Context& context;
  DeviceClock clock;
  std::atomic<bool> uses_peers = false;

 private:
  Result<CommandChain*> own_chain();

  std::mutex own_chain_mutex_;
  std::unique_ptr<CommandChain> own_chain_;
};

}  // namespace hfb::level_zero
