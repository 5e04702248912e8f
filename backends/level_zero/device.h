// One Intel GPU. What it does with modules, queues and memory is in module.cpp, queue.cpp and memory.cpp.
#pragma once

#include <atomic>
#include "backends/level_zero/command_chain.h"
#include "backends/level_zero/device_clock.h"
#include "backends/level_zero/host_pages.h"
#include "runtime/device/address_ranges.h"
#include "runtime/device/device.h"

namespace hfb::level_zero {

enum class Placement {
  device,  // for one GPU and its peers
  shared,  // for those and the host; the driver moves it between them
  host,    // for the host and the GPUs of one driver
  mapped,  // ordinary host memory that every driver has mapped
};

struct MemoryNote {
  Gpu* gpu;  // the one that it was made for
  Placement placement;
};

using KnownMemory = AddressRanges<MemoryNote>;

// What all the GPUs share, whichever driver they belong to. Owned by the backend, which outlives everything that refers
// to it. Safe from any thread.
struct Machine {
  std::vector<Gpu*> gpus;  // by driver; fixed once the backend is open
  KnownMemory known_memory;
  HostPages host_pages{gpus};

  // The allocations that the host can write behind the back of a GPU's caches.
  std::atomic<std::size_t> host_writable_count = 0;
};

struct GpuFacts {
  ze_device_handle_t handle;
  ze_device_properties_t properties;
  ze_device_memory_access_properties_t access;
  std::uint32_t queue_group;

  // As it can where the system lets a GPU share the page tables of the process.
  bool uses_any_host_memory() const {
    return (access.sharedSystemAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW) != 0;
  }
};

// It outlives its modules, queues and memory. Safe from any thread.
class Gpu final : public Device, public GpuFacts {
 public:
  // Fails, saying why, for a device that cannot run our kernels.
  static Result<std::unique_ptr<Gpu>> open(Machine& machine, Context& context, ze_device_handle_t handle);

  Gpu(Machine& machine, Context& context, const GpuFacts& facts, DeviceInfo info)
      : Device(std::move(info)),
        GpuFacts(facts),
        machine(machine),
        context(context),
        clock(properties.timerResolution, properties.timestampValidBits) {}

  Result<std::unique_ptr<Module>> load(const ModuleSource& source) override;
  Result<std::unique_ptr<Queue>> create_queue(Priority priority) override;
  Result<std::unique_ptr<Memory>> allocate(const MemoryRequest& request) override;
  Result<std::unique_ptr<Memory>> pin(MutableBytes host, Coherence coherence) override;
  Status advise(Bytes range, Advice advice, const Device* here) override;
  Status write_now(MutableBytes to, Bytes from) override;
  bool knows(const void* address) override;
  std::optional<ForeignMemory> find_foreign(const void* address) override;
  NativeHandles native_handles() const override { return {0, address_of(handle), address_of(context.handle.get())}; }
  Result<std::unique_ptr<Queue>> adopt_queue(NativeQueue queue, Ownership ownership) override;
  Result<std::shared_ptr<Event>> adopt_event(NativeEvent event, Ownership ownership) override;
  Result<bool> can_access(const Device& owner) override { return can_reach(static_cast<const Gpu&>(owner)); }
  Status map_peer_memory(Memory& memory) override;

  Result<std::unique_ptr<CommandChain>> create_chain(ze_command_queue_priority_t priority) {
    return CommandChain::create(context, handle, queue_group, priority);
  }

  // Copies and waits, on a chain that carries none of the program's work.
  Status copy_now(const Rows& to, const Rows& from, Shape shape);

  // For our own use, and so not listed. `placement` is any but Placement::mapped.
  Result<MemoryHandle> allocate_in_driver(Placement placement, std::size_t size,
                                          Coherence coherence = Coherence::usual) const;

  // Ours, or the program's own in this GPU's context.
  std::optional<KnownMemory::Range> find_memory(const void* address);

  // Whether the driver can move the memory at this address to this GPU.
  bool moves(const void* address);

  Result<bool> can_reach(const Gpu& owner) const;
  Result<bool> can_use(const MemoryNote& memory) const;

  // Whether no one else can write it, so that what this GPU has cached of it is never stale.
  bool owns(const MemoryNote& memory) const { return memory.gpu == this && memory.placement == Placement::device; }

  // Whether there is any memory that its kernels may use and it does not own.
  bool shares_memory() const {
    return machine.host_writable_count > 0 || uses_peers || uses_any_host_memory() || program_shares_driver;
  }

  Machine& machine;
  Context& context;
  DeviceClock clock;
  std::atomic<bool> uses_peers = false;

 private:
  Result<CommandChain*> own_chain();
  Status advise_driver(Bytes range, ze_memory_advice_t advice);
  Status check_reachable(Bytes value) const;

  std::mutex own_chain_mutex_;
  std::unique_ptr<CommandChain> own_chain_;
};

}  // namespace hfb::level_zero
