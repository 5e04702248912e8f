#include "backends/hsa/ring.h"
#include "backends/hsa/builtin/builtin_kernels.h"
#include "backends/hsa/device.h"
#include "runtime/base/attempt.h"

namespace hfb::hsa {
namespace {

// ROCr writes every slot when it makes a queue, so a deeper one would slow the first launch.
constexpr std::uint32_t kRingSize = 1024;
constexpr std::size_t kMostCopiesUnderWay = 512;
constexpr std::size_t kPacketSize = 64;
constexpr std::size_t kFirstWordSize = 4;
constexpr std::uint64_t kPrefetchDistance = 4;
constexpr unsigned kTriesPerPoll = 1024;

constexpr std::uint16_t make_header(hsa_packet_type_t type, hsa_fence_scope_t acquire, hsa_fence_scope_t release) {
  return static_cast<std::uint16_t>(type << HSA_PACKET_HEADER_TYPE | 1 << HSA_PACKET_HEADER_BARRIER |
                                    acquire << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                                    release << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE);
}

// A kernel's writes reach the host with the barrier that the host waits on.
constexpr std::uint16_t kSystemDispatchHeader =
    make_header(HSA_PACKET_TYPE_KERNEL_DISPATCH, HSA_FENCE_SCOPE_SYSTEM, HSA_FENCE_SCOPE_AGENT);
constexpr std::uint16_t kAgentDispatchHeader =
    make_header(HSA_PACKET_TYPE_KERNEL_DISPATCH, HSA_FENCE_SCOPE_AGENT, HSA_FENCE_SCOPE_AGENT);
constexpr std::uint16_t kBarrierHeader =
    make_header(HSA_PACKET_TYPE_BARRIER_AND, HSA_FENCE_SCOPE_SYSTEM, HSA_FENCE_SCOPE_SYSTEM);
constexpr std::uint16_t kUnfencedBarrierHeader =
    make_header(HSA_PACKET_TYPE_BARRIER_AND, HSA_FENCE_SCOPE_NONE, HSA_FENCE_SCOPE_NONE);

// More than the arguments of any built-in kernel take.
constexpr std::size_t kRoomForBuiltinArguments = 1024;

// The packet processor may read a slot as soon as its header is valid, so the header goes last.
void publish(auto& slot, std::uint16_t header, std::uint16_t setup = 0) {
  std::atomic_ref(*reinterpret_cast<std::uint32_t*>(&slot))
      .store(header | std::uint32_t{setup} << 16, std::memory_order_release);
}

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

// This makes the packet processor stamp the time into completion signals, which events need.
Status stamp_times(hsa_queue_t& queue) {
  return check(api().amd_profiling_set_profiler_enabled(&queue, 1), "turn on a queue's timestamps");
}

}  // namespace

// Prints the buffer that a kernel has filled, on ROCr's event thread, and then lets the ring go on. The barrier that
// waits for it keeps it alive.
struct Ring::PrintJob {
  Ring& ring;
  std::shared_ptr<const PrintfFormats> formats;
  SignalRef kernel_done;
  SignalRef printed;

  void print() const {
    attempt("a kernel's printf", [this] { ring.printf_buffer_->drain(*formats); });
  }

