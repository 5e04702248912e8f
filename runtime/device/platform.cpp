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

Result<Platform> open_backend(const BackendEntry& entry) {
  const DriverLoading loading;
  HFB_TRY(std::unique_ptr<Backend> backend, entry.open());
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
  for (int ordinal = 0; Device * device : opened.devices) device->set_ordinal(ordinal++);
  return opened;
}

// A driver's start-up loads libraries, and so takes the loader's lock, which a thread inside a library's constructor
// already holds. A lock of our own around it would deadlock the two, so threads race instead and the first one wins.
const Result<Platform>* settle() {
  struct Opening {
    Opening() { opening = true; }
    ~Opening() { opening = false; }
  } const scope;
  auto mine = std::make_unique<const Result<Platform>>(open_platform());
  const Result<Platform>* winner = nullptr;
  if (!settled.compare_exchange_strong(winner, mine.get())) return winner;
  if (*mine) {
    watch_driver();
    log(LogLevel::info, "using the ", (*mine)->backend_name, " backend with ", (*mine)->devices.size(), " device(s)");
  }
  return mine.release();
}

}  // namespace

Result<const Platform*> platform() {
  const Stage stage = process_stage();
  if (stage == Stage::driver_gone) return fail(Errc::shut_down, "the process is exiting and the driver has shut down");
  if (stage == Stage::forked) {
    return fail(Errc::forked, "this process was forked after its parent had opened the device, and a driver does not ",
                "survive that. Fork before the first HIP call, or exec in the child.");
  }
  const Result<Platform>* outcome = settled.load(std::memory_order_acquire);
  if (!outcome) {
    if (opening) return fail(Errc::no_device, "a library made a HIP call while the driver was loading it");
    outcome = settle();
  }
  if (!*outcome) return outcome->error();
  return &**outcome;
}

void set_default_backend(const char* name) { default_backend = name; }

}  // namespace hfb
