// Sharing memory and events with another process.

#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

// In AMD's layout, so that the other process may run on either runtime.
struct MemoryHandle {
  SharedMemoryName name;
  std::uint64_t size;
  std::uint64_t offset;
  std::uint32_t process;
  int device;
};

template <class Handle>
Status store_handle(Handle* handle, const auto& content) {
  static_assert(sizeof content <= sizeof *handle);
  HFB_CHECK(store(handle, {}));
  std::memcpy(handle, &content, sizeof content);
  return {};
}

template <class Content>
Result<Content> content_of(const auto& handle) {
  Content content{};
  std::memcpy(&content, &handle, sizeof content);
  if (content.process != process_id()) return content;
  return refuse(hipErrorInvalidContext, "a handle cannot be opened in the process that made it");
}

Status check_shares(const Device& device) {
  if (device.info().shares_with_processes) return {};
  return fail(Errc::unsupported, "only an AMD GPU's own memory can be shared with another process");
}

}  // namespace

hipError_t hipIpcGetMemHandle(hipIpcMemHandle_t* handle, void* pointer) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require_outputs(handle));
    const std::optional<Allocation> allocation = session.allocations.find(pointer);
    if (!allocation || !allocation->can_be_shared()) {
      return fail(Errc::invalid_argument, hex(pointer), " is not in device memory that this process has allocated");
    }
    HFB_CHECK(check_shares(*allocation->device));
    const MutableBytes whole = allocation->memory->bytes();
    HFB_TRY(const SharedMemoryName name, allocation->device->share(whole));
    session.allocations.set_syncs_transfers(pointer, true);
    const std::uint64_t offset = address_of(pointer) - address_of(whole.data());
    return store_handle(handle, MemoryHandle{name, whole.size(), offset, process_id(), allocation->device->ordinal()});
  });
}

hipError_t hipIpcOpenMemHandle(void** pointer, hipIpcMemHandle_t handle, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(pointer && flags == hipIpcMemLazyEnablePeerAccess,
                      "the pointer for the result is null, or the flags are not hipIpcMemLazyEnablePeerAccess"));
    Device& device = session.current().device();
    HFB_CHECK(check_shares(device));
    HFB_TRY(const auto content, content_of<MemoryHandle>(handle));
    HFB_CHECK(require(content.offset < content.size, "the handle is not one that hipIpcGetMemHandle has made"));
    const Result<std::byte*> start = session.attachments.open(device, content.name, content.size);
    if (start) return store(pointer, *start + content.offset);
    const Error& error = start.error();
    return error.code == Errc::invalid_argument ? refuse(hipErrorInvalidDevicePointer, error.message) : error;
  });
}

hipError_t hipIpcCloseMemHandle(void* pointer) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    const std::optional<Allocation> allocation = session.allocations.find(pointer);
    HFB_TRY(const bool was_last, session.attachments.close(pointer));
    return was_last && allocation ? session.outlast_users(*allocation) : Status();
  });
}

hipError_t hipIpcGetEventHandle(hipIpcEventHandle_t* handle, hipEvent_t event) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(handle && event, "the event or the pointer for the result is null"));
    HFB_TRY(const auto slot, session.events.find(event));
    if (slot->shared) return store_handle(handle, slot->shared->name());
    if (slot->flags & hipEventInterprocess) return fail(Errc::unsupported, "on this system no event can be shared");
    return refuse(hipErrorInvalidConfiguration, "the event was created without hipEventInterprocess");
  });
}

hipError_t hipIpcOpenEventHandle(hipEvent_t* event, hipIpcEventHandle_t handle) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require_outputs(event));
    HFB_TRY(const auto name, content_of<SharedEvent::Name>(handle));
    HFB_TRY(auto shared, SharedEvent::open(name));
    constexpr unsigned kFlags = hipEventInterprocess | hipEventDisableTiming;
    return store(
        event, session.events.add(std::make_shared<EventSlot>(session.current().device(), kFlags, std::move(shared))));
  });
}
