#include "runtime/registry/loaded_binary.h"

#include "runtime/base/os/address_space.h"
#include "runtime/base/os/exit_order.h"
#include "runtime/base/os/lifecycle.h"
#include "runtime/choice/explain.h"
#include "runtime/format/bundle/descriptors.h"
#include "runtime/format/image_symbols.h"
#include "runtime/store/references.h"

namespace hfb {
namespace {

Status bind_all(LoadedImage& image, Device& device, std::span<const ManagedVariables::value_type> variables) {
  for (const auto& variable : variables) {
    HFB_CHECK(variable->device_access);
    HFB_CHECK(bind_managed_variable(*image.module, device, variable->name, variable->storage));
    image.module->retain(variable);
  }
  return {};
}

// An image that cannot be read has none. Whoever loads it is told why.
std::set<std::string> inline_variables_in(const hfb_wrapper& wrapper, const DeviceTargets& targets) {
  std::set<std::string> names;
  std::optional<FatBinary> binary = read_live_wrapper(wrapper);
  if (!binary) return names;
  binary = prepare_for_device(*std::move(binary), targets.accepted);
  for (const Verdict& verdict : rank_images(binary->images, targets)) {
    if (!verdict.suits()) break;
    const Result<ImageBytes> code = ImageFetcher(Purpose::load_embedded).fetch(*verdict.image);
    const auto variables = code ? read_device_variables(code->bytes) : code.error();
    if (!variables) continue;
    for (const VariableSummary& variable : *variables) {
      if (variable.is_inline) names.insert(variable.name);
    }
    // A native image for an Intel GPU was built from rewritten SPIR-V, which no longer tells.
    if (verdict.image->target.architecture != Architecture::intel_gpu) break;
  }
  return names;
}

}  // namespace

Result<Loaded<Kernel*>> LoadedBinary::kernel(Device& device, const std::string& name, const ManagedVariables& managed) {
  return find(device, name, managed, &Module::kernel, Errc::unknown_kernel);
}

Result<Loaded<MutableBytes>> LoadedBinary::variable(Device& device, const std::string& name,
                                                    const ManagedVariables& managed) {
  return find(device, name, managed, &Module::variable, Errc::unknown_variable);
}

template <class Use>
auto LoadedBinary::with_image(Device& device, const std::string& name, const ManagedVariables& managed, Errc if_absent,
                              Use use) -> std::invoke_result_t<Use, Slot&> {
  const auto subject = [&] { return name.empty() ? "the fat binary" : demangle(name); };
  if (holder_ == std::this_thread::get_id()) {
    return fail(Errc::driver, subject(), " was asked for from inside the driver call that is loading it");
  }
  // Letting go of it takes the loader's lock, whose holder may be waiting for ours, so it goes last.
  std::shared_ptr<const void> library;
  const std::lock_guard lock(mutex_);
  const struct Holding {
    std::atomic<std::thread::id>& holder;
    ~Holding() { holder = std::thread::id(); }
  } holding{holder_};
  holder_ = std::this_thread::get_id();

  Slot& slot = slots_[&device];
  if (!slot.image && !slot.failure) library = keep_module_loaded(address_);
  if (closed_) return fail(if_absent, "the library that held ", subject(), " has been unloaded");
  HFB_CHECK(prepare(slot, device, name, managed));
  return use(slot);
}

Result<std::shared_ptr<const LoadedImage>> LoadedBinary::image(Device& device, const ManagedVariables& managed) {
  return with_image(device, "", managed, Errc::invalid_handle,
                    [](Slot& slot) -> Result<std::shared_ptr<const LoadedImage>> { return slot.image; });
}

template <class T>
Result<Loaded<T>> LoadedBinary::find(Device& device, const std::string& name, const ManagedVariables& managed,
                                     Result<T> (Module::*lookup)(const std::string&), Errc if_absent) {
  return with_image(device, name, managed, if_absent, [&](Slot& slot) -> Result<Loaded<T>> {
    const Result<T> found = (*slot.image->module.*lookup)(name);
    slot.has_given_kernels |= found && std::is_same_v<T, Kernel*>;
    if (found) return Loaded<T>{*found, slot.image};
    if (found.error().code != Errc::not_found) {
      return fail(found.error().code, demangle(name), " of ", describe_owner(address_), " cannot be used on ",
                  describe(device), ": ", found.error().message);
    }
    return fail(if_absent, describe_owner(address_), " registers ", demangle(name), ", but its image for ",
                printable(slot.image->target), " does not define it");
  });
}

Status LoadedBinary::prepare(Slot& slot, Device& device, const std::string& needed_by,
                             const ManagedVariables& managed) {
  if (slot.failure) return slot.failure->explain(describe_owner(address_), needed_by);
  if (slot.image) {
    // Under -fgpu-rdc, more files can register after a constructor has already launched something.
    if (managed.size() > slot.managed_bound) {
      HFB_CHECK(bind_all(*slot.image, device, std::span(managed).subspan(slot.managed_bound)));
      slot.managed_bound = managed.size();
    }
    return {};
  }

  LoadOutcome outcome = load(device);
  watch_for_exit();
  count_as_program(address_);
  if (const auto* failure = std::get_if<LoadFailure>(&outcome)) {
    if (failure->is_lasting) slot.failure = *failure;
    return failure->explain(describe_owner(address_), needed_by);
  }
  auto image = std::make_shared<LoadedImage>(std::get<LoadedImage>(std::move(outcome)));
  HFB_CHECK(bind_all(*image, device, managed));
  if (const Status started = image->module->initialize(); !started) {
    return fail(started.error().code, "the device constructors of ", describe_owner(address_), " failed on ",
                describe(device), ": ", started.error().message);
  }
  slot = {std::move(image), std::nullopt, managed.size()};
  return {};
}

bool LoadedBinary::has_inline_variable(const Device& device, const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (closed_) return false;
  const auto [known, is_new] = inline_variables_.try_emplace(&device);
  if (is_new) known->second = inline_variables_in(wrapper_, device.info().targets);
  return known->second.contains(name);
}

bool LoadedBinary::has_given_kernels(const Device& device) {
  const std::lock_guard lock(mutex_);
  const auto slot = slots_.find(&device);
  return slot != slots_.end() && slot->second.has_given_kernels;
}

LoadOutcome LoadedBinary::load(Device& device) const {
  std::optional<FatBinary> binary = read_live_wrapper(wrapper_);
  if (!binary) {
    return LoadFailure{Errc::damaged, "has a fat binary of an unknown kind",
                       concat("\n  its wrapper has magic ", hex(wrapper_.magic), " and version ", wrapper_.version,
                              ", where HIP's has ", hex(HFB_WRAPPER_MAGIC), " and ", HFB_WRAPPER_VERSION)};
  }
  return load_best_image(prepare_for_device(*std::move(binary), device.info().targets.accepted), Purpose::load_embedded,
                         device, describe_owner(address_));
}

// In both of these the modules go after the lock is released, since destroying one waits for the device.

void LoadedBinary::unload(Device& device) {
  decltype(slots_)::node_type dropped;
  const std::lock_guard lock(mutex_);
  dropped = slots_.extract(&device);
}

void LoadedBinary::close() {
  decltype(slots_) dropped;
  const std::lock_guard lock(mutex_);
  dropped.swap(slots_);
  closed_ = true;
}

}  // namespace hfb
