#include "backends/hsa/device.h"

#include <algorithm>
#include <limits>

#include "backends/hsa/transfer.h"
#include "backends/hsa/virtual_memory.h"
#include "runtime/base/settings.h"

namespace hfb::hsa {
namespace {

// A GPU has a few dozen hardware queues for all processes, and slows down when it has to swap them. Streams of one
// priority beyond this many share rings.
std::size_t rings_per_priority() {
  constexpr std::size_t kDefault = 4;
  const std::size_t count = number_setting("GPU_MAX_HW_QUEUES", "queues").value_or(0);
  return count > 0 ? count : kDefault;
}

}  // namespace

HsaDevice::HsaDevice(Machine& machine, const Gpu& gpu, std::function<Status()> on_first_use)
    : Device(gpu.info),
      machine_(machine),
      topology_(machine.topology),
      gpu_(gpu),
      on_first_use_(std::move(on_first_use)),
      status_(topology_.ticks_per_second),
      staging_(topology_, gpu.host),
      heap_(gpu),
      virtual_memory_(gpu.info.has_virtual_memory ? make_virtual_memory(*this) : nullptr),
      rings_per_priority_(rings_per_priority()) {}

Result<std::shared_ptr<Ring>> HsaDevice::add_ring(RingUse use, Priority priority) {
  HFB_CHECK(status_.check());
  HFB_CHECK(on_first_use_());
  const RingSet id = RingSet{1} << rings_.size() % std::numeric_limits<RingSet>::digits;
  HFB_TRY(std::shared_ptr<Ring> ring, Ring::create(*this, id, use, priority));
  return rings_.emplace_back(std::move(ring));
}

Result<std::unique_ptr<Queue>> HsaDevice::create_queue(Priority priority) {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<Ring>> candidates;
  std::ranges::copy_if(rings_, std::back_inserter(candidates), [&](const auto& ring) {
    return ring->priority() == priority && ring->use() == RingUse::streams;
  });
  constexpr long kOwnersOfAnIdleRing = 2;  // the two lists
  const auto least_used = std::ranges::min_element(candidates, {}, &std::shared_ptr<Ring>::use_count);
  if (!candidates.empty() &&
      (least_used->use_count() == kOwnersOfAnIdleRing || candidates.size() >= rings_per_priority_)) {
    return make_queue(*least_used);
  }
  Result<std::shared_ptr<Ring>> added = add_ring(RingUse::streams, priority);
  if (added) return make_queue(*std::move(added));
  // The driver's own limit can come before ours.
  if (added.error().code != Errc::out_of_memory || candidates.empty()) return added.error();
  return make_queue(*least_used);
}

// Streams with one mask share a ring, and a ring that has no stream left takes a new mask.
Result<std::unique_ptr<Queue>> HsaDevice::create_masked_queue(const std::vector<bool>& mask) {
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<Ring>* idle = nullptr;
  for (const std::shared_ptr<Ring>& ring : rings_) {
    if (ring->use() != RingUse::masked_streams) continue;
    if (ring->mask() == mask) return make_queue(ring);
    if (ring.use_count() == 1) idle = &ring;
  }
  HFB_TRY(std::shared_ptr<Ring> ring, idle ? *idle : add_ring(RingUse::masked_streams));
  HFB_CHECK(ring->set_mask(mask));
  return make_queue(std::move(ring));
}

Result<std::unique_ptr<Queue>> HsaDevice::adopt_queue(NativeQueue native, Ownership ownership) {
  auto& queue = *reinterpret_cast<hsa_queue_t*>(native);
  if (!(queue.features & HSA_QUEUE_FEATURE_KERNEL_DISPATCH)) {
    return fail(Errc::invalid_handle, hex(&queue), " is not a queue that takes kernels");
  }
  const std::lock_guard lock(mutex_);
  const auto idle = std::ranges::find_if(
      rings_, [](const auto& ring) { return ring->use() == RingUse::adopted && ring.use_count() == 1; });
  HFB_TRY(std::shared_ptr<Ring> ring, idle != rings_.end() ? *idle : add_ring(RingUse::adopted));
  HFB_CHECK(ring->attach(queue, ownership));
  return make_queue(std::move(ring));
}

Result<Ring*> HsaDevice::ring_for(RingUse use) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(rings_, use, &Ring::use);
  HFB_TRY(const std::shared_ptr<Ring> ring, found != rings_.end() ? *found : add_ring(use));
  return ring.get();
}

Result<Ring*> HsaDevice::errands_for(const Ring& client) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Ring>& ring = errands_[&client];
  if (!ring) {
    HFB_TRY(ring, add_ring(RingUse::errands, client.priority()));
  }
  return ring.get();
}

Result<const BuiltinKernels*> HsaDevice::builtin_kernels() {
  if (has_builtin_answer_) return builtin_kernels_.get();
  const std::lock_guard lock(builtin_mutex_);
  if (!has_builtin_answer_) {
    HFB_TRY(builtin_kernels_, BuiltinKernels::load(*this));
    has_builtin_answer_ = true;
  }
  return builtin_kernels_.get();
}

Status HsaDevice::drain(RingSet rings) {
  for (std::size_t index = 0;; ++index) {
    std::unique_lock lock(mutex_);
    if (index == rings_.size()) return {};
    Ring& ring = *rings_[index];
    lock.unlock();
    if (ring.id() & rings) HFB_CHECK(ring.synchronize());
  }
}

void HsaDevice::collect_finished() {
  const std::lock_guard lock(mutex_);
  for (const std::shared_ptr<Ring>& ring : rings_) ring->collect_finished();
}

hsa_agent_t HsaDevice::agent_of(const Device* device) const {
  return device ? static_cast<const HsaDevice*>(device)->gpu_.agent : gpu_.host.cpu;
}

Status HsaDevice::write_now(MutableBytes to, Bytes from) {
  HFB_TRY(Ring * service, ring_for(RingUse::service));
  HFB_CHECK(copy_memory(*service, to.data(), from.data(), {to.size()}));
  return service->synchronize();
}

}  // namespace hfb::hsa
