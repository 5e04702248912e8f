// One AQL queue, as the GPU's firmware sees it.
#pragma once

#include <hsa/amd_hsa_queue.h>

#include <deque>
#include <optional>

#include "tests/rigs/amd_gpu/dispatch.h"
#include "tests/rigs/amd_gpu/engine.h"
#include "tests/rigs/amd_gpu/events.h"
#include "tests/rigs/amd_gpu/gfx9/launch.h"
#include "tests/rigs/amd_gpu/packet_order.h"
#include "tests/rigs/amd_gpu/settings.h"

namespace hfb::sim {

// Where a driver that supports debuggers posts a queue's errors.
struct ErrorPost {
  volatile i64* reasons;
  EventId event;
};

class Queue final : public Engine {
 public:
  // Firmware is told where the read index lies, and finds ROCr's structure from that. Both the structure and the
  // doorbell must outlive the queue. Without a post, errors go to the inactive signal.
  Queue(Node node, Address read_index, u64& doorbell, std::optional<ErrorPost> errors);

  bool advance() override;

 private:
  using Packet = hsa_kernel_dispatch_packet_t;

  // Values of the inactive signal, by which firmware asks ROCr for help or reports an error.
  enum class Request : i64 {
    kScratchWave64 = 0x1,
    kScratchWave32 = 0x401,
    kTakeScratchBack = 0x200,
    kTooMuchLds = 0x4,
    kTrap = 0x8000'0000,
  };

  Packet& slot(u64 index) const;
  void read_doorbell();
  void check_ringing(u64 doorbell) const;
  void check_order(const Packet& packet, u16 header);
  void fingerprint_new_packets();
  void check_kernarg_intact(const Dispatch& dispatch);

  // These return whether the packet is finished.
  bool process(const Packet& packet, u16 header);
  bool process_dispatch(const Packet& packet);
  bool process_vendor_packet(const Packet& packet);
  bool barrier_is_open(const Packet& packet, bool needs_all);

  // False if the kernel cannot start, for now or for good.
  bool admit(const Dispatch& dispatch);
  bool has_scratch_for(const Dispatch& dispatch);
  void start(const Dispatch& dispatch, const Packet& packet);
  void retire(Packet& packet);
  void ask_rocr(Request request);
  void stop_on_error(Request error);
  void stop_on_fault(const Dispatch& dispatch, const MemoryFault& fault);

  const u64& doorbell_;
  u64 last_doorbell_ = ~u64{0};

  const Settings& settings_ = the<Settings>();
  const Node node_;
  amd_queue_t& shared_;
  const std::optional<ErrorPost> errors_;
  const bool watches_kernargs_;
  GpuView memory_;
  PacketOrder order_;
  gfx9::GlobalBarrier global_barrier_;

  u64 next_ = 0;       // the read index
  u64 judged_ = 0;     // how many packets order_ has seen
  u64 announced_ = 0;  // the write index when the doorbell last rang
  // For the packets from next_ on, a hash of the kernarg block as it was when the packet was first seen.
  std::deque<std::size_t> fingerprints_;
  u64 started_ns_ = 0;                  // when the present packet's turn came, if that matters
  std::optional<gfx9::Launch> launch_;  // the present packet, once it is executing
  bool stopped_ = false;
};

}  // namespace hfb::sim
