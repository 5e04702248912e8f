#include "tests/rigs/amd_gpu/thunk/allocations.h"

#include <sys/mman.h>

#include <algorithm>

#include "tests/rigs/amd_gpu/settings.h"

namespace hfb::sim {

struct Unmap {
  u64 size;
  void operator()(u8* pages) const { munmap(pages, size); }
};
using Pages = std::unique_ptr<u8, Unmap>;

namespace {

Pages map_pages(u64 size, int protection) {
  void* pages = mmap(nullptr, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return Pages(pages == MAP_FAILED ? nullptr : static_cast<u8*>(pages), Unmap{size});
}

}  // namespace

struct Block {
  Pages range;   // at the device address; null if that is the host's own
  Pages hidden;  // the storage of VRAM that the host cannot reach
  u8* storage = nullptr;
  u64 size = 0;
  Node owner = 0;
  HsaMemFlags flags{};
  Address pinned_host = 0;  // as the caller gave it, so not rounded to pages
  u64 pinned_size = 0;

  // Guarded by the address space's mutex.
  std::vector<Node> seen_by;
  void* user_data = nullptr;

  Address address() const { return reinterpret_cast<Address>(range ? range.get() : storage); }
  u64 vram_size() const { return owner != 0 && !flags.ui32.Scratch ? size : 0; }
};

std::optional<Address> Allocations::allocate(Node owner, u64 size, HsaMemFlags flags) {
  auto block = std::make_shared<Block>();
  block->size = round_up(size, kPageSize);
  block->owner = owner;
  block->flags = flags;
  // Waves bring their own private memory, so ROCr's scratch pool needs no storage.
  const bool host_visible = !flags.ui32.Scratch && (owner == 0 || flags.ui32.HostAccess);
  block->range = map_pages(block->size, host_visible ? PROT_READ | PROT_WRITE : PROT_NONE);
  if (!block->range) return std::nullopt;
  if (host_visible) {
    block->storage = block->range.get();
  } else if (!flags.ui32.Scratch) {
    block->hidden = map_pages(block->size, PROT_READ | PROT_WRITE);
    if (!block->hidden) return std::nullopt;
    block->storage = block->hidden.get();
  }
  const std::lock_guard lock(mutex_);
  if (vram_used_[owner] + block->vram_size() > the<Settings>().vram_size) return std::nullopt;
  vram_used_[owner] += block->vram_size();
  blocks_.emplace(block->address(), block);
  return block->address();
}

u64 Allocations::free_vram(Node node) {
  const std::lock_guard lock(mutex_);
  return the<Settings>().vram_size - vram_used_[node];
}

bool Allocations::free(Address address) {
  std::shared_ptr<Block> block;  // unmapped after the lock is released
  const std::lock_guard lock(mutex_);
  const auto found = blocks_.find(address);
  if (found == blocks_.end() || found->second->pinned_host) return false;
  block = std::move(found->second);
  blocks_.erase(found);
  vram_used_[block->owner] -= block->vram_size();
  the<Translations>().invalidate();
  return true;
}

bool Allocations::pin(Address host, u64 size, HsaMemFlags flags) {
  const std::lock_guard lock(mutex_);
  if (by_device_address(host)) return true;
  const auto known = pins_.find(host);
  if (known == pins_.end() || known->second.blocks.back()->pinned_size < size) {
    auto block = std::make_shared<Block>();
    block->storage = reinterpret_cast<u8*>(host - host % kPageSize);
    block->size = round_up(host % kPageSize + size, kPageSize);
    // The driver cannot pin pages that the process does not have.
    if (msync(block->storage, block->size, MS_ASYNC) != 0) return false;
    if (!the<Settings>().shared_virtual_memory) {
      block->range = map_pages(block->size, PROT_NONE);
      if (!block->range) return false;
      blocks_.emplace(block->address(), block);
    }
    block->flags = flags;
    block->pinned_host = host;
    block->pinned_size = size;
    pins_[host].blocks.push_back(std::move(block));
  }
  ++pins_[host].count;
  return true;
}

bool Allocations::unpin(Address host) {
  const std::lock_guard lock(mutex_);
  const auto pin = pins_.find(host);
  if (pin == pins_.end()) return by_device_address(host) != nullptr;
  if (--pin->second.count > 0) return true;
  for (const auto& block : pin->second.blocks) blocks_.erase(block->address());
  pins_.erase(pin);
  the<Translations>().invalidate();
  return true;
}

std::optional<Address> Allocations::map(Address address, u64 size, std::span<const Node> nodes) {
  const std::lock_guard lock(mutex_);
  const auto block = by_any_address(address, size);
  if (!block) return std::nullopt;
  if (!block->seen_by.empty()) the<Translations>().invalidate();
  block->seen_by.assign(nodes.begin(), nodes.end());
  if (address - block->address() < block->size) return address;
  return block->address() + (address - reinterpret_cast<Address>(block->storage));
}

bool Allocations::unmap(Address address) {
  const std::lock_guard lock(mutex_);
  // Another user may still have it pinned. The last unpin takes it out of sight.
  if (pins_.contains(address)) return true;
  const auto block = by_device_address(address);
  if (!block) return false;
  block->seen_by.clear();
  the<Translations>().invalidate();
  return true;
}

bool Allocations::describe(Address address, HsaPointerInfo& info) {
  const std::lock_guard lock(mutex_);
  const auto block = by_any_address(address, 1);
  if (!block || !block->range) return false;
  const bool pinned = block->pinned_host != 0;
  info.Type = pinned ? HSA_POINTER_REGISTERED_USER : HSA_POINTER_ALLOCATED;
  info.Node = block->owner;
  info.MemFlags = block->flags;
  info.CPUAddress = reinterpret_cast<void*>(pinned ? block->pinned_host : block->address());
  info.GPUAddress = block->address() + block->pinned_host % kPageSize;
  info.SizeInBytes = pinned ? block->pinned_size : block->size;
  info.NMappedNodes = static_cast<u32>(block->seen_by.size());
  info.MappedNodes = block->seen_by.data();
  info.UserData = block->user_data;
  return true;
}

bool Allocations::set_user_data(Address address, void* data) {
  const std::lock_guard lock(mutex_);
  const auto block = by_any_address(address, 1);
  if (block) block->user_data = data;
  return block != nullptr;
}

std::optional<Window> Allocations::find(Node node, Address address) {
  const std::lock_guard lock(mutex_);
  const auto block = the<Settings>().shared_virtual_memory ? by_any_address(address, 1) : by_device_address(address);
  if (!block || !block->storage || std::ranges::count(block->seen_by, node) == 0) return std::nullopt;
  return Window{
      block->address(), block->size,
      block->storage,   block,
      block->owner,     block->owner != 0 || the<Settings>().host_takes_atomics(!block->flags.ui32.CoarseGrain)};
}

std::shared_ptr<Block> Allocations::by_device_address(Address address) const {
  const auto after = blocks_.upper_bound(address);
  if (after == blocks_.begin()) return nullptr;
  const auto& [start, block] = *std::prev(after);
  return address - start < block->size ? block : nullptr;
}

std::shared_ptr<Block> Allocations::by_any_address(Address address, u64 size) const {
  if (auto block = by_device_address(address)) return block;
  // Pins may overlap, so the nearest one below is not always the one that holds the range.
  for (auto pin = std::make_reverse_iterator(pins_.upper_bound(address)); pin != pins_.rend(); ++pin) {
    const auto& largest = pin->second.blocks.back();
    if (address - pin->first + size <= largest->pinned_size) return largest;
  }
  return nullptr;
}

std::optional<Window> find_window(Node node, Address address) { return the<Allocations>().find(node, address); }

}  // namespace hfb::sim
