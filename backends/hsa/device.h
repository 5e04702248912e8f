// One AMD GPU. What it does with modules and memory is in module.cpp and memory.cpp.
#pragma once

#include <functional>

#include "backends/hsa/ring.h"
#include "backends/hsa/transfer.h"

namespace hfb::hsa {

class HsaDevice final : public Device {
 public:
  // Making one touches no hardware. `on_first_use` is called before the GPU is given any work.
  HsaDevice(const Topology& topology, const Gpu& gpu, HostRanges& host_ranges, std::function<Status()> on_first_use);

  Result<std::unique_ptr<Module>> load(const ModuleSource& source) override;
  Result<std::unique_ptr<Queue>> create_queue(Priority priority) override;
  Result<std::unique_ptr<Memory>> allocate(const MemoryRequest& request) override;
  Result<std::unique_ptr<Memory>> pin(MutableBytes host, Coherence coherence) override;
  Status advise(Bytes range, Advice advice, const Device* here) override;
  Status write_now(MutableBytes to, Bytes from) override;
  bool knows(const void* address) override;
  std::optional<std::uint64_t> free_memory() override;
  Result<bool> can_access(const Device& owner) override;
  Status map_peer_memory(Memory& memory) override;

  const Topology& topology() const { return topology_; }
  const Gpu& gpu() const { return gpu_; }
  // Of a device of this backend or, for null, of the host.
  hsa_agent_t agent_of(const Device* device) const;

  const HostRanges& host_ranges() const { return host_ranges_; }
  DeviceStatus& status() { return status_; }
  SignalPool& signals() { return signals_; }
  StagingPool& staging() { return staging_; }
  DeviceHeap& heap() { return heap_; }

  // For the runtime's own work, which must not queue behind the program's.
  Result<Ring*> service_ring();

  // Waits for the work on the rings of that set.
  Status drain(RingSet rings);

  // On every ring. It does not wait.
  void collect_finished();

 private:
  // Needs the lock held.
  Result<std::shared_ptr<Ring>> add_ring(Priority priority);

  // A ring's users are counted by the copies of `ring`.
  std::unique_ptr<Queue> make_queue(std::shared_ptr<Ring> ring);

  const Topology& topology_;
  const Gpu& gpu_;
  HostRanges& host_ranges_;
  std::function<Status()> on_first_use_;
  DeviceStatus status_;
  SignalPool signals_;
  StagingPool staging_;
  DeviceHeap heap_;

  std::mutex mutex_;
  const std::size_t rings_per_priority_;
  std::vector<std::shared_ptr<Ring>> rings_;  // each made when first needed, and then kept
  Ring* service_ring_ = nullptr;
};

}  // namespace hfb::hsa
