// The part of a registered fat binary that exists only once it is used: its image on each device.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "hip_fatbin.h"
#include "runtime/choice/loader.h"
#include "runtime/registry/symbol_log.h"

namespace hfb {

// A __managed__ variable. Files that define the same inline variable share one.
struct ManagedVariable {
  HostSymbol pointer;  // host code reaches the storage through this word
  std::string name;
  MutableBytes storage;
  std::shared_ptr<const void> owner;  // of the storage
  Status device_access;               // an error if the storage is ordinary memory, since no device could be had
  std::size_t alignment = 1;
  bool awaits_backend = false;  // whether it is in ordinary memory only until the backend opens
};
using ManagedVariables = std::vector<std::shared_ptr<const ManagedVariable>>;

// Something in a loaded image. Holding `image` keeps it loaded.
template <class T>
struct Loaded {
  T value;
  std::shared_ptr<const LoadedImage> image;
};

// Safe from any thread. Each device's image loads once, however many threads ask.
class LoadedBinary {
 public:
  LoadedBinary(const hfb_wrapper* address, const hfb_wrapper& wrapper) : address_(address), wrapper_(wrapper) {}

  // Both load the image if need be, and bind those of `managed` that it has not seen yet.
  Result<Loaded<Kernel*>> kernel(Device& device, const std::string& name, const ManagedVariables& managed);
  Result<Loaded<MutableBytes>> variable(Device& device, const std::string& name, const ManagedVariables& managed);

  // The same with nothing to look up.
  Result<std::shared_ptr<const LoadedImage>> image(Device& device, const ManagedVariables& managed);

  // Whether the image for this device defines it as an inline variable or a template's. It loads nothing.
  bool has_inline_variable(const Device& device, const std::string& name);

  // Whether any of its kernels can have run there.
  bool has_given_kernels(const Device& device);

  // Drops the image on one device. The next use loads it afresh.
  void unload(Device& device);

  // Waits for a load in progress and drops every image. After that the fat binary's bytes are never read again.
  void close();

  // Refuses every later use. It neither waits nor calls the driver, so the images stay until this goes.
  void seal() { closed_ = true; }

 private:
  struct Slot {
    std::shared_ptr<LoadedImage> image;
    std::optional<LoadFailure> failure;
    std::size_t managed_bound = 0;
    bool has_given_kernels = false;
  };

  // Calls `use` on the loaded image, with the lock held.
  template <class Use>
  auto with_image(Device& device, const std::string& name, const ManagedVariables& managed, Errc if_absent, Use use)
      -> std::invoke_result_t<Use, Slot&>;
  template <class T>
  Result<Loaded<T>> find(Device& device, const std::string& name, const ManagedVariables& managed,
                         Result<T> (Module::*lookup)(const std::string&), Errc if_absent);
  Status prepare(Slot& slot, Device& device, const std::string& needed_by, const ManagedVariables& managed);
  LoadOutcome load(Device& device) const;

  const hfb_wrapper* address_;
  hfb_wrapper wrapper_;

  std::mutex mutex_;
  std::atomic<std::thread::id> holder_;  // of the mutex, so that a call from inside the driver fails and does not hang
  std::map<const Device*, Slot> slots_;
  std::map<const Device*, std::set<std::string>> inline_variables_;
  std::atomic<bool> closed_ = false;
};

}  // namespace hfb
