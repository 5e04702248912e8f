#include "tests/rigs/amd_gpu/queue.h"

#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa_ext_amd.h>

#include <string_view>

#include "tests/rigs/amd_gpu/gfx9/chip.h"
#include "tests/rigs/amd_gpu/kernel_name.h"
#include "tests/rigs/amd_gpu/rocr_kernels.h"
#include "tests/rigs/amd_gpu/transfer_kernels.h"

namespace hfb::sim {
namespace {

constexpr u32 kPacketsPerTurn = 64;  // where they are not executed
constexpr u32 kPm4Format = 1;
constexpr u32 kReclaimsScratch = 1;

// The driver's exceptions, each as its bit in a queue's reasons.
constexpr i64 kWaveTrap = 1 << 1;
constexpr i64 kBadGroupSegmentSize = 1 << 16;

u32 packet_type(u16 header) { return bits(header, HSA_PACKET_HEADER_TYPE, HSA_PACKET_HEADER_WIDTH_TYPE); }

bool has_valid_flags(u16 header) {
  return bits(header, HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE, 2) <= HSA_FENCE_SCOPE_SYSTEM &&
         bits(header, HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE, 2) <= HSA_FENCE_SCOPE_SYSTEM && bits(header, 13, 3) == 0;
}

std::size_t fingerprint(const Dispatch& dispatch) {
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(dispatch.kernarg.data()), dispatch.kernarg.size()});
}

amd_signal_t& signal_at(hsa_signal_t handle, GpuView& memory) {
  const Window* window = memory.window(handle.handle, sizeof(amd_signal_t));
  if (!window || handle.handle % alignof(amd_signal_t) != 0) fatal("%#lx is not a signal", handle.handle);
  return *reinterpret_cast<amd_signal_t*>(window->at(handle.handle));
}

// The waiter may destroy a signal as soon as its value changes, so the event is looked up before.
template <class Change>
void change_and_interrupt(amd_signal_t& signal, Change change) {
  const bool has_event = signal.event_mailbox_ptr != 0;
  const EventId event = signal.event_id;
  change(signal.value);
  if (has_event) the<Events>().set(event);
}

}  // namespace

Queue::Queue(Node node, Address read_index, u64& doorbell, std::optional<ErrorPost> errors)
    : doorbell_(doorbell),
      node_(node),
      shared_(*reinterpret_cast<amd_queue_t*>(read_index - offsetof(amd_queue_t, read_dispatch_id))),
      errors_(errors),
      watches_kernargs_(settings_.execute || settings_.delay_ns != 0),
      memory_(node) {
  doorbell = last_doorbell_;
  // From gfx942 on, ROCr asserts that firmware offers to give scratch back. The capabilities follow the public part.
  if (const GpuModel& gpu = settings_.gpu(node); gpu.major == 9 && gpu.minor >= 4) {
    *reinterpret_cast<u32*>(&shared_.hsa_queue + 1) |= kReclaimsScratch;
  }
}

bool Queue::advance() {
  memory_.refresh();
  if (stopped_) return false;
  // A look at the doorbell takes its cache line from the producer, which a benchmark would notice.
  if (watches_kernargs_ || next_ == announced_) read_doorbell();
  if (watches_kernargs_) fingerprint_new_packets();

  const u32 limit = settings_.execute ? 1 : kPacketsPerTurn;
  u32 retired = 0;
  for (; retired < limit && next_ < announced_; ++retired) {
    Packet& packet = slot(next_);
    const u16 header = load_acquire(packet.header);
    if (packet_type(header) == HSA_PACKET_TYPE_INVALID || (watches_kernargs_ && fingerprints_.empty())) break;
    memory_.refresh();
    if (!settings_.delay_has_passed(started_ns_) || !process(packet, header)) break;
    retire(packet);
  }
  return retired > 0 || launch_.has_value();
}

Queue::Packet& Queue::slot(u64 index) const {
  return static_cast<Packet*>(shared_.hsa_queue.base_address)[index & (shared_.hsa_queue.size - 1)];
}

void Queue::read_doorbell() {
  const u64 value = load_acquire(doorbell_);
  if (value == last_doorbell_) return;
  last_doorbell_ = value;
  if (settings_.traces_packets) trace("doorbell queue=%lu value=%lu", shared_.hsa_queue.id, value);
  // Producers may ring out of order, so the value itself is no limit.
  announced_ = load_acquire(shared_.write_dispatch_id);
  check_ringing(value);
}

// Firmware that finds no packet when it is rung need not look again.
void Queue::check_ringing(u64 doorbell) const {
  if (doorbell >= announced_)
    fatal("the doorbell rang for packet %lu, but the write index is %lu", doorbell, announced_);
  if (doorbell >= next_ && packet_type(load_acquire(slot(doorbell).header)) == HSA_PACKET_TYPE_INVALID) {
    fatal("the doorbell rang for packet %lu before its header was written", doorbell);
  }
}

