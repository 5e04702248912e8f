// What is registered in this process, and the way from a host address to something on a device.
#pragma once

#include <unordered_map>

#include "runtime/base/spin_mutex.h"
#include "runtime/format/image.h"
#include "runtime/registry/loaded_binary.h"

namespace hfb {

// Safe from any thread. Its lock is never held across a call to a driver.
//
// One symbol can be registered by several fat binaries, as template kernels and inline variables are. The earliest
// registration that can serve the device wins.
class Registry {
 public:
  // These only record. The wrapper's address identifies a fat binary, and adding it again counts a reference.
  // Symbols for a fat binary that is not registered are ignored.
  void add_fat_binary(const hfb_wrapper* wrapper);
  void add_kernel(const hfb_wrapper* wrapper, HostSymbol symbol, const char* name);
  void add_variable(const hfb_wrapper* wrapper, HostSymbol symbol, const char* name);
  void add_managed_variable(const hfb_wrapper* wrapper, std::shared_ptr<const ManagedVariable> variable);

  // add_kernel() for the usual case, a further kernel of the same fat binary. It calls nothing and cannot throw, so its
  // caller needs no stack frame. False means that nothing was done.
  bool try_add_kernel(const hfb_wrapper* wrapper, HostSymbol symbol, const char* name) noexcept {
    if (!mutex_.try_lock()) return false;
    const bool added = latest_ && latest_->first == wrapper && latest_->second.kernels.try_add(symbol, name);
    mutex_.unlock();
    return added;
  }

  // Adds the guard's wrapper unless the guard is already set, and sets it to `handle`, as one step.
  void add_guarded(hfb_guard& guard, void** handle);

  // Drops a reference. The last one unloads the fat binary from every device or, where unloading may not wait,
  // postpones that. At exit it stays in use for static destructors, for as long as its module is mapped.
  void remove_fat_binary(const hfb_wrapper* wrapper);

  // Carries the value over and points the host at it, unless another thread has done so or the variable is gone.
  void move_variable(const std::shared_ptr<const ManagedVariable>& from,
                     const std::shared_ptr<const ManagedVariable>& to);

  // These load an image if they must. A kernel that has been found once costs one lookup and no allocation.
  Result<Loaded<Kernel*>> kernel(HostSymbol symbol, Device& device);
  Result<Loaded<MutableBytes>> variable(HostSymbol symbol, Device& device);

  // Without -fgpu-rdc, every file that uses an inline variable or a variable template has a copy in its image. These
  // are the copies in the symbol's program or library, its own first. `Copies::in_use` loads no further image, and
  // leaves out those from which no kernel has been taken, unless that is all of them.
  enum class Copies { own, all, in_use };
  Result<std::vector<Loaded<MutableBytes>>> copies_of_variable(HostSymbol symbol, Device& device, Copies which);

  // OpenMP's and SYCL's descriptors are only listed here. Adding one again counts a reference.
  void add_descriptor(const void* descriptor, OffloadKind kind);
  void remove_descriptor(const void* descriptor);

  // The wrappers and descriptors, in the order of their registration.
  std::vector<const void*> records();

  // Absent unless it is registered.
  std::optional<OffloadKind> kind_of(const void* record);

  // Both fail unless the wrapper is registered. The first gives it as it was then.
  Result<hfb_wrapper> recorded(const hfb_wrapper* wrapper);
  Result<std::shared_ptr<const LoadedImage>> preload(const hfb_wrapper* wrapper, Device& device);

  // By its pointer or by its storage. Null if there is none.
  std::shared_ptr<const ManagedVariable> managed_variable(HostSymbol symbol);

  // Unloads every image from a device, so that its variables start afresh.
  void reset(Device& device);

 private:
  friend Registry& registry();

  // What most fat binaries of a large library never need.
  struct Extras {
    SymbolLog variables;
    ManagedVariables managed;
    std::shared_ptr<LoadedBinary> program;  // null until one of its symbols is asked for
  };

  struct FatBinary {
    FatBinary(const hfb_wrapper* address, std::uint64_t sequence) : wrapper(*address), sequence(sequence) {}

    Extras& needed_extras() { return *(extras ? extras : extras = std::make_unique<Extras>()); }
    LoadedBinary* program() const { return extras ? extras->program.get() : nullptr; }
    std::span<ManagedVariables::value_type> managed() const {
      return extras ? extras->managed : std::span<ManagedVariables::value_type>();
    }

    hfb_wrapper wrapper;
    std::uint64_t sequence;
    std::uint64_t references = 0;  // 0 for one that lingers at exit
    SymbolLog kernels;
    std::unique_ptr<Extras> extras;
  };
  using FatBinaries = std::unordered_map<const hfb_wrapper*, FatBinary>;

  struct Descriptor {
    OffloadKind kind;
    std::uint64_t sequence;
    std::uint64_t references = 0;
  };

  // What a lookup needs from a fat binary, copied so that it stays valid without the lock.
  struct Owner {
    const hfb_wrapper* address;
    std::uint64_t sequence;
    std::shared_ptr<LoadedBinary> program;
    std::string name;
    ManagedVariables managed;
  };

  struct KernelBounds {
    HostSymbol lowest, highest;
    FatBinaries::value_type* entry;
  };

  struct KnownKernel {
    const Device* device;
    Loaded<Kernel*> kernel;
  };

  // These need the lock held.
  void add_reference(const hfb_wrapper* wrapper);
  FatBinary* find(const hfb_wrapper* wrapper);
  void abandon(const hfb_wrapper* wrapper);
  static bool is_in_use(const FatBinaries::value_type& entry);
  static Owner as_owner(FatBinaries::value_type& entry, std::string name);
  const Loaded<Kernel*>* known_kernel(HostSymbol symbol, const Device& device) const;

  // Those for which `name_in(entry)` is not null, in the order of their registration.
  std::vector<Owner> select_owners(auto name_in);
  std::vector<Owner> owners_of_kernel(HostSymbol symbol);
  std::vector<Owner> owners_of_variable(HostSymbol symbol);
  std::vector<Owner> neighbours_of(const hfb_wrapper* wrapper, const std::string& name);
  Result<Loaded<Kernel*>> resolve_kernel(HostSymbol symbol, Device& device);

  SpinMutex mutex_;
  FatBinaries fat_binaries_;
  FatBinaries::value_type* latest_ = nullptr;  // kernels arrive in long runs for one fat binary
  std::vector<KernelBounds> kernel_bounds_;    // a search's way round the table's nodes; empty unless latest_ is null
  std::uint64_t next_sequence_ = 0;
  std::unordered_map<const void*, Descriptor> descriptors_;
  std::unordered_map<HostSymbol, std::vector<KnownKernel>> known_kernels_;
  std::vector<FatBinaries::node_type> abandoned_;  // gone at exit or in a forked child, and never destroyed
};

// The one that the entry points use. It is never destroyed, since static destructors still call in, and a
// forked child gets its tables in one piece.
Registry& registry();

// The same, or null before the first call of registry().
extern constinit std::atomic<Registry*> registry_if_created;

}  // namespace hfb
