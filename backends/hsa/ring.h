// One hardware queue, and what its packets hold until they have completed.
//
// Two things must outlive the packet that names them, and the read index proves neither, since it moves when a packet
// is fetched and not when it completes. Argument blocks are therefore handed out in chunks, each closed by a barrier
// whose signal says when the chunk is free again. Signals and staging memory stay with a barrier in the same way.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include "backends/hsa/batch.h"
#include "backends/hsa/hostcall.h"
#include "backends/hsa/kernarg_memory.h"
#include "backends/hsa/kernel.h"
#include "backends/hsa/memory.h"
#include "backends/hsa/signal.h"
#include "runtime/base/spin_mutex.h"

namespace hfb::hsa {

class HsaDevice;

enum class RingUse {
  streams,
  masked_streams,
  service,      // the runtime's own work, which must not queue behind the program's
  errands,      // transfers for one ring of another GPU, which cannot reach this one's memory
  cooperative,  // ROCr's one queue whose kernels the driver never shares the GPU with
  adopted,      // on a queue of the program's, for as long as a stream has it
};

// Packets run one after another. Safe from any thread; several streams can share it.
class Ring {
 public:
  // `id` is its bit in a RingSet. An adopted one has no queue yet.
  static Result<std::unique_ptr<Ring>> create(HsaDevice& device, RingSet id, RingUse use, Priority priority);
  ~Ring();

  RingSet id() const { return id_; }
  RingUse use() const { return use_; }
  Priority priority() const { return priority_; }
  HsaDevice& device() const { return device_; }

  // Both are for an adopted ring. Its packets have completed when it is detached.
  Status attach(hsa_queue_t& queue, Ownership ownership);
  void detach();

  // From now on the program may write packets too.
  Result<hsa_queue_t*> share();

  // It has an entry for each unit that a block runs on. Both need the device's lock held.
  const std::vector<bool>& mask() const { return mask_; }
  Status set_mask(const std::vector<bool>& mask);

  Status dispatch(const HsaKernel& kernel, const Launch& launch, Acquire acquire = Acquire::as_needed);

  // On the cooperative ring.
  Status dispatch_cooperative(const HsaKernel& kernel, const Launch& launch);

  // For a built-in kernel whose input travels with its arguments, and so needs no barrier to say when it has been read.
  // `prepare` fills the `size` bytes that it is given, and returns the BuiltinCall.
  static constexpr std::size_t kMostInlineData = 1024;
  Status dispatch_with_data(std::size_t size, const auto& prepare) {
    const std::lock_guard lock(mutex_);
    HFB_TRY(const MutableBytes data, take_data_block(size));
    UnderLock target{*this};
    return prepare(data).add_to(target);
  }

  // Adds the batch and a barrier, and returns the barrier's signal. The doorbell rings once, unless the ring is full.
  Result<SignalRef> run(const HsaBatch& batch);

  // Adds a barrier that waits for `dependency`, if there is one, and returns its signal. `resource` is held until the
  // barrier has completed. After it, the host, the copy engines and this GPU all see one another's writes.
  Result<SignalRef> barrier(SignalRef dependency = nullptr, std::shared_ptr<const void> resource = nullptr);

  // The same with a pending signal of the caller's, so that it fails only on a lost device.
  Status hold(std::shared_ptr<const void> resource, SignalRef done);

  // Adds a barrier that waits for a signal of any GPU.
  Status wait_for(HsaDevice& source, const SignalRef& signal);

  // The same for a barrier of `source`. Within one GPU that has made the caches coherent already, so this takes a
  // packet with no fence and no signal, or none at all.
  Status follow(const Ring& source, const SignalRef& barrier);

  // Has `add_work` give work to another ring, which runs after all that is here now and before all that comes later.
  // Once that work is queued, it fails only on a lost device.
  Status detour(Ring& other, const std::function<Status()>& add_work);

  // A copy engine serves all streams in order, and ROCr's loader too, so a copy that sat there waiting for a kernel
  // would hold them all up. This says whether the ring holds nothing, or only copies that are under way.
  bool is_free_for_engine();

