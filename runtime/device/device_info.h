// The facts about a device that do not change.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/device/textures.h"
#include "runtime/format/target_id.h"

namespace hfb {

// What a device can run. It is all that the choice of an image depends on.
struct DeviceTargets {
  // Best first, and never empty. An entry with no processor leaves the judgement to the driver.
  std::vector<TargetId> accepted;

  // The newest AMD code object version that the driver is known to load. Newer images are still offered to it, but
  // advice never names them.
  std::optional<unsigned> newest_code_object;
};

enum class DeviceKind { amd_gpu, intel_gpu, cpu };

// A figure that the driver does not report is 0.
struct DeviceInfo {
  DeviceKind kind;
  std::string name;
  DeviceTargets targets;
  std::array<char, 16> uuid{};

  std::uint32_t warp_size = 0;
  std::uint32_t max_block_size = 0;
  std::array<std::uint32_t, 3> max_block{};
  std::array<std::uint64_t, 3> max_grid{};                                   // in threads
  std::array<std::uint32_t, 3> max_blocks{INT32_MAX, INT32_MAX, INT32_MAX};  // as advertised; more may launch
  std::uint32_t shared_memory_per_block = 0;
  std::uint32_t shared_memory_granule = 1;  // a block gets a multiple of this many bytes
  std::uint32_t max_stack_size = 16 << 10;  // for each thread

  std::uint32_t dies = 1;           // AMD's XCCs
  std::uint32_t compute_units = 0;  // what a block runs on: a workgroup processor, on RDNA
  std::uint32_t simds_per_unit = 1;
  std::uint32_t max_threads_per_unit = 0;
  std::uint32_t registers_per_unit = 0;  // 32-bit, shared out evenly among its SIMDs
  std::uint32_t register_granule = 1;    // a thread gets a multiple of this many
  std::uint32_t max_registers_per_thread = 0;
  std::uint32_t scalar_registers_per_simd = 0;  // where its waves share them
  std::uint32_t max_waves_per_simd = 0;         // that occupancy counts on, where that is fewer than fit
  std::uint32_t clock_khz = 0;
  std::uint32_t wall_clock_khz = 0;  // of the steady counter that kernels can read

  std::uint64_t total_memory = 0;
  std::uint32_t memory_clock_khz = 0;
  std::uint32_t memory_bus_width = 0;
  std::uint32_t l2_cache_size = 0;
  bool integrated = false;
  bool has_doubles = false;
  bool has_cooperative_launch = false;
  bool waits_for_words = false;  // in any memory that it reaches, with no help from the host

  bool has_large_bar = false;               // the host can reach all of the device's memory
  bool has_fine_grained_memory = false;     // of its own
  bool has_host_atomics = false;            // on pinned memory, and atomic towards the host too
  bool shares_managed_memory = false;       // the host may use it while a kernel runs
  bool host_reaches_managed_pages = false;  // with no migration, when they are on the device
  bool uses_pageable_memory = false;        // kernels can be given any host memory
  bool has_virtual_memory = false;
  bool shares_with_processes = false;  // its own memory

  TextureLimits texture_limits;

  std::uint32_t pci_domain = 0;
  std::uint32_t pci_bus = 0;
  std::uint32_t pci_device = 0;
  std::uint32_t pci_function = 0;  // tells the partitions of one card apart
  std::uint32_t pci_chip_id = 0;
  std::uint32_t revision = 0;
  std::optional<std::uint32_t> numa_node;  // the nearest

  // AMD's registers that flush what the host has written through the BAR. Null where they are not mapped.
  std::uint32_t* memory_flush_register = nullptr;
  std::uint32_t* register_flush_register = nullptr;
};

}  // namespace hfb
