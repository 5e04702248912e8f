#include "backends/hsa/transfer.h"
#include <algorithm>
#include "backends/hsa/device.h"

namespace hfb::hsa {
namespace {

// Copy engines are fastest on whole cache lines.
constexpr std::size_t kBufferAlignment = 256;

constexpr std::size_t kStep = StagingPool::kBlockSize;

// How much of a fill the host writes. The rest is made by doubling that on the device.
constexpr std::size_t kFillSeedSize = std::size_t{64} << 10;

// One end of a copy, as a GPU addresses it.
struct Place {
  std::byte* address;
  std::optional<hsa_agent_t> gpu;  // whose memory it is; absent for host memory

  Place operator+(std::size_t offset) const { return {address + offset, gpu}; }
};

// Absent for what must be treated as ordinary host memory. That includes host memory which the program has had ROCr
// allocate or lock, since it need not be mapped for the GPU that would copy it.
Result<std::optional<Place>> locate(const HsaDevice& device, Bytes range) {
  using Found = std::optional<Place>;
  auto* address = const_cast<std::byte*>(range.data());
  HFB_TRY(const auto mapping, find_mapping(address));
  const bool is_locked = mapping && mapping->type == HSA_EXT_POINTER_TYPE_LOCKED;
  if (mapping && !is_locked && device.topology().is_gpu(mapping->agentOwner)) {
    return Found(Place{address, mapping->agentOwner});
  }
  if (const auto ours = device.host_ranges().find(address)) {
    // Registered memory is part of something larger, which a copy may go on into.
    const auto offset = static_cast<std::size_t>(address - ours->bytes.data());
    return fits(offset, range.size(), ours->bytes.size()) ? Found(Place{ours->note + offset}) : Found();
  }
  if (!mapping) return Found();
  // Locked memory can have a second address, which only GPUs can use.
  const bool host_can_use = address_of(address) - address_of(mapping->hostBaseAddress) < mapping->sizeInBytes;
  return host_can_use ? Found() : Found(Place{address});
}

// The barrier behind it keeps it alive.
struct DmaCopy {
  DeviceStatus& status;
  std::byte* to;
  hsa_agent_t to_agent;
  const std::byte* from;
  hsa_agent_t from_agent;
  std::size_t size;
  SignalRef before;
  SignalRef done;
  std::shared_ptr<const void> staging;

  Status start() const {
    const hsa_signal_t dependency = before->get();
    status.watch_copy(done);
    return check(api().amd_memory_async_copy(to, to_agent, from, from_agent, size, 1, &dependency, done->get()),
                 "start a copy");
  }
};

// ROCr's event thread starts it.
Status start_when_due(DmaCopy& copy) {
  const auto start = [](hsa_signal_value_t, void* data) {
    const auto& due = *static_cast<const DmaCopy*>(data);
    if (const Status started = due.start(); !started) due.status.report(started.error());
    return false;
  };
  return check(api().amd_signal_async_handler(copy.before->get(), HSA_SIGNAL_CONDITION_LT, 1, start, &copy),
               "schedule a copy");
}

class Transfer {
 public:
  Transfer(HsaDevice& device, Ring& ring) : device_(device), ring_(ring) {}

  Status copy(MutableBytes to, Bytes from) {
    HFB_TRY(const std::optional<Place> target, locate(device_, to));
    HFB_TRY(const std::optional<Place> source, locate(device_, from));
    if (target && source) {
      const bool two_gpus = target->gpu && source->gpu && target->gpu->handle != source->gpu->handle;
      if (two_gpus) return copy_between_gpus(*target, *source, to.size());
      HFB_CHECK(enqueue(*target, *source, to.size()));
      return {};
    }
    if (target) return upload(*target, from);
    if (source) return download(to, *source);
    HFB_CHECK(ring_.synchronize());
    std::memmove(to.data(), from.data(), to.size());
    return {};
  }

  Status fill(MutableBytes to, Bytes pattern) {
    HFB_TRY(const std::optional<Place> located, locate(device_, to));
    // The caller vouches for it. On an APU with the full profile, a module's variables are plain host memory.
    const Place target = located.value_or(Place{to.data()});
    HFB_TRY(const StagingBuffer seed, stage(std::min(to.size(), kFillSeedSize)));
    for (std::size_t at = 0; at < seed.bytes.size(); ++at) seed.bytes[at] = pattern[at & (pattern.size() - 1)];
    HFB_CHECK(enqueue(target, {seed.bytes.data()}, seed.bytes.size(), seed.block));
    for (std::size_t filled = seed.bytes.size(); filled < to.size(); filled *= 2) {
      HFB_CHECK(enqueue(target + filled, target, std::min(filled, to.size() - filled)));
    }
    return {};
  }

 private:
  // Returns the signal of the barrier behind the copy.
  Result<SignalRef> enqueue(Place to, Place from, std::size_t size, std::shared_ptr<const void> staging = nullptr) {
    HFB_CHECK(device_.status().check());
    HFB_TRY(SignalRef before, ring_.tail());
    HFB_TRY(SignalRef done, device_.signals().take_pending());
    // The agents choose the copy engine. Naming the CPU twice would have ROCr start a thread, so a GPU does that too.
    const hsa_agent_t host = to.gpu || from.gpu ? device_.gpu().host.cpu : device_.gpu().agent;
    const auto copy =
        std::make_shared<DmaCopy>(DmaCopy{device_.status(), to.address, to.gpu.value_or(host), from.address,
                                          from.gpu.value_or(host), size, before, done, std::move(staging)});

    // A copy engine serves all streams in order, and ROCr's loader too. A copy that sat there waiting for a kernel
    // would hold them all up, so it is handed over only when nothing but copies already under way stands before it.
    const bool is_due = before == behind_started_copy_ || is_done(*before);
    // The barrier comes first, since a copy cannot be taken back and nothing else would hold its signals and its
    // buffer.
    HFB_TRY(SignalRef after, ring_.barrier(done, copy));
    if (const Status started = is_due ? copy->start() : start_when_due(*copy); !started) {
      api().signal_store_screlease(done->get(), 0);
      return started.error();
    }
    behind_started_copy_ = is_due ? after : nullptr;
    return after;
  }

