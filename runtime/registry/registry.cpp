#include "runtime/registry/registry.h"

#include <algorithm>

#include "runtime/base/counters.h"
#include "runtime/base/os/address_space.h"
#include "runtime/base/os/lifecycle.h"
#include "runtime/base/postponed_work.h"

namespace hfb {
namespace {

Error not_registered(Errc code, std::string_view what, HostSymbol symbol) {
  const auto* address = reinterpret_cast<const void*>(symbol);
  if (!owning_module(address)) {
    return fail(code, hex(address), " is not a registered ", what, ", and lies in no loaded program or library");
  }
  return fail(
      code, hex(address), " in ", describe_owner(address), " is not a registered ", what,
      "\n  A file's global constructors run before it is registered, and its destructors after it is "
      "unregistered.\n  With the new offload driver, an archive of -fgpu-rdc objects may need --whole-archive.");
}

Error unknown_wrapper(const hfb_wrapper* wrapper) {
  return fail(Errc::invalid_handle, hex(wrapper), " is not a registered fat binary");
}

// For a fat binary that was unregistered at exit, which may have been by a `dlclose`.
bool is_still_mapped(const hfb_wrapper* address, const hfb_wrapper& recorded) {
  return owning_module(address) && readable_from(address).size() >= sizeof recorded &&
         std::memcmp(address, &recorded, sizeof recorded) == 0;
}

}  // namespace

constinit std::atomic<Registry*> registry_if_created = nullptr;

Registry& registry() {
  static Registry* const instance = [] {
    registry_if_created = new Registry;
    hold_across_fork([] { registry_if_created.load()->mutex_.lock(); },
                     [] { registry_if_created.load()->mutex_.unlock(); });
    return registry_if_created.load();
  }();
  return *instance;
}

Registry::FatBinary* Registry::find(const hfb_wrapper* wrapper) {
  const auto found = fat_binaries_.find(wrapper);
  return found == fat_binaries_.end() || found->second.references == 0 ? nullptr : &found->second;
}

// Static destructors may still read its managed variables, and the device may be busy or gone.
void Registry::abandon(const hfb_wrapper* wrapper) {
  kernel_bounds_.clear();
  abandoned_.push_back(fat_binaries_.extract(wrapper));
}

void Registry::add_reference(const hfb_wrapper* wrapper) {
  const auto [entry, is_new] = fat_binaries_.try_emplace(wrapper, wrapper, next_sequence_++);
  if (!is_new && entry->second.references == 0) [[unlikely]] {
    abandon(wrapper);
    return add_reference(wrapper);
  }
  ++entry->second.references;
  ++counters().register_calls;
  if (is_new) ++counters().fat_binaries_registered;
}

void Registry::add_fat_binary(const hfb_wrapper* wrapper) {
  const std::lock_guard lock(mutex_);
  add_reference(wrapper);
}

void Registry::add_guarded(hfb_guard& guard, void** handle) {
  const std::lock_guard lock(mutex_);
  const std::atomic_ref word(guard.handle);
  if (word.load()) return;
  add_reference(&guard.wrapper);
  word.store(handle);
}

void Registry::add_kernel(const hfb_wrapper* wrapper, HostSymbol symbol, const char* name) {
  const std::lock_guard lock(mutex_);
  const auto found = fat_binaries_.find(wrapper);
  if (found == fat_binaries_.end() || found->second.references == 0) return;
  kernel_bounds_.clear();
  latest_ = &*found;
  latest_->second.kernels.add(symbol, name);
}

void Registry::add_variable(const hfb_wrapper* wrapper, HostSymbol symbol, const char* name) {
  const std::lock_guard lock(mutex_);
  if (FatBinary* binary = find(wrapper)) binary->needed_extras().variables.add(symbol, name);
}

void Registry::add_managed_variable(const hfb_wrapper* wrapper, std::shared_ptr<const ManagedVariable> variable) {
  const std::lock_guard lock(mutex_);
  if (FatBinary* binary = find(wrapper)) binary->needed_extras().managed.push_back(std::move(variable));
}

void Registry::remove_fat_binary(const hfb_wrapper* wrapper) {
  FatBinaries::node_type removed;
  {
    const std::lock_guard lock(mutex_);
    FatBinary* binary = find(wrapper);
    if (!binary || --binary->references > 0) return;
    ++counters().fat_binaries_unregistered;
    // A kernel that another fat binary also has is looked up again at its next launch.
    if (binary->program()) {
      for (const SymbolLog::Entry& kernel : binary->kernels.entries()) known_kernels_.erase(kernel.symbol);
    }
    latest_ = nullptr;
    kernel_bounds_.clear();
    if (process_stage() == Stage::exiting && unloading_may_wait()) return;
    if (process_stage() != Stage::running) return abandon(wrapper);
    removed = fat_binaries_.extract(wrapper);
  }
  if (LoadedBinary* program = removed.mapped().program()) unloading_may_wait() ? program->close() : program->seal();
  if (unloading_may_wait()) return;
  // Destroying it frees its modules and its managed variables.
  postpone(Until::waiting_is_safe, [kept = std::make_shared<FatBinaries::node_type>(std::move(removed))] {});
}

// The lock keeps the host's word mapped, since its module unregisters before it goes.
void Registry::move_variable(const std::shared_ptr<const ManagedVariable>& from,
                             const std::shared_ptr<const ManagedVariable>& to) {
  const std::lock_guard lock(mutex_);
  for (auto& [address, binary] : fat_binaries_) {
    if (std::ranges::count(binary.managed(), from) == 0) continue;
    std::memmove(to->storage.data(), from->storage.data(), from->storage.size());
    *reinterpret_cast<std::byte**>(to->pointer) = to->storage.data();
    std::ranges::replace(binary.managed(), from, to);
  }
}

Registry::Owner Registry::as_owner(FatBinaries::value_type& entry, std::string name) {
  auto& [address, binary] = entry;
  Extras& extras = binary.needed_extras();
  if (!extras.program) extras.program = std::make_shared<LoadedBinary>(address, binary.wrapper);
  return {address, binary.sequence, extras.program, std::move(name), extras.managed};
}

std::vector<Registry::Owner> Registry::select_owners(auto name_in) {
  std::vector<Owner> owners;
  const std::lock_guard lock(mutex_);
  for (auto& entry : fat_binaries_) {
    if (const char* name = name_in(entry)) owners.push_back(as_owner(entry, name));
  }
  std::ranges::sort(owners, {}, &Owner::sequence);
  return owners;
}

bool Registry::is_in_use(const FatBinaries::value_type& entry) {
  return entry.second.references > 0 || is_still_mapped(entry.first, entry.second.wrapper);
}

std::vector<Registry::Owner> Registry::owners_of_kernel(HostSymbol symbol) {
  std::vector<Owner> owners;
  const std::lock_guard lock(mutex_);
  if (kernel_bounds_.empty()) {
    latest_ = nullptr;
    kernel_bounds_.reserve(fat_binaries_.size());
    for (auto& entry : fat_binaries_) {
      kernel_bounds_.push_back({entry.second.kernels.lowest(), entry.second.kernels.highest(), &entry});
    }
  }
  for (const auto& [lowest, highest, entry] : kernel_bounds_) {
    const char* name = symbol < lowest || symbol > highest ? nullptr : entry->second.kernels.find(symbol);
    if (name && is_in_use(*entry)) owners.push_back(as_owner(*entry, name));
  }
  std::ranges::sort(owners, {}, &Owner::sequence);
  return owners;
}

std::vector<Registry::Owner> Registry::owners_of_variable(HostSymbol symbol) {
  return select_owners([&](const FatBinaries::value_type& entry) {
    const char* name = entry.second.extras ? entry.second.extras->variables.find(symbol) : nullptr;
    return name && is_in_use(entry) ? name : nullptr;
  });
}

const Loaded<Kernel*>* Registry::known_kernel(HostSymbol symbol, const Device& device) const {
  const auto entry = known_kernels_.find(symbol);
  if (entry == known_kernels_.end()) return nullptr;
  const auto known = std::ranges::find(entry->second, &device, &KnownKernel::device);
  return known == entry->second.end() ? nullptr : &known->kernel;
}

Result<Loaded<Kernel*>> Registry::kernel(HostSymbol symbol, Device& device) {
  {
    const std::lock_guard lock(mutex_);
    if (const auto* known = known_kernel(symbol, device)) return *known;
  }
  return resolve_kernel(symbol, device);
}

Result<Loaded<Kernel*>> Registry::resolve_kernel(HostSymbol symbol, Device& device) {
  std::optional<Error> first_error;
  for (const Owner& owner : owners_of_kernel(symbol)) {
    Result<Loaded<Kernel*>> kernel = owner.program->kernel(device, owner.name, owner.managed);
    if (!kernel) {
      if (!first_error) first_error = kernel.error();
      continue;
    }
    const std::lock_guard lock(mutex_);
    const FatBinary* binary = find(owner.address);
    if (binary && binary->sequence == owner.sequence && !known_kernel(symbol, device)) {
      known_kernels_[symbol].push_back({&device, *kernel});
    }
    return *kernel;
  }
  return first_error ? *first_error : not_registered(Errc::unknown_kernel, "kernel", symbol);
}

Result<Loaded<MutableBytes>> Registry::variable(HostSymbol symbol, Device& device) {
  std::optional<Error> first_error;
  for (const Owner& owner : owners_of_variable(symbol)) {
    Result<Loaded<MutableBytes>> variable = owner.program->variable(device, owner.name, owner.managed);
    if (variable) return variable;
    if (!first_error) first_error = variable.error();
  }
  return first_error ? *first_error : not_registered(Errc::unknown_variable, "device variable", symbol);
}

// The other fat binaries of the same program or library.
std::vector<Registry::Owner> Registry::neighbours_of(const hfb_wrapper* wrapper, const std::string& name) {
  // Wrappers lie together in one section, and so in one segment.
  const Bytes segment = loaded_segment_of(wrapper);
  return select_owners([&](const FatBinaries::value_type& entry) {
    return entry.first != wrapper && contains(segment, entry.first) ? name.c_str() : nullptr;
  });
}

Result<std::vector<Loaded<MutableBytes>>> Registry::copies_of_variable(HostSymbol symbol, Device& device,
                                                                       Copies which) {
  HFB_TRY(const Loaded<MutableBytes> own, variable(symbol, device));
  if (which == Copies::own) return std::vector{own};
  const std::vector<Owner> owners = owners_of_variable(symbol);
  if (owners.empty() || !owners.front().program->has_inline_variable(device, owners.front().name))
    return std::vector{own};
  const Owner& owner = owners.front();

  std::vector<Loaded<MutableBytes>> copies;
  if (which == Copies::all || owner.program->has_given_kernels(device)) copies.push_back(own);
  for (const Owner& other : neighbours_of(owner.address, owner.name)) {
    if (which == Copies::in_use && !other.program->has_given_kernels(device)) continue;
    if (!other.program->has_inline_variable(device, other.name)) continue;
    HFB_TRY(const Loaded<MutableBytes> copy, other.program->variable(device, other.name, other.managed));
    if (copy.value.size() == own.value.size()) copies.push_back(copy);
  }
  if (copies.empty()) copies.push_back(own);
  return copies;
}

void Registry::add_descriptor(const void* descriptor, OffloadKind kind) {
  const std::lock_guard lock(mutex_);
  ++descriptors_.try_emplace(descriptor, Descriptor{kind, next_sequence_++}).first->second.references;
}

void Registry::remove_descriptor(const void* descriptor) {
  const std::lock_guard lock(mutex_);
  const auto found = descriptors_.find(descriptor);
  if (found != descriptors_.end() && --found->second.references == 0) descriptors_.erase(found);
}

std::optional<OffloadKind> Registry::kind_of(const void* record) {
  const std::lock_guard lock(mutex_);
  if (find(static_cast<const hfb_wrapper*>(record))) return OffloadKind::hip;
  const auto found = descriptors_.find(record);
  return found == descriptors_.end() ? std::nullopt : std::optional(found->second.kind);
}

std::vector<const void*> Registry::records() {
  std::vector<std::pair<std::uint64_t, const void*>> numbered;
  {
    const std::lock_guard lock(mutex_);
    numbered.reserve(fat_binaries_.size() + descriptors_.size());
    for (const auto& [address, binary] : fat_binaries_) {
      if (binary.references > 0) numbered.emplace_back(binary.sequence, address);
    }
    for (const auto& [address, descriptor] : descriptors_) numbered.emplace_back(descriptor.sequence, address);
  }
  std::ranges::sort(numbered);
  std::vector<const void*> ordered;
  ordered.reserve(numbered.size());
  for (const auto& [sequence, address] : numbered) ordered.push_back(address);
  return ordered;
}

Result<hfb_wrapper> Registry::recorded(const hfb_wrapper* wrapper) {
  const std::lock_guard lock(mutex_);
  if (const FatBinary* binary = find(wrapper)) return binary->wrapper;
  return unknown_wrapper(wrapper);
}

Result<std::shared_ptr<const LoadedImage>> Registry::preload(const hfb_wrapper* wrapper, Device& device) {
  std::unique_lock lock(mutex_);
  if (!find(wrapper)) return unknown_wrapper(wrapper);
  const Owner owner = as_owner(*fat_binaries_.find(wrapper), "");
  lock.unlock();
  return owner.program->image(device, owner.managed);
}

std::shared_ptr<const ManagedVariable> Registry::managed_variable(HostSymbol symbol) {
  const std::lock_guard lock(mutex_);
  for (const auto& [address, binary] : fat_binaries_) {
    for (const auto& variable : binary.managed()) {
      if (variable->pointer == symbol || host_symbol(variable->storage.data()) == symbol) return variable;
    }
  }
  return nullptr;
}

void Registry::reset(Device& device) {
  std::vector<std::shared_ptr<LoadedBinary>> programs;
  decltype(known_kernels_) forgotten;
  {
    const std::lock_guard lock(mutex_);
    forgotten.swap(known_kernels_);
    for (const auto& [address, binary] : fat_binaries_) {
      if (binary.program()) programs.push_back(binary.extras->program);
    }
  }
  forgotten.clear();
  for (const auto& program : programs) program->unload(device);
}

}  // namespace hfb
