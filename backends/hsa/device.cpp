#include "backends/hsa/device.h"

#include <algorithm>
#include <limits>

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

HsaDevice::HsaDevice(const Topology& topology, const Gpu& gpu, HostRanges& host_ranges,
                     std::function<Status()> on_first_use)
    : Device(gpu.info),
      topology_(topology),
      gpu_(gpu),
      host_ranges_(host_ranges),
      on_first_use_(std::move(on_first_use)),
      status_(topology.ticks_per_second),
      staging_(topology, gpu.host),
      heap_(gpu),
      rings_per_priority_(rings_per_priority()) {}

Result<std::shared_ptr<Ring>> HsaDevice::add_ring(Priority priority) {
  HFB_CHECK(status_.check());
  HFB_CHECK(on_first_use_());
  const RingSet id = RingSet{1} << rings_.size() % std::numeric_limits<RingSet>::digits;
  HFB_TRY(std::shared_ptr<Ring> ring, Ring::create(*this, id, priority));
  return rings_.emplace_back(std::move(ring));
}

Result<std::unique_ptr<Queue>> HsaDevice::create_queue(Priority priority) {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<Ring>> candidates;
  std::ranges::copy_if(rings_, std::back_inserter(candidates),
                       [&](const auto& ring) { return ring->priority() == priority && ring.get() != service_ring_; });
  constexpr long kOwnersOfAnIdleRing = 2;  // the two lists
  const auto least_used = std::ranges::min_element(candidates, {}, &std::shared_ptr<Ring>::use_count);
  if (!candidates.empty() &&
      (least_used->use_count() == kOwnersOfAnIdleRing || candidates.size() >= rings_per_priority_)) {
    return make_queue(*least_used);
  }
  Result<std::shared_ptr<Ring>> added = add_ring(priority);
  if (added) return make_queue(*std::move(added));
  // The driver's own limit can come before ours.
  if (added.error().code != Errc::out_of_memory || candidates.empty()) return added.error();
  return make_queue(*least_used);
}

Result<Ring*> HsaDevice::service_ring() {
  const std::lock_guard lock(mutex_);
  if (!service_ring_) {
    HFB_TRY(const std::shared_ptr<Ring> added, add_ring(Priority::normal));
    service_ring_ = added.get();
  }
  return service_ring_;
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
  HFB_TRY(Ring * service, service_ring());
  HFB_CHECK(copy_memory(*this, *service, to, from));
  return service->synchronize();
}

}  // namespace hfb::hsa