void Queue::check_order(const Packet& packet, u16 header) {
  if (!settings_.strict_order || judged_ > next_) return;
  ++judged_;
  const bool runs_kernel =
      packet_type(header) == HSA_PACKET_TYPE_KERNEL_DISPATCH && !is_rocr_kernel(read_dispatch(packet, memory_));
  if (const char* error = order_.judge({header, runs_kernel, packet.completion_signal.handle != 0})) {
    fatal("packet %lu, with header %#x, is out of order: %s", next_, header, error);
  }
}

void Queue::fingerprint_new_packets() {
  while (next_ + fingerprints_.size() < announced_ && fingerprints_.size() < shared_.hsa_queue.size) {
    const Packet& packet = slot(next_ + fingerprints_.size());
    const u32 type = packet_type(load_acquire(packet.header));
    if (type == HSA_PACKET_TYPE_INVALID) return;
    memory_.refresh();
    fingerprints_.push_back(type == HSA_PACKET_TYPE_KERNEL_DISPATCH ? fingerprint(read_dispatch(packet, memory_)) : 0);
  }
}

void Queue::check_kernarg_intact(const Dispatch& dispatch) {
  if (!watches_kernargs_ || fingerprint(dispatch) == fingerprints_.front()) return;
  fatal("the kernarg block of %s at %p was overwritten before the dispatch completed",
        kernel_name(dispatch.packet.kernel_object, memory_).c_str(), dispatch.packet.kernarg_address);
}

bool Queue::process(const Packet& packet, u16 header) {
  if (started_ns_ == 0 && packet.completion_signal.handle) started_ns_ = now_ns();
  if (has_valid_flags(header)) {
    check_order(packet, header);
    switch (packet_type(header)) {
      case HSA_PACKET_TYPE_KERNEL_DISPATCH: return process_dispatch(packet);
      case HSA_PACKET_TYPE_BARRIER_AND: return barrier_is_open(packet, true);
      case HSA_PACKET_TYPE_BARRIER_OR: return barrier_is_open(packet, false);
      case HSA_PACKET_TYPE_VENDOR_SPECIFIC: return process_vendor_packet(packet);
      default: break;
    }
  }
  fatal("bad packet header %#x", header);
}

bool Queue::process_dispatch(const Packet& packet) {
  const Dispatch dispatch = read_dispatch(packet, memory_);
  check_kernarg_intact(dispatch);
  try {
    if (is_rocr_kernel(dispatch)) {
      run_rocr_kernel(dispatch, memory_);
      return true;
    }
    if (!launch_) {
      if (!admit(dispatch)) return false;
      start(dispatch, packet);
    }
    if (launch_ && !launch_->advance()) return false;
    launch_.reset();
    if (settings_.execute) check_kernarg_intact(dispatch);
    // Scratch above ROCr's limit is only lent for one dispatch, and other queues may be waiting for it.
    if (packet.private_segment_size != 0 && (shared_.queue_properties & AMD_QUEUE_PROPERTIES_USE_SCRATCH_ONCE)) {
      ask_rocr(Request::kTakeScratchBack);
    }
    return true;
  } catch (const MemoryFault& fault) {
    stop_on_fault(dispatch, fault);
  } catch (const gfx9::Trap&) {
    report("%s trapped on GPU %u", kernel_name(packet.kernel_object, memory_).c_str(), node_ - 1);
    stop_on_error(Request::kTrap);
  }
  return false;
}

void Queue::start(const Dispatch& dispatch, const Packet& packet) {
  const auto name = [&] { return kernel_name(packet.kernel_object, memory_); };
  if (settings_.trace) trace_dispatch(dispatch, node_, memory_, *settings_.trace);
  if (settings_.traces_driver && !dispatch.kernarg.empty()) {
    const auto address = reinterpret_cast<Address>(packet.kernarg_address);
    trace("kernarg queue=%lu kernel=%s address=%#lx place=%s", shared_.hsa_queue.id, name().c_str(), address,
          memory_.window(address, 1)->vram_of ? "vram" : "host");
  }
  const GpuModel& gpu = settings_.gpu(node_);
  if ((!settings_.execute || !gfx9::can_execute(gpu)) && emulate_transfer(dispatch, memory_)) return;
  if (!settings_.execute) return;
  if (!gfx9::can_execute(gpu)) {
    fatal("cannot execute %s on gfx%u%x%x; SIM_EXECUTE=0 completes dispatches without executing them", name().c_str(),
          gpu.major, gpu.minor, gpu.stepping);
  }
  const gfx9::Origin origin{reinterpret_cast<Address>(&shared_), reinterpret_cast<Address>(&packet), next_,
                            is_cooperative ? &global_barrier_ : nullptr};
  launch_.emplace(dispatch, origin, gpu, memory_);
}

