#include "runtime/core/managed_variables.h"

#include <algorithm>

#include "runtime/base/os/lifecycle.h"
#include "runtime/base/postponed_work.h"
#include "runtime/core/session.h"

namespace hfb::hip {
namespace {

std::byte* first_aligned(std::byte* block, std::size_t alignment) {
  return block + (align_up(address_of(block), alignment) - address_of(block));
}

Status place_in_managed_memory(Session& session, ManagedVariable& variable, std::size_t size) {
  Device& device = *session.platform.devices.front();
  HFB_TRY(const std::shared_ptr<Memory> memory, device.allocate({MemoryKind::managed, size + variable.alignment}));
  variable.storage = {first_aligned(memory->bytes().data(), variable.alignment), size};
  variable.owner = memory;
  session.allocations.track(variable.storage, Origin::managed, device, memory);
  return {};
}

Status open_backend_and_place(ManagedVariable& variable, std::size_t size) {
  variable.awaits_backend = holds_loader_lock() && !session_if_open();
  if (variable.awaits_backend) return fail(Errc::no_device, "its library is still being loaded");
  HFB_TRY(Session * session, open_session());
  return place_in_managed_memory(*session, variable, size);
}

Error out_of_reach(const ManagedVariable& variable, const Error& cause) {
  return fail(cause.code, "the managed variable ", demangle(variable.name),
              " is in memory that no device can see, because ", cause.message);
}

std::shared_ptr<const ManagedVariable> create_managed_variable(HostSymbol pointer, Bytes first_value, std::string name,
                                                               std::size_t alignment) {
  auto variable = std::make_shared<ManagedVariable>(
      ManagedVariable{.pointer = pointer, .name = std::move(name), .alignment = alignment});
  if (const Status placed = open_backend_and_place(*variable, first_value.size()); !placed) {
    auto block = std::make_shared<std::vector<std::byte>>(first_value.size() + alignment);
    variable->storage = {first_aligned(block->data(), alignment), first_value.size()};
    variable->owner = std::move(block);
    variable->device_access = out_of_reach(*variable, placed.error());
  }
  if (first_value.data()) std::copy_n(first_value.data(), first_value.size(), variable->storage.data());
  return variable;
}

void move_to_managed_memory(const std::shared_ptr<const ManagedVariable>& waiting) {
  ManagedVariable moved = *waiting;
  moved.awaits_backend = false;
  const Status placed = place_in_managed_memory(*session_if_open(), moved, waiting->storage.size());
  moved.device_access = placed ? Status() : out_of_reach(moved, placed.error());
  // An address that the program took earlier goes stale, but must not dangle.
  moved.owner = std::make_shared<std::array<std::shared_ptr<const void>, 2>>(std::array{moved.owner, waiting->owner});
  registry().move_variable(waiting, std::make_shared<const ManagedVariable>(std::move(moved)));
}

}  // namespace

void register_managed_variable(const hfb_wrapper* wrapper, void** pointer, Bytes first_value, const char* name,
                               std::size_t alignment) {
  // An inline variable comes once from each file that defines it.
  auto variable = *pointer ? registry().managed_variable(host_symbol(pointer)) : nullptr;
  if (!variable) variable = create_managed_variable(host_symbol(pointer), first_value, name, alignment);
  *pointer = variable->storage.data();
  registry().add_managed_variable(wrapper, variable);
  if (variable->awaits_backend) postpone(Until::backend_is_open, [variable] { move_to_managed_memory(variable); });
}

}  // namespace hfb::hip