  static bool on_kernel_done(hsa_signal_value_t, void* self) {
    const auto& job = *static_cast<const PrintJob*>(self);
    job.print();
    {
      const std::lock_guard lock(job.ring.print_mutex_);
      std::erase(job.ring.print_jobs_, &job);
    }
    api().signal_store_screlease(job.printed->get(), 0);
    return false;
  }
};

Ring::Ring(HsaDevice& device, RingSet id, RingUse use, Priority priority)
    : device_(device),
      status_(device.status()),
      id_(id),
      use_(use),
      priority_(priority),
      always_acquires_from_system_(device.gpu().chip.has(AmdHardware::kAcquiresFromSystem)) {}

Ring::~Ring() { detach(); }

// With no callback, ROCr aborts the process.
void Ring::on_error(hsa_status_t status, hsa_queue_t*, void* self) {
  auto& ring = *static_cast<Ring*>(self);
  {
    // What a failed assert has said is still in the buffer.
    const std::lock_guard lock(ring.print_mutex_);
    if (!ring.print_jobs_.empty()) ring.print_jobs_.front()->print();
  }
  ring.status_.report(describe_queue_error(status, ring.device_));
}

Result<std::unique_ptr<Ring>> Ring::create(HsaDevice& device, RingSet id, RingUse use, Priority priority) {
  const Gpu& gpu = device.gpu();
  std::unique_ptr<Ring> ring(new Ring(device, id, use, priority));
  HFB_TRY(ring->kernargs_, KernargMemory::allocate(device.topology(), gpu, kChunkCount * kChunkSize));
  for (Signal& signal : ring->chunk_free_) {
    HFB_TRY(signal, create_signal(0));
  }
  if (use == RingUse::cooperative) {
    HFB_TRY(ring->grid_state_, PoolMemory::allocate(gpu.memory, sizeof(builtin::GridState), {gpu.agent}));
    ring->resources_.grid_state = ring->grid_state_->bytes().data();
  }
  if (use == RingUse::adopted) return ring;
  const hsa_queue_type32_t type = use == RingUse::cooperative ? HSA_QUEUE_TYPE_COOPERATIVE : HSA_QUEUE_TYPE_MULTI;
  HFB_CHECK(check(api().queue_create(gpu.agent, std::min(kRingSize, gpu.max_queue_size), type, on_error, ring.get(),
                                     UINT32_MAX, UINT32_MAX, &ring->queue_),
                  "create a queue"));
  if (priority != Priority::normal) {
    const auto level = priority == Priority::high ? HSA_AMD_QUEUE_PRIORITY_HIGH : HSA_AMD_QUEUE_PRIORITY_LOW;
    HFB_CHECK(check(api().amd_queue_set_priority(ring->queue_, level), "set a queue's priority"));
  }
  HFB_CHECK(stamp_times(*ring->queue_));
  ring->resources_.queue = ring->queue_;
  return ring;
}

Status Ring::attach(hsa_queue_t& queue, Ownership ownership) {
  HFB_CHECK(stamp_times(queue));
  const std::lock_guard lock(mutex_);
  resources_.queue = queue_ = &queue;
  owns_queue_ = ownership == Ownership::handed_over;
  is_shared_ = true;
  write_index_ = announced_ = read_index_ = 0;
  return {};
}

void Ring::detach() {
  const std::lock_guard lock(mutex_);
  hsa_queue_t* queue = std::exchange(queue_, nullptr);
  if (queue && owns_queue_) api().queue_destroy(queue);
}

Result<hsa_queue_t*> Ring::share() {
  const std::lock_guard lock(mutex_);
  if (last_copy_) HFB_CHECK(add_barrier(kBarrierHeader, nullptr, nullptr));
  ring_doorbell();
  is_shared_ = true;
  tail_ = nullptr;
  return queue_;
}

// On RDNA a block runs on a pair of compute units, and ROCr wants a bit for each of the two.
Status Ring::set_mask(const std::vector<bool>& mask) {
  constexpr std::size_t kWordBits = 32;
  const std::size_t joined = device_.gpu().chip.compute_units_per_block;
  std::vector<std::uint32_t> words(align_up(mask.size() * joined, kWordBits) / kWordBits);
  for (std::size_t bit = 0; bit < mask.size() * joined; ++bit) {
    if (mask[bit / joined]) words[bit / kWordBits] |= 1U << bit % kWordBits;
  }
  const hsa_status_t status =
      api().amd_queue_cu_set_mask(queue_, static_cast<std::uint32_t>(words.size() * kWordBits), words.data());
  // HSA_CU_MASK in the environment may take units away.
  if (static_cast<int>(status) != HSA_STATUS_CU_MASK_REDUCED) HFB_CHECK(check(status, "mask a queue's compute units"));
  mask_ = mask;
  return {};
}

// Between 1 and `wanted`, all of which the caller must publish. The specification has a slot reserved before it is
// filled, so that the read index never passes the write index.
[[gnu::always_inline]] inline Result<std::size_t> Ring::reserve_slots(std::size_t wanted) {
  HFB_CHECK(status_.check());
  if (is_shared_) [[unlikely]] {
    ring_doorbell();  // the program's packets may wait for room behind ours
    announced_ = write_index_ = api().queue_add_write_index_scacq_screl(queue_, 1);
  }
  // One slot is left free, since the packet processor may still be reading the one that it has just given up.
  const std::uint64_t capacity = queue_->size - 1;
  if (write_index_ - read_index_ >= capacity) [[unlikely]]
    HFB_CHECK(wait_for_room());
  if (is_shared_) return std::size_t{1};
  const std::size_t count = std::min(wanted, capacity - (write_index_ - read_index_));
  api().queue_store_write_index_relaxed(queue_, write_index_ + count);
  return count;
}

Status Ring::wait_for_room() {
  for (unsigned tries = 0;; ++tries) {
    read_index_ = api().queue_load_read_index_scacquire(queue_);
    if (write_index_ - read_index_ < queue_->size - 1) return {};
    ring_doorbell();
    back_off(tries);
    HFB_CHECK(tries % kTriesPerPoll == kTriesPerPoll - 1 ? status_.poll() : status_.check());
  }
}

std::byte* Ring::slot_at(std::uint64_t index) const {
  return static_cast<std::byte*>(queue_->base_address) + (index & (queue_->size - 1)) * kPacketSize;
}

// Fills the next slot, all but the word that holds the header.
template <class Packet>
inline Packet& Ring::fill_slot(const Packet& packet) {
  const std::uint64_t index = write_index_++;
  std::byte* slot = slot_at(index);
  // The packet processor wrote each slot last, so every one is a cache miss unless it is fetched ahead.
  __builtin_prefetch(slot_at(index + kPrefetchDistance), 1);
  std::memcpy(slot + kFirstWordSize, bytes_of(packet).data() + kFirstWordSize, kPacketSize - kFirstWordSize);
  return *reinterpret_cast<Packet*>(slot);
}

void Ring::ring_doorbell() {
  if (std::exchange(announced_, write_index_) == write_index_) return;
  api().signal_store_screlease(queue_->doorbell_signal, static_cast<hsa_signal_value_t>(write_index_ - 1));
}

// It waits for the copies on the engines too, and does not ring the doorbell.
Status Ring::add_barrier(std::uint16_t header, const Signal* done, const Signal* dependency) {
  hsa_barrier_and_packet_t packet{};
  if (done) packet.completion_signal = done->get();
  if (dependency) packet.dep_signal[0] = dependency->get();
  if (last_copy_) {
    header = kBarrierHeader;
    packet.dep_signal[dependency ? 1 : 0] = last_copy_->get();
    pending_.push_back({nullptr, last_copy_});
  }
  HFB_CHECK(reserve_slots(1));
  publish(fill_slot(packet), header);
  last_copy_ = tail_ = nullptr;
  return {};
}

// For a kernel, which cannot wait for a signal by itself.
Status Ring::order_after_copies() {
  if (!has_succeeded(*last_copy_)) return add_barrier(kBarrierHeader, nullptr, nullptr);
  last_copy_ = nullptr;
  acquired_at_.reset();
  return {};
}

inline Result<MutableBytes> Ring::take_kernarg_block(std::size_t size, std::size_t alignment) {
  std::size_t offset = (chunk_used_ + alignment - 1) & ~(alignment - 1);
  if (offset + size > kChunkSize || offset == kChunkSize) [[unlikely]] {
    HFB_CHECK(open_next_chunk(size));
    offset = 0;
  }
  chunk_used_ = offset + size;
  return kernargs_.bytes().subspan(chunk_ * kChunkSize + offset, size);
}

Status Ring::open_next_chunk(std::size_t size) {
  if (size > kChunkSize) {
    return fail(Errc::invalid_configuration, "a kernel's arguments take ", size, " bytes; the limit is ", kChunkSize);
  }
  api().signal_store_relaxed(chunk_free_[chunk_].get(), 1);
  HFB_CHECK(add_barrier(kBarrierHeader, &chunk_free_[chunk_], nullptr));
  chunk_ = (chunk_ + 1) % kChunkCount;
  chunk_used_ = 0;
  if (is_done(chunk_free_[chunk_])) return {};
  ring_doorbell();
  return status_.wait(chunk_free_[chunk_]);
}

// The kernel's arguments must follow in the same chunk, or that would be closed ahead of the kernel.
Result<MutableBytes> Ring::take_data_block(std::size_t size) {
  HFB_TRY(const MutableBytes block, take_kernarg_block(size + kRoomForBuiltinArguments, kMinKernargAlignment));
  chunk_used_ -= kRoomForBuiltinArguments;
  return block.first(size);
}

Status Ring::prepare_services(const HsaKernel& kernel) {
  // Without atomics a call to the host would spin for ever, where a null buffer makes it fault. The launch is not
  // refused, since many kernels declare the buffer and never use it.
  if (kernel.needs_hostcall() && !hostcall_ && device_.info().has_host_atomics) {
    HFB_TRY(hostcall_, Hostcall::start(device_));
    resources_.hostcall_buffer = hostcall_->buffer();
  }
  if (kernel.needs_heap() && !resources_.heap) {
    HFB_TRY(resources_.heap, device_.heap().header());
  }
  if (kernel.printf_formats() && !printf_buffer_) {
    HFB_TRY(printf_buffer_, PrintfBuffer::create(device_.gpu()));
    resources_.printf_buffer = printf_buffer_->address();
  }
  return {};
}

// Acquiring from the system empties more of the GPU's caches, which slows a run of short kernels. Within such a run
// nothing from outside can have been ordered before a kernel: a barrier would stand between, and it acquires for
// itself, or the host would have waited for something.
inline std::uint16_t Ring::next_dispatch_header(Acquire acquire) {
  const std::uint64_t now = completions_seen_by_host.load(std::memory_order_relaxed);
  const bool may_be_stale = std::exchange(acquired_at_, now) != now || acquire == Acquire::from_system;
  return may_be_stale || always_acquires_from_system_ || is_shared_ ? kSystemDispatchHeader : kAgentDispatchHeader;
}

inline void Ring::publish_dispatch(const hsa_kernel_dispatch_packet_t& packet, std::byte* arguments, Acquire acquire) {
  hsa_kernel_dispatch_packet_t& slot = fill_slot(packet);
  slot.kernarg_address = arguments;
  publish(slot, next_dispatch_header(acquire), packet.setup);
}

Status Ring::add_dispatch(const HsaKernel& kernel, const Launch& launch, Acquire acquire) {
  HFB_TRY(const MutableBytes arguments, take_kernarg_block(kernel.kernarg_size(), kernel.kernarg_alignment()));
  kernel.write_arguments(arguments, launch);
  kernel.write_ring_arguments(arguments, resources_);
  kernargs_.flush(arguments);
  const hsa_kernel_dispatch_packet_t packet = kernel.make_packet(launch);
  if (last_copy_) [[unlikely]]
    HFB_CHECK(order_after_copies());
  HFB_CHECK(reserve_slots(1));
  kernel.note_use(id_);
  publish_dispatch(packet, arguments.data(), acquire);
  tail_ = nullptr;
  ring_doorbell();
  return {};
}

// The ring has one buffer, so it stands still until the host has printed that. The launch does not wait.
Status Ring::add_printing_dispatch(const HsaKernel& kernel, const Launch& launch) {
  // What can fail on a healthy device comes first, since a launch that fails must not have run.
  const auto job = std::make_shared<PrintJob>(PrintJob{*this, kernel.printf_formats()});
  SignalRef resumed;
  for (SignalRef* signal : {&job->kernel_done, &job->printed, &resumed}) {
    HFB_TRY(*signal, device_.signals().take_pending());
  }
  HFB_CHECK(check(api().amd_signal_async_handler(job->kernel_done->get(), HSA_SIGNAL_CONDITION_LT, 1,
                                                 PrintJob::on_kernel_done, job.get()),
                  "schedule a kernel's printf"));
  {
    const std::lock_guard lock(print_mutex_);
    print_jobs_.push_back(job.get());
  }
  // The handler cannot be taken back, so the barriers follow whatever becomes of the kernel.
  Status dispatched = add_dispatch(kernel, launch);
  HFB_CHECK(add_pending_barrier({job->kernel_done, nullptr, job}));
  HFB_CHECK(add_pending_barrier({resumed, job->printed, job}));
  return dispatched;
}

Status Ring::dispatch(const HsaKernel& kernel, const Launch& launch, Acquire acquire) {
  const std::lock_guard lock(mutex_);
  if (!kernel.has_ring_arguments()) return add_dispatch(kernel, launch, acquire);
  HFB_CHECK(prepare_services(kernel));
  return kernel.printf_formats() ? add_printing_dispatch(kernel, launch) : add_dispatch(kernel, launch, acquire);
}

// Grids run here one at a time, so all can use the same state.
Status Ring::dispatch_cooperative(const HsaKernel& kernel, const Launch& launch) {
  HFB_TRY(const BuiltinKernels* kernels, device_.builtin_kernels());
  if (!kernels) return fail(Errc::unsupported, "the driver refuses the kernel that prepares a cooperative launch");
  const bool uses_gws = syncs_grids_by_gws(device_.info().targets.accepted.front().processor);
  HFB_CHECK(kernels->begin_grid(resources_.grid_state, launch, uses_gws).add_to(*this));
  return dispatch(kernel, launch);
}

Status Ring::add_part(const HsaBatch::Part& part) {
  HFB_TRY(const MutableBytes block, take_kernarg_block(part.arguments.size(), part.alignment));
  std::copy_n(part.arguments.data(), block.size(), block.data());  // g++ 12's ranges::copy goes byte by byte
  for (const auto& [kernel, offset] : part.with_ring_arguments) {
    kernel->write_ring_arguments(block.subspan(offset), resources_);
  }
  kernargs_.flush(block);
  if (last_copy_) HFB_CHECK(order_after_copies());
  tail_ = nullptr;
  for (std::span rest(part.entries); !rest.empty();) {
    HFB_TRY(const std::size_t count, reserve_slots(rest.size()));
    for (const HsaBatch::Entry& entry : rest.first(count)) {
      publish_dispatch(entry.packet, block.data() + entry.offset, entry.acquire);
    }
    rest = rest.subspan(count);
  }
  return {};
}

Result<SignalRef> Ring::run(const HsaBatch& batch) {
  HFB_TRY(SignalRef done, device_.signals().take_pending());
  const std::lock_guard lock(mutex_);
  for (const HsaKernel* kernel : batch.kernels()) {
    HFB_CHECK(prepare_services(*kernel));
    kernel->note_use(id_);
  }
  for (const HsaBatch::Part& part : batch.parts()) HFB_CHECK(add_part(part));
  return add_pending_barrier({std::move(done)});
}

void Ring::retire_barriers() {
  for (;;) {
    const auto next = std::ranges::find_if(pending_, [](const PendingBarrier& each) { return each.done != nullptr; });
    if (next == pending_.end() || !is_done(*next->done)) return;
    for (auto count = next - pending_.begin(); count >= 0; --count) pending_.pop_front();
  }
}

Result<SignalRef> Ring::add_pending_barrier(PendingBarrier barrier) {
  retire_barriers();
  if (!queue_) {  // it is detached, and so has nothing to wait for
    api().signal_store_screlease(barrier.done->get(), 0);
    return barrier.done;
  }
  // Recorded first: a barrier fails only on a lost device, whose copy engine may still be using these.
  const PendingBarrier& pending = pending_.emplace_back(std::move(barrier));
  HFB_CHECK(add_barrier(kBarrierHeader, pending.done.get(), pending.dependency.get()));
  ring_doorbell();
  unsignalled_ = 0;
  if (!is_shared_) tail_ = pending.done;
  return pending.done;
}

Result<SignalRef> Ring::barrier(SignalRef dependency, std::shared_ptr<const void> resource) {
  HFB_TRY(SignalRef done, device_.signals().take_pending());
  const std::lock_guard lock(mutex_);
  return add_pending_barrier({std::move(done), std::move(dependency), std::move(resource)});
}

Status Ring::hold(std::shared_ptr<const void> resource, SignalRef done) {
  const std::lock_guard lock(mutex_);
  HFB_CHECK(add_pending_barrier({std::move(done), nullptr, std::move(resource)}));
  return {};
}

Status Ring::wait_for(HsaDevice& source, const SignalRef& signal) {
  if (&source != &device_) source.status().add_dependant(status_, signal);
  HFB_CHECK(source.status().check());
  HFB_CHECK(barrier(signal));
  return {};
}

Status Ring::detour(Ring& other, const std::function<Status()>& add_work) {
  HFB_TRY(const SignalRef before, tail());
  HFB_TRY(const SignalRef after, other.device_.signals().take_pending());
  HFB_TRY(SignalRef resumed, device_.signals().take_pending());
  {
    const std::lock_guard lock(other.detour_mutex_);
    HFB_CHECK(other.wait_for(device_, before));
    HFB_CHECK(add_work());
    HFB_CHECK(other.hold(nullptr, after));
  }
  if (&other.device_ != &device_) other.status_.add_dependant(status_, after);
  HFB_CHECK(other.status_.check());
  const std::lock_guard lock(mutex_);
  HFB_CHECK(add_pending_barrier({std::move(resumed), after}));
  return {};
}

Status Ring::follow(const Ring& source, const SignalRef& barrier) {
  if (&source.device_ == &device_) {
    HFB_CHECK(status_.check());
    const std::lock_guard lock(mutex_);
    // The program's own packets may count on the fences.
    if (!is_shared_ && (&source == this || is_done(*barrier))) return {};
    if (!is_shared_ && unsignalled_ < kMostUnsignalled) {
      pending_.push_back({nullptr, barrier});
      ++unsignalled_;
      HFB_CHECK(add_barrier(kUnfencedBarrierHeader, nullptr, barrier.get()));
      ring_doorbell();
      return {};
    }
  }
  return wait_for(source.device_, barrier);
}

bool Ring::holds_only_copies() const {
  return last_copy_ || (write_index_ == 0 && !is_shared_) || (tail_ && is_done(*tail_));
}

bool Ring::is_free_for_engine() {
  const std::lock_guard lock(mutex_);
  return holds_only_copies();
}

Result<bool> Ring::start_copy(const SignalRef& done, std::shared_ptr<const void> resource,
                              const std::function<Status(const Signal*)>& start) {
  std::unique_lock lock(mutex_);
  retire_barriers();
  // These copies take no slots, which bound what all other work holds.
  if (const SignalRef latest = last_copy_; latest && pending_.size() >= kMostCopiesUnderWay) {
    lock.unlock();
    HFB_CHECK(status_.wait(*latest));
    lock.lock();
  }
  if (!holds_only_copies()) return false;
  // Recorded first, since a copy cannot be taken back.
  pending_.push_back({done, last_copy_, std::move(resource)});
  if (const Status started = start(last_copy_.get()); !started) {
    pending_.pop_back();
    return started.error();
  }
  last_copy_ = done;
  tail_ = nullptr;
  return true;
}

Result<SignalRef> Ring::tail() {
  {
    const std::lock_guard lock(mutex_);
    if (tail_) return tail_;
  }
  return barrier();
}

Result<SignalRef> Ring::tail_for_host() {
  {
    const std::lock_guard lock(mutex_);
    if (last_copy_ || tail_) return last_copy_ ? last_copy_ : tail_;
  }
  return barrier();
}

Status Ring::synchronize() {
  HFB_TRY(const SignalRef done, tail_for_host());
  HFB_CHECK(status_.wait(*done));
  collect_finished();
  return {};
}

// Another thread may hold the lock while it waits for room. This can wait then.
void Ring::collect_finished() {
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) retire_barriers();
}

}  // namespace hfb::hsa
