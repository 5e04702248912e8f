#include "backends/level_zero/gpu.h"

namespace hfb::level_zero {

Result<CommandChain*> Gpu::own_chain() {
  const std::lock_guard lock(own_chain_mutex_);
  if (!own_chain_) {
    HFB_TRY(own_chain_, create_chain(ZE_COMMAND_QUEUE_PRIORITY_NORMAL));
  }
  return own_chain_.get();
}

Status Gpu::copy_now(MutableBytes to, Bytes from) {
  HFB_TRY(CommandChain * chain, own_chain());
  HFB_CHECK(chain->append_copy({.visibility = Visibility::host, .reads_shared_memory = true}, to, from));
  return chain->finish();
}

Status Gpu::advise(Bytes range, ze_memory_advice_t advice) {
  if (!moves(range.data())) return {};
  HFB_TRY(CommandChain * chain, own_chain());
  return chain->append_hint([&](ze_command_list_handle_t list) {
    return HFB_ZE(zeCommandListAppendMemAdvise, list, handle, range.data(), range.size(), advice);
  });
}

bool Gpu::moves(const void* address) const {
  const auto memory = machine.known_memory.find(address);
  return memory ? memory->note.placement == Placement::shared && memory->note.gpu == this : uses_any_host_memory();
}

Result<bool> Gpu::can_access(const Gpu& owner) const {
  if (&owner == this) return true;
  if (&owner.context != &context) return false;
  ze_bool_t allowed = 0;
  HFB_CHECK(HFB_ZE(zeDeviceCanAccessPeer, handle, owner.handle, &allowed));
  return allowed != 0;
}

Result<bool> Gpu::can_use(const MemoryNote& memory) const {
  if (memory.placement == Placement::mapped) return true;
  if (memory.placement == Placement::host) return &memory.gpu->context == &context;
  return can_access(*memory.gpu);
}

}  // namespace hfb::level_zero
