#include "runtime/device/platform.h"

#include <algorithm>
#include <atomic>

#include "runtime/base/log.h"
#include "runtime/base/os/exit_order.h"
#include "runtime/base/os/lifecycle.h"
#include "runtime/base/settings.h"

namespace hfb {
namespace {

constinit std::atomic<const Result<Platform>*> settled = nullptr;
constinit std::atomic<const char*> default_backend = nullptr;
constinit thread_local bool opening = false;

std::string backend_names() {
  std::vector<std::string> names;
  for (const BackendEntry& entry : backend_list()) names.emplace_back(entry.name);
  return join(names, ", ");
}

Result<Platform> open_backend(const BackendEntry& entry, const NativeContext* context = nullptr) {
  const DriverLoading loading;
  HFB_TRY(std::unique_ptr<Backend> backend, context && entry.open_in ? entry.open_in(*context) : entry.open());
  loading.count_new_libraries();
  std::vector<Device*> devices = backend->devices();
  return Platform{std::string(entry.name), std::move(backend), std::move(devices)};
}

Result<Platform> open_first_backend() {
  const std::string forced = word_setting("HIP_FATBIN_BACKEND");
  const char* preset = default_backend.load();
  const std::string_view only = !forced.empty() ? std::string_view(forced) : preset ? preset : "";

  std::string reasons;
  for (const BackendEntry& entry : backend_list()) {
    if (!only.empty() && entry.name != only) continue;
    Result<Platform> opened = open_backend(entry);
    if (opened) return opened;
    log(LogLevel::debug, entry.name, ": ", opened.error().message);
    reasons += concat("\n  ", entry.name, ": ", opened.error().message);
  }
  if (reasons.empty()) {
    return fail(Errc::no_device, "HIP_FATBIN_BACKEND=", printable(only), " is not one of ", backend_names());
  }
  if (!forced.empty()) {
    reasons += concat("\n  HIP_FATBIN_BACKEND=", forced, " rules out the other backends.");
  } else if (preset) {
    reasons += concat("\n  A program linked to libamdhip64 tries only ", preset, ". HIP_FATBIN_BACKEND picks another.");
  }
  return fail(Errc::no_device, "no device was found", reasons);
}

// By their numbers, with null for each gap.
std::vector<Device*> numbered_devices(const Backend& backend) {
  std::vector<Device*> all = backend.devices();
  for (const Backend::Gap& gap : backend.gaps())
    all.insert(all.begin() + static_cast<std::ptrdiff_t>(gap.number), nullptr);
  return all;
}

// `entry` is a number, or GPU- and the start of a UUID.
std::optional<Device*> find_listed(const std::vector<Device*>& all, std::string_view entry) {
  constexpr std::string_view kUuidPrefix = "GPU-";
  entry = without_blanks(entry);
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (entry == std::to_string(index)) return all[index];
    if (!all[index] || entry.size() <= kUuidPrefix.size()) continue;
    const auto& uuid = all[index]->info().uuid;
    if (concat(kUuidPrefix, std::string_view(uuid.data(), uuid.size())).starts_with(entry)) return all[index];
  }
  return std::nullopt;
}

// The list ends at the first entry that names no device, so an empty one hides them all.
std::vector<Device*> visible_devices(const std::vector<Device*>& all, std::string_view list) {
  std::vector<Device*> visible;
  for (const std::string_view entry : split(list, ',')) {
    const std::optional<Device*> named = find_listed(all, entry);
    if (!named) break;
    if (*named && std::ranges::find(visible, *named) == visible.end()) visible.push_back(*named);
  }
  return visible;
}

Result<Platform> open_platform() {
  HFB_TRY(Platform opened, open_first_backend());
  for (const Backend::Gap& gap : opened.backend->gaps()) {
    log(LogLevel::error, "warning: GPU ", gap.number, " is left out: ", gap.reason.message);
  }
  // Schedulers and launchers hand out GPUs by CUDA's variable, whoever made them. It says nothing about the CPU.
  const bool is_gpu = opened.devices.front()->info().kind != DeviceKind::cpu;
  const char* variable = is_gpu && !setting("HIP_VISIBLE_DEVICES") ? "CUDA_VISIBLE_DEVICES" : "HIP_VISIBLE_DEVICES";
  if (const std::optional<std::string> list = setting(variable)) {
    opened.devices = visible_devices(numbered_devices(*opened.backend), *list);
    opened.visibility_setting = variable;
    if (opened.devices.empty()) return fail(Errc::no_device, variable, '=', printable(*list), " hides every device");
    for (const Device* device : opened.backend->devices()) {
      if (std::ranges::count(opened.devices, device) == 0) opened.backend->leave_alone(*device);
    }
  }
  return opened;
}

Device* find_native(const std::vector<Device*>& devices, std::uint64_t context, std::uint64_t handle) {
  const auto found = std::ranges::find_if(devices, [&](const Device* device) {
    const NativeHandles native = device->native_handles();
    return native.context == context && native.device == handle;
  });
  return found == devices.end() ? nullptr : *found;
}

Result<Platform> open_platform_in(const BackendEntry& entry, const NativeContext& context) {
  HFB_TRY(Platform opened, open_backend(entry, &context));
  const std::vector<Device*> all = std::exchange(opened.devices, {});
  for (const std::uint64_t handle : context.devices) {
    opened.devices.push_back(find_native(all, context.context, handle));
    if (!opened.devices.back()) {
      return fail(Errc::invalid_device, hex(handle), " is not a device that ", entry.name, " can use in context ",
                  hex(context.context));
    }
  }
  return opened;
}

// A driver's start-up loads libraries, and so takes the loader's lock, which a thread inside a library's constructor
// already holds. A lock of our own around it would deadlock the two, so threads race instead and the first one wins.
struct Opening {
  Opening() { opening = true; }
  ~Opening() { opening = false; }
};

// Returns whether it has won.
bool settle(Result<Platform> outcome) {
  if (outcome) {
    for (int ordinal = 0; Device * device : outcome->devices) device->set_ordinal(ordinal++);
  }
  auto mine = std::make_unique<const Result<Platform>>(std::move(outcome));
  const Result<Platform>* none = nullptr;
  if (!settled.compare_exchange_strong(none, mine.get())) return false;
  if (const Result<Platform>& won = *mine.release()) {
    watch_driver();
    log(LogLevel::info, "using the ", won->backend_name, " backend with ", won->devices.size(), " device(s)");
  }
  return true;
}

Status check_may_use_driver() {
  const Stage stage = process_stage();
  if (stage == Stage::driver_gone) return fail(Errc::shut_down, "the process is exiting and the driver has shut down");
  if (stage == Stage::forked) {
    return fail(Errc::forked, "this process was forked after its parent had opened the device, and a driver does not ",
                "survive that. Fork before the first HIP call, or exec in the child.");
  }
  return {};
}

Status check_not_opening() {
  return opening ? fail(Errc::no_device, "a library made a HIP call while the driver was loading it") : Status();
}

}  // namespace

