#include "runtime/core/pool.h"

namespace hfb::hip {
namespace {

constexpr std::size_t kOpportunistic = hipMemPoolReuseAllowOpportunistic - hipMemPoolReuseFollowEventDependencies;

Error unknown_attribute(hipMemPoolAttr attribute) {
  return fail(Errc::invalid_argument, "a pool has no attribute ", static_cast<int>(attribute));
}

}  // namespace

MemoryPool::Key MemoryPool::move_block(Blocks::iterator block, State state, QueueId queue) {
  Blocks::node_type node = blocks_.extract(block);
  Key& key = node.key();
  if (key.state == State::in_use) used_.now -= key.size;
  if (state == State::in_use) {
    used_.add(key.size);
    key.serial = ++last_serial_;
  }
  key.state = state;
  key.queue = queue;
  return blocks_.insert(std::move(node)).position->first;
}

std::shared_ptr<Lease> MemoryPool::lease_out(Blocks::iterator block) {
  auto lease = std::make_shared<Lease>(shared_from_this(), block->second);
  lease->key_ = move_block(block, State::in_use);
  return lease;
}

std::shared_ptr<Lease> MemoryPool::reuse(std::size_t size, QueueId queue) {
  const std::lock_guard lock(mutex_);
  for (const Key wanted :
       {Key{State::freed, queue, size}, Key{State::idle, queue, size}, Key{State::idle, kAnyQueue, size}}) {
    const auto block = blocks_.lower_bound(wanted);
    if (block == blocks_.end() || block->first.state != wanted.state || block->first.queue != wanted.queue) continue;
    if (is_good_fit(block->first.size, size)) return lease_out(block);
  }
  return nullptr;
}

bool MemoryPool::make_room(std::size_t size) {
  if (size > max_size_) return false;
  trim(max_size_ - size);
  const std::lock_guard lock(mutex_);
  return reserved_.now <= max_size_ - size;
}

std::shared_ptr<Lease> MemoryPool::adopt(std::shared_ptr<Memory> memory, std::size_t size) {
  const std::lock_guard lock(mutex_);
  const auto block = blocks_.emplace(Key{State::idle, kAnyQueue, size, ++last_serial_}, std::move(memory)).first;
  reserved_.add(size);
  return lease_out(block);
}

void MemoryPool::free_on(Key& key, QueueId queue) {
  const std::lock_guard lock(mutex_);
  key = move_block(blocks_.find(key), State::freed, queue);
}

void MemoryPool::end_lease(const Key& key) {
  std::unique_lock lock(mutex_);
  const auto block = blocks_.find(key);
  if (block == blocks_.end()) return;  // its stream has taken it again
  move_block(block, State::idle, reuse_policies_[kOpportunistic] ? kAnyQueue : key.queue);
  const std::uint64_t threshold = threshold_;
  lock.unlock();
  trim(threshold);
}

void MemoryPool::trim(std::uint64_t size) {
  Blocks released;  // destroyed after the lock is released
  const std::lock_guard lock(mutex_);
  const auto end_of_idle = blocks_.lower_bound({State::freed});
  while (reserved_.now > size && end_of_idle != blocks_.begin()) {
    reserved_.now -= released.insert(blocks_.extract(std::prev(end_of_idle))).position->first.size;
  }
}

Result<std::uint64_t> MemoryPool::attribute(hipMemPoolAttr attribute) {
  const std::lock_guard lock(mutex_);
  switch (attribute) {
    case hipMemPoolReuseFollowEventDependencies:
    case hipMemPoolReuseAllowOpportunistic:
    case hipMemPoolReuseAllowInternalDependencies:
      return std::uint64_t{reuse_policies_.at(attribute - hipMemPoolReuseFollowEventDependencies)};
    case hipMemPoolAttrReleaseThreshold: return threshold_;
    case hipMemPoolAttrReservedMemCurrent: return reserved_.now;
    case hipMemPoolAttrReservedMemHigh: return reserved_.high;
    case hipMemPoolAttrUsedMemCurrent: return used_.now;
    case hipMemPoolAttrUsedMemHigh: return used_.high;
  }
  return unknown_attribute(attribute);
}

Status MemoryPool::set_attribute(hipMemPoolAttr attribute, std::uint64_t value) {
  const std::lock_guard lock(mutex_);
  switch (attribute) {
    case hipMemPoolReuseFollowEventDependencies:
    case hipMemPoolReuseAllowOpportunistic:
    case hipMemPoolReuseAllowInternalDependencies:
      reuse_policies_.at(attribute - hipMemPoolReuseFollowEventDependencies) = value != 0;
      return {};
    case hipMemPoolAttrReleaseThreshold: threshold_ = value; return {};
    case hipMemPoolAttrReservedMemHigh:
    case hipMemPoolAttrUsedMemHigh: {
      HFB_CHECK(require(value == 0, "a high-water mark can only be reset, to 0"));
      Gauge& gauge = attribute == hipMemPoolAttrUsedMemHigh ? used_ : reserved_;
      gauge.high = 0;
      return {};
    }
    case hipMemPoolAttrReservedMemCurrent:
    case hipMemPoolAttrUsedMemCurrent: return fail(Errc::invalid_argument, "that attribute can only be read");
  }
  return unknown_attribute(attribute);
}

std::set<Device*> MemoryPool::peers() {
  const std::lock_guard lock(mutex_);
  return peers_;
}

std::vector<std::shared_ptr<Memory>> MemoryPool::blocks() {
  std::vector<std::shared_ptr<Memory>> all;
  const std::lock_guard lock(mutex_);
  all.reserve(blocks_.size());
  for (const auto& [key, block] : blocks_) all.push_back(block);
  return all;
}

void MemoryPool::add_peer(Device& peer) {
  const std::lock_guard lock(mutex_);
  peers_.insert(&peer);
}

void MemoryPool::remove_peer(Device& peer) {
  const std::lock_guard lock(mutex_);
  peers_.erase(&peer);
}

}  // namespace hfb::hip
