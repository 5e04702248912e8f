#include "runtime/rtc/compilers.h"

#include <algorithm>
#include <utility>

#include "hip/hip_runtime_api.h"
#include "runtime/base/log.h"
#include "runtime/base/settings.h"

namespace hfb::rtc {
namespace {

Result<std::string> current_gcn_arch_name() {
  int device = 0;
  hipDeviceProp_t properties{};
  hipError_t status = hipGetDevice(&device);
  if (status == hipSuccess) status = hipGetDeviceProperties(&properties, device);
  if (status != hipSuccess) {
    return fail(Errc::no_device, "there is no current device to take the target from (", hipGetErrorName(status), ")");
  }
  return std::string(properties.gcnArchName);
}

// Programs pass gcnArchName back to us, and an Intel GPU's may be one that `cc` does not know.
Result<std::string> resolve_target(const std::string& target) {
  if (target.starts_with("gfx") || target == "spirv") return target;
  const Result<std::string> current = current_gcn_arch_name();
  if (target != "native" && (!current || target != *current)) return target;
  HFB_CHECK(current);
  return current->starts_with("gfx") ? *current : "spirv";
}

bool names_a_target(std::string_view flag) {
  return flag == "--offload-arch" || flag == "--gpu-architecture" || flag == "--amdgpu-target" ||
         flag == "--cuda-gpu-arch";
}

// Moves the targets out of the options.
Status settle_targets(Job& job) {
  const Texts given = std::exchange(job.options, {});
  for (auto option = given.begin(); option != given.end(); ++option) {
    const std::string flag = option->substr(0, option->find('='));
    if (!names_a_target(flag)) {
      // AMD's takes that flag, and does nothing.
      if (!option->empty() && *option != "-hip-pch") job.options.push_back(*option);
      continue;
    }
    const bool is_joined = flag != *option;
    if (!is_joined && ++option == given.end()) return fail(Errc::invalid_argument, flag, " needs a value");
    const std::string value = option->substr(is_joined ? flag.size() + 1 : 0);
    for (const std::string_view target : split(value, ',')) job.targets.emplace_back(target);
  }
  if (job.targets.empty()) job.targets.emplace_back("native");
  for (std::string& target : job.targets) {
    HFB_TRY(target, resolve_target(target));
  }
  return {};
}

Result<Product> run_best_compiler(Job& job) {
  HFB_CHECK(settle_targets(job));
  const std::string chosen = word_setting("HIP_FATBIN_RTC");
  if (chosen == "amd") return run_amd_library(job);
  if (chosen.empty()) {
    Result<Product> product = run_amd_library(job);
    if (product) return product;
    log(LogLevel::info, "hipRTC uses clang: ", product.error().message);
  } else if (chosen != "clang") {
    return fail(Errc::invalid_argument, "HIP_FATBIN_RTC=", printable(chosen), " is not one of amd, clang");
  }
  return run_worker(job);
}

}  // namespace

Product carry_out(Job job) {
  Result<Product> product = run_best_compiler(job);
  if (product) return *std::move(product);
  return {.log = concat("hip-fatbin: ", product.error().message, '\n')};
}

}  // namespace hfb::rtc