Result<const Platform*> platform() {
  HFB_CHECK(check_may_use_driver());
  const Result<Platform>* outcome = settled.load(std::memory_order_acquire);
  if (!outcome) {
    HFB_CHECK(check_not_opening());
    const Opening scope;
    settle(open_platform());
    outcome = settled;
  }
  if (!*outcome) return outcome->error();
  return &**outcome;
}

Result<bool> start_platform_in(std::string_view backend, const NativeContext& context) {
  HFB_CHECK(check_may_use_driver());
  const auto entry = std::ranges::find(backend_list(), backend, &BackendEntry::name);
  if (entry == backend_list().end()) {
    return fail(Errc::invalid_argument, "the backend ", printable(backend), " is not one of ", backend_names());
  }
  if (!settled) {
    HFB_CHECK(check_not_opening());
    const Opening scope;
    HFB_TRY(Platform opened, open_platform_in(*entry, context));
    if (settle(std::move(opened))) return true;
  }
  const Result<Platform>& earlier = *settled;
  constexpr std::string_view kAdvice = ". Make this call before any HIP call, or use the context that HIP has.";
  if (!earlier) return fail(Errc::invalid_argument, "HIP has already started, and found no device", kAdvice);
  const auto is_in_use = [&](std::uint64_t device) { return find_native(earlier->devices, context.context, device); };
  if (earlier->backend_name == backend && std::ranges::any_of(context.devices, is_in_use)) return false;
  return fail(Errc::invalid_argument, "HIP has already started on ", earlier->backend_name,
              earlier->backend_name == backend ? ", in another context or on other devices" : "", kAdvice);
}

void set_default_backend(const char* name) { default_backend = name; }

}  // namespace hfb
