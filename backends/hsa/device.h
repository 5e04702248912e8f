// One AMD GPU. What it does with modules and memory is in module.cpp and memory.cpp.
#pragma once

#include <functional>

#include "backends/hsa/builtin/builtin_kernels.h"
#include "backends/hsa/ring.h"
#include "backends/hsa/staging.h"
#include "backends/hsa/textures.h"

namespace hfb::hsa {

class HsaDevice final : public Device {
 public:
  // Making one touches no hardware. `on_first_use` is called before the GPU is given any work.
  HsaDevice(Machine& machine, const Gpu& gpu, std::function<Status()> on_first_use);

  Result<std::unique_ptr<Module>> load(const ModuleSource& source) override;
  Status check_compiler() override;
  Result<std::unique_ptr<Queue>> create_queue(Priority priority) override;
  Result<std::unique_ptr<Queue>> create_masked_queue(const std::vector<bool>& mask) override;
  std::unique_ptr<Batch> create_batch() override { return std::make_unique<HsaBatch>(*this); }
  Result<std::unique_ptr<Memory>> allocate(const MemoryRequest& request) override;
  Result<std::unique_ptr<Memory>> pin(MutableBytes host, Coherence coherence) override;
  Status advise(Bytes range, Advice advice, const Device* here) override;
  Result<Advised> advice_for(Bytes range) override;
  VirtualMemory* virtual_memory() override { return virtual_memory_.get(); }
  Result<SharedMemoryName> share(MutableBytes memory) override;
  Result<std::unique_ptr<Memory>> attach(const SharedMemoryName& name, std::size_t size) override;
  Status write_now(MutableBytes to, Bytes from) override;
  bool knows(const void* address) override;
  std::optional<ForeignMemory> find_foreign(const void* address) override;
  NativeHandles native_handles() const override { return {0, gpu_.agent.handle}; }
  Result<std::unique_ptr<Queue>> adopt_queue(NativeQueue queue, Ownership ownership) override;
  Result<std::shared_ptr<Event>> adopt_event(NativeEvent event, Ownership ownership) override;
  Textures* textures() override { return info().texture_limits.side > 0 ? &textures_ : nullptr; }
  std::optional<std::uint64_t> free_memory() override;
  Result<bool> can_access(const Device& owner) override;
  Status map_peer_memory(Memory& memory) override;
  Result<PeerLink> link_to(const Device& owner) override;

  Machine& machine() const { return machine_; }
  const Topology& topology() const { return topology_; }
  const Gpu& gpu() const { return gpu_; }
  // Of a device of this backend or, for null, of the host.
  hsa_agent_t agent_of(const Device* device) const;

  DeviceStatus& status() { return status_; }
  SignalPool& signals() { return signals_; }
  StagingPool& staging() { return staging_; }
  DeviceHeap& heap() { return heap_; }

  // The one ring for the service or for cooperative launches.
  Result<Ring*> ring_for(RingUse use);

  // Each ring of another GPU has its own, since an errand waits there for all that its client holds.
  Result<Ring*> errands_for(const Ring& client);

  // They are loaded by the first call. Null if there are none for this GPU.
  Result<const BuiltinKernels*> builtin_kernels();

  // For the limit that only some chips have.
  Status check_grid(const Launch& launch) const {
    const std::uint64_t limit = gpu_.chip.max_blocks_yz;
    if (launch.grid[1] <= limit * launch.block[1] && launch.grid[2] <= limit * launch.block[2]) return {};
    return fail(Errc::invalid_configuration, "this GPU takes at most ", limit, " blocks in y and in z");
  }

  // Waits for the work on the rings of that set.
  Status drain(RingSet rings);

  // On every ring. It does not wait.
  void collect_finished();

  std::atomic<std::uint64_t> bytes_in_long_copies = 0;  // those that a copy engine could have done

 private:
  Result<std::unique_ptr<Module>> load_spirv(Bytes spirv);

  // Needs the lock held.
  Result<std::shared_ptr<Ring>> add_ring(RingUse use, Priority priority = Priority::normal);

  // A ring's users are counted by the copies of `ring`.
  std::unique_ptr<Queue> make_queue(std::shared_ptr<Ring> ring);

  Machine& machine_;
  const Topology& topology_;
  const Gpu& gpu_;
  std::function<Status()> on_first_use_;
  DeviceStatus status_;
  SignalPool signals_;
  StagingPool staging_;
  DeviceHeap heap_;
  std::unique_ptr<VirtualMemory> virtual_memory_;
  HsaTextures textures_{gpu_.agent};

  std::mutex mutex_;
  const std::size_t rings_per_priority_;
  std::vector<std::shared_ptr<Ring>> rings_;  // each made when first needed, and then kept
  std::map<const Ring*, std::shared_ptr<Ring>> errands_;

  std::mutex builtin_mutex_;
  std::unique_ptr<BuiltinKernels> builtin_kernels_;
  std::atomic<bool> has_builtin_answer_ = false;
};

}  // namespace hfb::hsa
