#include "backends/hsa/ring.h"

#include "backends/hsa/device.h"

namespace hfb::hsa {
namespace {

// ROCr writes every slot when it makes a queue, so a deeper one would slow the first launch.
constexpr std::uint32_t kRingSize = 1024;
constexpr std::size_t kPacketSize = 64;
constexpr std::uint64_t kPrefetchDistance = 4;
constexpr unsigned kTriesPerExamination = 1024;

constexpr std::uint16_t make_header(hsa_packet_type_t type, hsa_fence_scope_t acquire, hsa_fence_scope_t release) {
  return static_cast<std::uint16_t>(type << HSA_PACKET_HEADER_TYPE | 1 << HSA_PACKET_HEADER_BARRIER |
                                    acquire << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                                    release << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE);
}

// The host may have written pinned or managed memory at any time, so every kernel acquires from the whole system. Its
// own writes reach the host with the barrier that the host waits on.
constexpr std::uint16_t kDispatchHeader =
    make_header(HSA_PACKET_TYPE_KERNEL_DISPATCH, HSA_FENCE_SCOPE_SYSTEM, HSA_FENCE_SCOPE_AGENT);
constexpr std::uint16_t kBarrierHeader =
    make_header(HSA_PACKET_TYPE_BARRIER_AND, HSA_FENCE_SCOPE_SYSTEM, HSA_FENCE_SCOPE_SYSTEM);

Error describe_queue_error(hsa_status_t status, const HsaDevice& device) {
  const std::string where = concat(" on device ", device.ordinal(), " (", status_name(status), ")");
  switch (static_cast<int>(status)) {
    case HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION:
    case HSA_STATUS_ERROR_MEMORY_FAULT: return fail(Errc::device_fault, "a kernel used an invalid address", where);
    case HSA_STATUS_ERROR_EXCEPTION:
      return fail(Errc::kernel_aborted, "a kernel trapped, as a failed assert or an abort does,", where);
    case HSA_STATUS_ERROR_OUT_OF_RESOURCES:
      return fail(Errc::kernel_aborted, "there is not enough scratch memory for a kernel", where);
    default: return fail(Errc::kernel_aborted, "a queue stopped", where);
  }
}

// With no callback, ROCr aborts the process.
void on_queue_error(hsa_status_t status, hsa_queue_t*, void* data) {
  auto& device = *static_cast<HsaDevice*>(data);
  device.health().report(describe_queue_error(status, device));
}

}  // namespace

Ring::Ring(HsaDevice& device, RingSet id) : device_(device), health_(device.health()), id_(id) {}

Ring::~Ring() {
  if (queue_) api().queue_destroy(queue_);
}

Result<std::unique_ptr<Ring>> Ring::create(HsaDevice& device, RingSet id) {
  const Gpu& gpu = device.gpu();
  std::unique_ptr<Ring> ring(new Ring(device, id));
  HFB_TRY(ring->kernargs_,
          PoolMemory::allocate(device.topology().kernarg_memory, kChunkCount * kChunkSize, {gpu.agent}));
  for (Signal& signal : ring->chunk_free_) {
    HFB_TRY(signal, create_signal(0));
  }
  HFB_CHECK(check(api().queue_create(gpu.agent, std::min(kRingSize, gpu.max_queue_size), HSA_QUEUE_TYPE_MULTI,
                                     on_queue_error, &device, UINT32_MAX, UINT32_MAX, &ring->queue_),
                  "create a queue"));
  // This makes the packet processor stamp the time into completion signals, which events need.
  HFB_CHECK(check(api().amd_profiling_set_profiler_enabled(ring->queue_, 1), "turn on a queue's timestamps"));
  ring->resources_.queue = ring->queue_;
  return ring;
}

// One slot is left free, since the packet processor may still be reading the one that it has just given up.
Status Ring::wait_for_room() {
  HFB_CHECK(health_.status());
  for (unsigned tries = 0; write_index_ - read_index_ >= queue_->size - 1; ++tries) {
    back_off(tries);
    HFB_CHECK(tries % kTriesPerExamination == kTriesPerExamination - 1 ? health_.examine() : health_.status());
    read_index_ = api().queue_load_read_index_scacquire(queue_);
  }
  return {};
}

std::byte* Ring::slot_at(std::uint64_t index) const {
  return static_cast<std::byte*>(queue_->base_address) + (index & (queue_->size - 1)) * kPacketSize;
}

void Ring::publish(std::uint16_t header, Bytes packet) {
  const std::uint64_t index = write_index_++;
  // The specification has a slot reserved before it is filled, so that the read index never passes the write index.
  api().queue_store_write_index_relaxed(queue_, write_index_);
  std::byte* slot = slot_at(index);
  // The packet processor wrote each slot last, so every one is a cache miss unless it is fetched ahead.
  __builtin_prefetch(slot_at(index + kPrefetchDistance), 1);
  std::uint32_t first_word = 0;
  std::memcpy(&first_word, packet.data(), sizeof first_word);
  std::memcpy(slot + sizeof first_word, packet.data() + sizeof first_word, kPacketSize - sizeof first_word);
  // The packet processor may read the slot as soon as the header is valid, so the header goes last.
  std::atomic_ref(*reinterpret_cast<std::uint32_t*>(slot)).store(first_word | header, std::memory_order_release);
  api().signal_store_screlease(queue_->doorbell_signal, static_cast<hsa_signal_value_t>(index));
}

Status Ring::add_barrier(const Signal& done, const Signal* dependency) {
  HFB_CHECK(wait_for_room());
  hsa_barrier_and_packet_t packet{};
  if (dependency) packet.dep_signal[0] = dependency->get();
  packet.completion_signal = done.get();
  publish(kBarrierHeader, bytes_of(packet));
  return {};
}

Result<MutableBytes> Ring::take_kernarg_block(std::size_t size, std::size_t alignment) {
  if (size > kChunkSize) {
    return fail(Errc::invalid_configuration, "a kernel's arguments take ", size, " bytes; the limit is ", kChunkSize);
  }
  std::size_t offset = (chunk_used_ + alignment - 1) & ~(alignment - 1);
  if (offset + size > kChunkSize || offset == kChunkSize) {
    api().signal_store_relaxed(chunk_free_[chunk_].get(), 1);
    HFB_CHECK(add_barrier(chunk_free_[chunk_], nullptr));
    chunk_ = (chunk_ + 1) % kChunkCount;
    chunk_used_ = offset = 0;
    HFB_CHECK(health_.wait(chunk_free_[chunk_]));
  }
  chunk_used_ = offset + size;
  return kernargs_->bytes().subspan(chunk_ * kChunkSize + offset, size);
}

Status Ring::prepare_services(const HsaKernel& kernel) {
  // Without atomics a call to the host would spin for ever, where a null buffer makes it fault. The launch is not
  // refused, since many kernels declare the buffer and never use it.
  if (kernel.needs_hostcall() && !hostcall_ && device_.gpu().has_host_atomics) {
    HFB_TRY(hostcall_, Hostcall::start(device_));
    resources_.hostcall_buffer = hostcall_->buffer();
  }
  if (kernel.needs_heap() && !resources_.heap) {
    HFB_TRY(resources_.heap, device_.heap().header());
  }
  return {};
}

Status Ring::dispatch(const HsaKernel& kernel, const Launch& launch) {
  const std::lock_guard lock(mutex_);
  HFB_CHECK(prepare_services(kernel));
  HFB_TRY(const MutableBytes arguments, take_kernarg_block(kernel.kernarg_size(), kernel.kernarg_alignment()));
  HFB_CHECK(wait_for_room());
  kernel.write_arguments(arguments, launch, resources_);
  kernel.note_use(id_);
  publish(kDispatchHeader, bytes_of(kernel.make_packet(launch, arguments)));
  tail_ = nullptr;
  return {};
}

void Ring::retire_barriers() {
  while (!pending_.empty() && is_done(*pending_.front().done)) pending_.pop_front();
}

Result<SignalRef> Ring::barrier(SignalRef dependency, std::shared_ptr<const void> resource) {
  HFB_TRY(const SignalRef done, device_.signals().take_pending());
  const std::lock_guard lock(mutex_);
  retire_barriers();
  // Recorded first: a barrier fails only on a lost device, whose copy engine may still be using these.
  const PendingBarrier& pending =
      pending_.emplace_back(PendingBarrier{done, std::move(dependency), std::move(resource)});
  HFB_CHECK(add_barrier(*done, pending.dependency.get()));
  return tail_ = done;
}

Result<SignalRef> Ring::tail() {
  {
    const std::lock_guard lock(mutex_);
    if (tail_) return tail_;
  }
  return barrier();
}

Status Ring::synchronize() {
  HFB_TRY(const SignalRef done, tail());
  HFB_CHECK(health_.wait(*done));
  tidy();
  return {};
}

// Another thread may hold the lock while it waits for room. The tidying can wait then.
void Ring::tidy() {
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) retire_barriers();
}

}  // namespace hfb::hsa
