// One AQL queue, as the GPU's firmware sees it.
#pragma once

#include <hsa/amd_hsa_queue.h>

#include <deque>
#include <optional>

#include "tests/rigs/amd_gpu/dispatch.h"
#include "tests/rigs/amd_gpu/gfx9/launch.h"
#include "tests/rigs/amd_gpu/packet_order.h"
#include "tests/rigs/amd_gpu/settings.h"

namespace hfb::sim {

// Only the doorbell is shared. Everything else is used under the packet processor's lock.
class Queue {
 public:
  // Borrows `shared`, which ROCr keeps until it has destroyed the queue.
  Queue(Node node, amd_queue_t& shared);

  u64* doorbell() { return &doorbell_; }
  void set_paused(bool paused) { paused_ = paused; }

  // Does a bounded amount of work and never waits. False if there was none that it could do.
  bool advance();

 private:
  using Packet = hsa_kernel_dispatch_packet_t;

  // Values of the inactive signal, by which firmware asks ROCr for help or reports an error.
  enum class Request : i64 {
    kScratchWave64 = 0x1,
    kScratchWave32 = 0x401,
    kTooMuchLds = 0x4,
    kTrap = 0x8000'0000,
  };

  Packet& slot(u64 index) const;
  void read_doorbell();
  void check_ringing(u64 doorbell) const;
  void check_order(const Packet& packet, u16 header);
  void fingerprint_new_packets();
  void check_kernarg_intact(const Dispatch& dispatch);
  bool delay_has_passed();

  // These return whether the packet is finished.
  bool process(const Packet& packet, u16 header);
  bool process_dispatch(const Packet& packet);
  bool process_vendor_packet(const Packet& packet);
  bool barrier_is_open(const Packet& packet, bool needs_all);

  // False if the kernel cannot start, for now or for good.
  bool admit(const Dispatch& dispatch);
  bool has_scratch_for(const Dispatch& dispatch);
  void retire(Packet& packet);
  void ask_rocr(Request request);
  void stop_on_error(Request error);
  void stop_on_fault(const Dispatch& dispatch, const MemoryFault& fault);

  alignas(64) u64 doorbell_ = ~u64{0};
  alignas(64) u64 last_doorbell_ = ~u64{0};

  const Settings& settings_ = the<Settings>();
  const Node node_;
  amd_queue_t& shared_;
  const bool executes_;
  const bool watches_kernargs_;
  GpuView memory_;
  PacketOrder order_;

  u64 next_ = 0;       // the read index
  u64 judged_ = 0;     // how many packets order_ has seen
  u64 announced_ = 0;  // the write index when the doorbell last rang
  // For the packets from next_ on, a hash of the kernarg block as it was when the packet was first seen.
  std::deque<std::size_t> fingerprints_;
  u64 started_ns_ = 0;                  // when the present packet's turn came, if that matters
  std::optional<gfx9::Launch> launch_;  // the present packet, once it is executing
  bool paused_ = false;
  bool stopped_ = false;
};

}  // namespace hfb::sim
