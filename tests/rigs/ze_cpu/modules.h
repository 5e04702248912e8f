// The test driver's modules and kernels.
#pragma once

#include <thread>

#include "backends/spirv/rewrite.h"
#include "tests/rigs/ze_cpu/driver.h"

struct _ze_module_handle_t : hfb::ze_cpu::Resource {
  hfb::spirv::Rewritten spirv;
  ze_device_handle_t device;
  std::string flags;
  std::mutex mutex;  // for `engine_module`
  std::unique_ptr<hfb::Module> engine_module;
  unsigned kernels = 0;

  bool has_flag(std::string_view flag) const { return flags.find(flag) != std::string::npos; }

  hfb::Result<hfb::MutableBytes> variable(const std::string& name) {
    const std::lock_guard lock(mutex);
    return engine_module->variable(name);
  }
};

// The driver's lock guards it.
struct _ze_kernel_handle_t : hfb::ze_cpu::Resource {
  ze_module_handle_t module;
  const hfb::spirv::Signature* signature;
  hfb::Kernel* engine_kernel;

  std::vector<std::optional<std::vector<std::byte>>> arguments;
  std::uint32_t dynamic_shared_size = 0;
  std::array<std::uint32_t, 3> block{};
  ze_kernel_indirect_access_flags_t indirect_access = 0;

  // The arguments live in the handle, so a thread must have it to itself from the first setter to the launch. Call
  // claim() for each of those steps, and release() after the last, or one that fails.
  std::thread::id user;
  void claim() {
    hfb::ze_cpu::require(user == std::thread::id() || user == std::this_thread::get_id(),
                         "two threads are setting up a launch on one kernel handle");
    user = std::this_thread::get_id();
  }
  void release() { user = {}; }
};
