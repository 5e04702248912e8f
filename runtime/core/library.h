// A hipLibrary_t: a module that is loaded on each device when that first needs it.
#pragma once

#include "runtime/core/modules.h"

namespace hfb::hip {

// Safe from any thread.
class Library : public std::enable_shared_from_this<Library> {
 public:
  explicit Library(ModuleCode code) : code_(std::move(code)) {}

  // The same name always gives the same handle. It fails if the device's image lacks the kernel.
  Result<hipKernel_t> kernel_handle(Session& session, Device& device, const std::string& name);

  // Sorted.
  Result<std::vector<std::string>> kernel_names(Session& session, Device& device);

  Result<Loaded<Kernel*>> kernel(Session& session, Device& device, const std::string& name);

  // Its next use there loads it afresh.
  void unload_from(const Device& device);

  // Takes its kernels' handles back, for good.
  void close(Session& session);

  hipLibrary_t handle = nullptr;  // set once, before the library is shared

 private:
  // Needs the lock held.
  Result<ModuleSlot*> module_on(Session& session, Device& device);

  const ModuleCode code_;
  std::mutex mutex_;
  std::map<const Device*, std::shared_ptr<ModuleSlot>> modules_;
  std::map<std::string, hipKernel_t> handles_;
  bool is_closed_ = false;
};

// A hipKernel_t.
struct LibraryKernel {
  std::shared_ptr<Library> library;
  std::string name;
};

}  // namespace hfb::hip