  // If that is so, calls `start` with what the copy must wait for, which may be null. It costs a packet only once
  // something else follows the copy. `resource` is held until the copy has cleared `done`.
  Result<bool> start_copy(const SignalRef& done, std::shared_ptr<const void> resource,
                          const std::function<Status(const Signal*)>& start);

  // A signal for all the work so far. It adds a barrier only if the last packet is not one.
  Result<SignalRef> tail();

  // The same for the host alone, which can as well wait for a copy engine's signal.
  Result<SignalRef> tail_for_host();

  Status synchronize();

  // Lets go of what completed barriers still hold. It does not wait.
  void collect_finished();

 private:
  static constexpr std::size_t kChunkSize = kKernargChunkSize;
  static constexpr std::size_t kChunkCount = 8;

  static constexpr std::size_t kMostUnsignalled = 32;

  // Or a copy on an engine.
  struct PendingBarrier {
    SignalRef done;  // null if it has no signal, and so has completed when a later one has
    SignalRef dependency;
    std::shared_ptr<const void> resource;
  };

  struct PrintJob;

  struct UnderLock {
    Ring& ring;
    Status dispatch(const HsaKernel& kernel, const Launch& launch, Acquire acquire) const {
      return ring.add_dispatch(kernel, launch, acquire);
    }
  };

  Ring(HsaDevice& device, RingSet id, RingUse use, Priority priority);

  static void on_error(hsa_status_t status, hsa_queue_t*, void* self);

  // These need the lock held.
  Result<std::size_t> reserve_slots(std::size_t wanted);
  Status wait_for_room();
  std::byte* slot_at(std::uint64_t index) const;
  template <class Packet>
  Packet& fill_slot(const Packet& packet);
  void ring_doorbell();
  Status add_barrier(std::uint16_t header, const Signal* done, const Signal* dependency);
  Status order_after_copies();
  Result<SignalRef> add_pending_barrier(PendingBarrier barrier);
  std::uint16_t next_dispatch_header(Acquire acquire);
  void publish_dispatch(const hsa_kernel_dispatch_packet_t& packet, std::byte* arguments, Acquire acquire);
  Status add_part(const HsaBatch::Part& part);
  Status add_dispatch(const HsaKernel& kernel, const Launch& launch, Acquire acquire = Acquire::as_needed);
  Status add_printing_dispatch(const HsaKernel& kernel, const Launch& launch);
  Result<MutableBytes> take_kernarg_block(std::size_t size, std::size_t alignment);
  Result<MutableBytes> take_data_block(std::size_t size);
  Status open_next_chunk(std::size_t size);
  Status prepare_services(const HsaKernel& kernel);
  void retire_barriers();
  bool holds_only_copies() const;

  HsaDevice& device_;
  DeviceStatus& status_;
  const RingSet id_;
  const RingUse use_;
  const Priority priority_;
  const bool always_acquires_from_system_;
  hsa_queue_t* queue_ = nullptr;
  std::vector<bool> mask_;
  std::mutex detour_mutex_;  // taken first

  SpinMutex mutex_;
  bool owns_queue_ = true;
  bool is_shared_ = false;
  std::uint64_t write_index_ = 0;
  std::uint64_t announced_ = 0;   // the write index when the doorbell last rang
  std::uint64_t read_index_ = 0;  // as last seen; reading the real one costs a cache miss

  std::optional<std::uint64_t> acquired_at_;  // completions_seen_by_host, at the last kernel; absent before the first

  KernargMemory kernargs_;
  std::array<Signal, kChunkCount> chunk_free_;
  std::size_t chunk_ = 0;
  std::size_t chunk_used_ = 0;

  std::deque<PendingBarrier> pending_;
  std::size_t unsignalled_ = 0;  // at the end of pending_
  SignalRef tail_;               // the last packet's; null if it has none, or if the program may have added one
  SignalRef last_copy_;          // of an engine, if no packet has followed it

  std::unique_ptr<Hostcall> hostcall_;
  std::unique_ptr<PrintfBuffer> printf_buffer_;
  std::unique_ptr<Memory> grid_state_;
  RingResources resources_{};

  std::mutex print_mutex_;
  std::deque<const PrintJob*> print_jobs_;  // oldest first
};

}  // namespace hfb::hsa
