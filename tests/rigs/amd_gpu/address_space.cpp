#include "tests/rigs/amd_gpu/address_space.h"

#include "tests/rigs/amd_gpu/events.h"

namespace hfb::sim {

void raise_fault(Node node, const char* culprit, const MemoryFault& fault) {
  report("memory fault on GPU %u: %s %s %#lx, which %s", node - 1, culprit,
         fault.access == Access::kRead ? "reads" : "writes", fault.address, fault.reason);
  the<Events>().raise_memory_fault(node, fault.address);
}

void GpuView::refresh() {
  evicted_.clear();
  const u64 generation = the<Translations>().generation();
  if (generation == generation_) return;
  generation_ = generation;
  recent_.fill({});
}

const Window* GpuView::look_up(Address address, u64 size) {
  auto found = find_window(node_, address);
  if (!found || !found->holds(address, size)) return nullptr;
  Window& slot = recent_[next_victim_++ % recent_.size()];
  if (slot.block) evicted_.push_back(std::move(slot.block));
  slot = std::move(*found);
  return &slot;
}

MemoryFault GpuView::fault_in(Address address, Access access) {
  const Window* start = window(address, 1);
  return {start ? start->address + start->size : address, access};
}

}  // namespace hfb::sim
