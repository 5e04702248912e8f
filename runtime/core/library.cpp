#include "runtime/core/library.h"

#include <algorithm>

namespace hfb::hip {

Result<ModuleSlot*> Library::module_on(Session& session, Device& device) {
  if (is_closed_) return fail(Errc::stale_handle, "the library has been unloaded");
  std::shared_ptr<ModuleSlot>& slot = modules_[&device];
  if (!slot) {
    HFB_TRY(slot, load_module(session, device, code_));
  }
  return slot.get();
}

Result<Loaded<Kernel*>> Library::kernel(Session& session, Device& device, const std::string& name) {
  const std::lock_guard lock(mutex_);
  HFB_TRY(const ModuleSlot* slot, module_on(session, device));
  HFB_TRY(Kernel * found, slot->image->module->kernel(name));
  return Loaded<Kernel*>{found, slot->image};
}

Result<hipKernel_t> Library::kernel_handle(Session& session, Device& device, const std::string& name) {
  const std::lock_guard lock(mutex_);
  HFB_TRY(const ModuleSlot* slot, module_on(session, device));
  HFB_CHECK(slot->image->module->kernel(name));
  hipKernel_t& known = handles_[name];
  if (!known)
    known = session.library_kernels.add(std::make_shared<LibraryKernel>(LibraryKernel{shared_from_this(), name}));
  return known;
}

Result<std::vector<std::string>> Library::kernel_names(Session& session, Device& device) {
  const std::lock_guard lock(mutex_);
  HFB_TRY(const ModuleSlot* slot, module_on(session, device));
  std::vector<std::string> names = slot->image->module->kernel_names();
  std::ranges::sort(names);
  return names;
}

// In both of these the modules go after the lock is released, since destroying one waits for the device.

void Library::unload_from(const Device& device) {
  decltype(modules_)::node_type dropped;
  const std::lock_guard lock(mutex_);
  dropped = modules_.extract(&device);
}

void Library::close(Session& session) {
  decltype(modules_) dropped;
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  dropped.swap(modules_);
  for (const auto& [name, kernel] : handles_) std::ignore = session.library_kernels.remove(kernel);
}

}  // namespace hfb::hip
