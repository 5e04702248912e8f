#include "runtime/core/sharing/attachments.h"

namespace hfb::hip {

Result<std::byte*> Attachments::open(Device& device, const SharedMemoryName& name, std::size_t size) {
  const Key key(&device, name);
  const std::lock_guard lock(mutex_);
  if (!by_name_.contains(key)) {
    HFB_TRY(const std::shared_ptr<Memory> memory, device.attach(name, size));
    allocations_.track({.bytes = memory->bytes(),
                        .origin = Origin::device,
                        .device = &device,
                        .memory = memory,
                        .syncs_transfers = true});
    by_address_.insert(memory->bytes(), key);
    by_name_[key] = {memory};
  }
  Attachment& attachment = by_name_.at(key);
  ++attachment.references;
  return attachment.memory->bytes().data();
}

Result<bool> Attachments::close(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto* found = by_address_.find(pointer);
  if (!found) return fail(Errc::invalid_argument, hex(pointer), " was not opened by hipIpcOpenMemHandle");
  if (--by_name_.at(found->value).references > 0) return false;
  by_name_.erase(found->value);
  by_address_.erase(*found);
  return true;
}

void Attachments::close_all(const Device& device) {
  const std::lock_guard lock(mutex_);
  by_address_.erase_if([&](const Key& key) { return key.first == &device; });
  std::erase_if(by_name_, [&](const auto& entry) { return entry.first.first == &device; });
}

}  // namespace hfb::hip
