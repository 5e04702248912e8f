// hip-fatbin devices: what each backend finds on this machine.
#include <CLI/CLI.hpp>
#include <iostream>
#include <set>

#include "runtime/base/settings.h"
#include "runtime/device/platform.h"
#include "tools/commands.h"

namespace hfb::tool {
namespace {

constexpr std::uint64_t kMebibyte = std::uint64_t{1} << 20;

std::string_view kind_name(DeviceKind kind) {
  switch (kind) {
    case DeviceKind::amd_gpu: return "AMD GPU";
    case DeviceKind::intel_gpu: return "Intel GPU";
    case DeviceKind::cpu: break;
  }
  return "CPU";
}

void print_device(std::size_t index, Device& device, std::string_view hidden_by) {
  const DeviceInfo& info = device.info();
  const Status compiler = device.check_compiler();
  std::vector<std::string> targets;
  targets.reserve(info.targets.accepted.size());
  for (const TargetId& target : info.targets.accepted) {
    if (compiler || target.architecture != Architecture::amd_spirv) targets.push_back(printable(to_string(target)));
  }
  std::cout << "  " << index << ": " << printable(info.name)
            << (hidden_by.empty() ? "" : concat(" (hidden by ", hidden_by, ")")) << "\n     " << kind_name(info.kind)
            << ", " << info.compute_units << " compute units, " << info.total_memory / kMebibyte << " MiB, warps of "
            << info.warp_size << "\n     accepts " << join(targets, ", ") << '\n';
  if (!compiler) std::cout << "     not amdgcnspirv: " << compiler.error().message << '\n';
}

void print_absence(const Error& error) {
  std::cout << "no device\n";
  for (const std::string_view line : split(error.message, '\n')) std::cout << "  " << printable(line) << '\n';
}

Result<ExitCode> list_devices() {
  // The runtime's own choice, so that the settings count exactly as they do for a program.
  const Result<const Platform*> chosen = platform();
  for (const BackendEntry& entry : backend_list()) {
    std::cout << entry.name << ": ";
    const bool in_use = chosen && (*chosen)->backend_name == entry.name;
    Backend* backend = nullptr;
    if (in_use) {
      backend = (*chosen)->backend.get();
    } else if (Result<std::unique_ptr<Backend>> opened = entry.open()) {
      backend = opened->release();  // as in a program, a driver is left open until the process ends
    } else {
      print_absence(opened.error());
      continue;
    }
    std::cout << (in_use ? "used by programs" : concat("available with HIP_FATBIN_BACKEND=", entry.name)) << '\n';
    const std::vector<Device*> devices = backend->devices();
    auto gap = backend->gaps().begin();
    for (std::size_t i = 0, number = 0; i < devices.size(); ++i, ++number) {
      for (; gap != backend->gaps().end() && gap->number == number; ++gap) ++number;
      const bool hidden = in_use && std::ranges::count((*chosen)->devices, devices[i]) == 0;
      print_device(number, *devices[i], hidden ? (*chosen)->visibility_setting : "");
    }
  }
  if (chosen) return ExitCode::success;
  // With no setting in the way, the runtime's message would repeat the reasons above.
  const bool restricted =
      setting("HIP_FATBIN_BACKEND") || setting("HIP_VISIBLE_DEVICES") || setting("CUDA_VISIBLE_DEVICES");
  std::cout << "Programs find no device" << (restricted ? ": " + chosen.error().message : ".") << '\n';
  return ExitCode::negative;
}

// An AMD GPU's features are left out, so that the code runs however they are switched.
Result<ExitCode> list_targets() {
  const Result<const Platform*> chosen = platform();
  if (!chosen) return ExitCode::negative;
  std::set<std::string> names;
  for (const Device* device : (*chosen)->devices) {
    const DeviceInfo& info = device->info();
    names.insert(info.kind == DeviceKind::amd_gpu ? info.targets.accepted.front().processor : "spirv");
  }
  for (const std::string& name : names) std::cout << printable(name) << '\n';
  return ExitCode::success;
}

}  // namespace

Action define_devices(CLI::App& command) {
  const CLI::Option* targets =
      command.add_flag("--targets")->description("Print only what --offload-arch=native stands for");
  return [targets] { return targets->count() != 0 ? list_targets() : list_devices(); };
}

}  // namespace hfb::tool