bool Queue::admit(const Dispatch& dispatch) {
  if (dispatch.packet.group_segment_size <= kLdsSize) return has_scratch_for(dispatch);
  report("%s asks for %u bytes of LDS, and there are %u", kernel_name(dispatch.packet.kernel_object, memory_).c_str(),
         dispatch.packet.group_segment_size, kLdsSize);
  stop_on_error(Request::kTooMuchLds);
  return false;
}

bool Queue::process_vendor_packet(const Packet& packet) {
  const u32 format = bits(packet.setup, 0, 8);
  if (format == kPm4Format) return true;  // ROCr only flushes caches with these
  if (format != HSA_AMD_PACKET_TYPE_BARRIER_VALUE)
    fatal("bad packet header %#x: vendor format %u", packet.header, format);
  const auto barrier = read_as<hsa_amd_barrier_value_packet_t>(&packet);
  if (!barrier.signal.handle) return true;
  const i64 value = load_acquire(signal_at(barrier.signal, memory_).value) & barrier.mask;
  switch (barrier.cond) {
    case HSA_SIGNAL_CONDITION_EQ: return value == barrier.value;
    case HSA_SIGNAL_CONDITION_NE: return value != barrier.value;
    case HSA_SIGNAL_CONDITION_LT: return value < barrier.value;
    case HSA_SIGNAL_CONDITION_GTE: return value >= barrier.value;
    default: fatal("bad condition %u in a barrier packet", barrier.cond);
  }
}

bool Queue::barrier_is_open(const Packet& packet, bool needs_all) {
  bool any = false;
  bool all = true;
  const auto barrier = read_as<hsa_barrier_and_packet_t>(&packet);
  for (const hsa_signal_t dependency : barrier.dep_signal) {
    if (!dependency.handle) continue;
    const bool done = load_acquire(signal_at(dependency, memory_).value) == 0;
    any |= done;
    all &= done;
  }
  return needs_all ? all : any;
}

// Like firmware, this stalls the packet until ROCr has given the queue enough scratch and cleared the signal.
bool Queue::has_scratch_for(const Dispatch& dispatch) {
  if (dispatch.packet.private_segment_size == 0) return true;
  if (load_acquire(signal_at(shared_.queue_inactive_signal, memory_).value) != 0) return false;
  const bool wave32 = dispatch.descriptor.is_wave32();
  const u64 bytes_per_wave = u64{shared_.compute_tmpring_size >> 12} * (settings_.gpu(node_).major >= 11 ? 256 : 1024);
  if (bytes_per_wave >= u64{dispatch.packet.private_segment_size} * (wave32 ? 32 : 64)) return true;
  ask_rocr(wave32 ? Request::kScratchWave32 : Request::kScratchWave64);
  return false;
}

void Queue::retire(Packet& packet) {
  if (settings_.traces_packets) {
    trace("packet queue=%lu header=%#06x setup=%u signal=%d", shared_.hsa_queue.id, packet.header, packet.setup,
          packet.completion_signal.handle != 0);
  }
  const hsa_signal_t completion = packet.completion_signal;  // at the same place in every kind of packet
  store_release(packet.header, HSA_PACKET_TYPE_INVALID);
  store_release(shared_.read_dispatch_id, ++next_);
  if (watches_kernargs_) fingerprints_.pop_front();
  if (completion.handle) {
    amd_signal_t& signal = signal_at(completion, memory_);
    if (shared_.queue_properties & AMD_QUEUE_PROPERTIES_ENABLE_PROFILING) {
      signal.start_ts = started_ns_;
      signal.end_ts = now_ns();
    }
    change_and_interrupt(signal, [](volatile i64& value) { __atomic_fetch_sub(&value, 1, __ATOMIC_ACQ_REL); });
  }
  started_ns_ = 0;
}

void Queue::ask_rocr(Request request) {
  change_and_interrupt(signal_at(shared_.queue_inactive_signal, memory_),
                       [request](volatile i64& value) { store_release(value, static_cast<i64>(request)); });
}

void Queue::stop_on_error(Request error) {
  stopped_ = true;
  launch_.reset();
  if (!errors_) return ask_rocr(error);
  store_release(*errors_->reasons, error == Request::kTrap ? kWaveTrap : kBadGroupSegmentSize);
  the<Events>().set(errors_->event);
}

void Queue::stop_on_fault(const Dispatch& dispatch, const MemoryFault& fault) {
  const std::string kernel =
      is_rocr_kernel(dispatch) ? "ROCr's copy or fill" : kernel_name(dispatch.packet.kernel_object, memory_);
  stopped_ = true;
  launch_.reset();
  raise_fault(node_, kernel.c_str(), fault);
}

}  // namespace hfb::sim