  Result<StagingBuffer> stage(std::size_t size) {
    StagingPool& pool = device_.staging();
    if (pool.is_crowded()) device_.collect_finished();
    // Small buffers are bounded by the depth of the ring.
    if (pool.is_crowded() && size > kFillSeedSize) HFB_CHECK(ring_.synchronize());
    return pool.take(size);
  }

  Status upload(Place to, Bytes from) {
    for (std::size_t at = 0; at < from.size(); at += kStep) {
      HFB_TRY(const StagingBuffer buffer, stage(std::min(kStep, from.size() - at)));
      std::memcpy(buffer.bytes.data(), from.data() + at, buffer.bytes.size());
      HFB_CHECK(enqueue(to + at, {buffer.bytes.data()}, buffer.bytes.size(), buffer.block));
    }
    return {};
  }

  // The device fills one buffer while the host empties the one before.
  Status download(MutableBytes to, Place from) {
    // The host has to wait in any case. Doing so first lets every part go straight to the copy engine.
    HFB_CHECK(ring_.synchronize());
    StagingBuffer earlier;
    SignalRef earlier_done;
    const auto collect = [&](std::size_t end) -> Status {
      if (!earlier_done) return {};
      HFB_CHECK(device_.status().wait(*earlier_done));
      std::memcpy(to.data() + end - earlier.bytes.size(), earlier.bytes.data(), earlier.bytes.size());
      return {};
    };
    for (std::size_t at = 0; at < to.size(); at += kStep) {
      HFB_TRY(StagingBuffer buffer, stage(std::min(kStep, to.size() - at)));
      HFB_TRY(SignalRef done, enqueue({buffer.bytes.data()}, from + at, buffer.bytes.size(), buffer.block));
      HFB_CHECK(collect(at));
      earlier = std::move(buffer);
      earlier_done = std::move(done);
    }
    return collect(to.size());
  }

  // A GPU that has been given access to both ends copies directly.
  Status copy_between_gpus(Place to, Place from, std::size_t size) {
    HFB_TRY(const bool can_push, is_mapped_for(to.address, *from.gpu));
    HFB_TRY(const bool can_pull, is_mapped_for(from.address, *to.gpu));
    if (!can_push && !can_pull) return relay(to, from, size);
    // ROCr may pick either of the agents that it is given, so one that sees only its own end must not be named.
    if (!can_pull) to.gpu = from.gpu;
    if (!can_push) from.gpu = to.gpu;
    HFB_CHECK(enqueue(to, from, size));
    return {};
  }

  // Two GPUs need not be able to see each other's memory, but both can see the host's.
  Status relay(Place to, Place from, std::size_t size) {
    for (std::size_t at = 0; at < size; at += kStep) {
      HFB_TRY(const StagingBuffer buffer, stage(std::min(kStep, size - at)));
      HFB_CHECK(enqueue({buffer.bytes.data()}, from + at, buffer.bytes.size(), buffer.block));
      HFB_CHECK(enqueue(to + at, {buffer.bytes.data()}, buffer.bytes.size(), buffer.block));
    }
    return {};
  }

  HsaDevice& device_;
  Ring& ring_;
  SignalRef behind_started_copy_;
};

}  // namespace

Result<StagingBuffer> StagingPool::take(std::size_t size) {
  const std::lock_guard lock(current_mutex_);
  std::shared_ptr<Memory> block = current_.lock();
  if (!block || current_used_ + size > kBlockSize) {
    HFB_TRY(block,
            blocks_.take([this] { return PoolMemory::allocate(node_.memory, kBlockSize, topology_.gpu_agents()); }));
    current_ = block;
    current_used_ = 0;
  }
  const MutableBytes bytes = block->bytes().subspan(current_used_, size);
  current_used_ += align_up(size, kBufferAlignment);
  return StagingBuffer{bytes, std::move(block)};
}

Status copy_memory(HsaDevice& device, Ring& ring, MutableBytes to, Bytes from) {
  return Transfer(device, ring).copy(to, from);
}

Status prefetch_memory(HsaDevice& device, Ring& ring, Bytes range, hsa_agent_t to) {
  HFB_TRY(const SignalRef before, ring.tail());
  HFB_TRY(const SignalRef done, device.signals().take_pending());
  HFB_CHECK(ring.barrier(done, before));
  const hsa_signal_t dependency = before->get();
  const hsa_status_t status =
      api().amd_svm_prefetch_async(const_cast<std::byte*>(range.data()), range.size(), to, 1, &dependency, done->get());
  if (status != HSA_STATUS_SUCCESS) api().signal_store_screlease(done->get(), 0);
  return check(status, "start a prefetch");
}

Status fill_memory(HsaDevice& device, Ring& ring, MutableBytes to, Bytes pattern) {
  return Transfer(device, ring).fill(to, pattern);
}

}  // namespace hfb::hsa
