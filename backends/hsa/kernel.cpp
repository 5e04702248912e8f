#include "backends/hsa/kernel.h"

#include <hsa/amd_hsa_queue.h>

#include <algorithm>
#include <bit>

namespace hfb::hsa {
namespace {

using Hidden = HsaKernel::Hidden;

constexpr std::uint32_t kMaxKernargAlignment = 4096;

// HIP always launches in three dimensions.
constexpr std::uint16_t kDimensions = 3;

struct HiddenName {
  std::string_view name;
  Hidden kind;
  std::size_t axis = 0;
};

constexpr HiddenName kHiddenNames[] = {
    {"hidden_block_count_x", Hidden::block_count, 0},      {"hidden_block_count_y", Hidden::block_count, 1},
    {"hidden_block_count_z", Hidden::block_count, 2},      {"hidden_group_size_x", Hidden::group_size, 0},
    {"hidden_group_size_y", Hidden::group_size, 1},        {"hidden_group_size_z", Hidden::group_size, 2},
    {"hidden_remainder_x", Hidden::remainder, 0},          {"hidden_remainder_y", Hidden::remainder, 1},
    {"hidden_remainder_z", Hidden::remainder, 2},          {"hidden_grid_dims", Hidden::grid_dims},
    {"hidden_dynamic_lds_size", Hidden::dynamic_lds_size}, {"hidden_hostcall_buffer", Hidden::hostcall_buffer},
    {"hidden_multigrid_sync_arg", Hidden::grid_state},     {"hidden_heap_v1", Hidden::heap},
    {"hidden_printf_buffer", Hidden::printf_buffer},       {"hidden_queue_ptr", Hidden::queue},
    {"hidden_private_base", Hidden::private_base},         {"hidden_shared_base", Hidden::shared_base},
};

KernelInfo describe(const KernelMetadata& metadata) {
  KernelInfo info{std::string(metadata.name), {},
                  metadata.max_block_size,    metadata.group_size,
                  metadata.private_size,      metadata.vector_registers,
                  metadata.scalar_registers};
  for (const ArgumentMetadata& argument : metadata.arguments) {
    if (!argument.is_hidden()) info.parameters.push_back({argument.offset, argument.size});
  }
  return info;
}

// Nearly every argument has one of these sizes, and a copy of a known size needs no call.
void put(MutableBytes block, Parameter place, const void* value) {
  std::byte* to = block.data() + place.offset;
  switch (place.size) {
    case 4: std::memcpy(to, value, 4); break;
    case 8: std::memcpy(to, value, 8); break;
    default: std::memcpy(to, value, place.size);
  }
}

std::uint64_t hidden_value(Hidden kind, std::size_t axis, const Launch& launch) {
  switch (kind) {
    case Hidden::block_count: return launch.grid[axis] / launch.block[axis];  // whole blocks only
    case Hidden::group_size: return launch.block[axis];
    case Hidden::remainder: return launch.grid[axis] % launch.block[axis];
    case Hidden::grid_dims: return kDimensions;
    case Hidden::dynamic_lds_size: return launch.dynamic_shared_size;
    default: return 0;
  }
}

std::uint64_t hidden_value(Hidden kind, const RingResources& ring) {
  const auto* queue = reinterpret_cast<const amd_queue_t*>(ring.queue);
  switch (kind) {
    case Hidden::hostcall_buffer: return address_of(ring.hostcall_buffer);
    case Hidden::grid_state: return address_of(ring.grid_state);
    case Hidden::heap: return address_of(ring.heap);
    case Hidden::printf_buffer: return address_of(ring.printf_buffer);
    case Hidden::queue: return address_of(queue);
    case Hidden::private_base: return queue->private_segment_aperture_base_hi;
    case Hidden::shared_base: return queue->group_segment_aperture_base_hi;
    default: return 0;
  }
}

}  // namespace

HsaKernel::HsaKernel(const KernelMetadata& metadata, std::uint64_t descriptor, ModuleState& module)
    : Kernel(describe(metadata)),
      descriptor_(descriptor),
      rings_used_(module.rings_used),
      kernarg_size_(metadata.kernarg_size),
      kernarg_alignment_(std::max(metadata.kernarg_alignment, kMinKernargAlignment)),
      uses_dynamic_stack_(metadata.uses_dynamic_stack) {
  for (const ArgumentMetadata& argument : metadata.arguments) {
    const auto* known = std::ranges::find(kHiddenNames, argument.kind, &HiddenName::name);
    if (known == std::end(kHiddenNames)) continue;
    if (known->kind == Hidden::printf_buffer) {
      if (!module.printf_formats) continue;
      printf_formats_ = module.printf_formats;
    }
    const auto size = std::min<std::uint32_t>(argument.size, sizeof(std::uint64_t));
    (known->kind < Hidden::hostcall_buffer ? hidden_ : ring_hidden_)
        .push_back({known->kind, known->axis, {argument.offset, size}});
    needs_hostcall_ |= known->kind == Hidden::hostcall_buffer;
    needs_heap_ |= known->kind == Hidden::heap;
  }
}

Result<std::unique_ptr<HsaKernel>> HsaKernel::create(const KernelMetadata& metadata, std::uint64_t descriptor,
                                                     ModuleState& module) {
  std::unique_ptr<HsaKernel> kernel(new HsaKernel(metadata, descriptor, module));
  if (!std::has_single_bit(kernel->kernarg_alignment_) || kernel->kernarg_alignment_ > kMaxKernargAlignment) {
    return fail(Errc::damaged, "its arguments ask for an alignment of ", metadata.kernarg_alignment);
  }
  return kernel;
}

void HsaKernel::write_arguments(MutableBytes block, const Launch& launch) const {
  std::ranges::fill(block, std::byte{0});
  const std::vector<Parameter>& parameters = info().parameters;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    put(block, parameters[index], launch.arguments[index]);
  }
  for (const HiddenArgument& argument : hidden_) {
    const std::uint64_t value = hidden_value(argument.kind, argument.axis, launch);
    put(block, argument.place, &value);
  }
}

void HsaKernel::put_ring_arguments(MutableBytes block, const RingResources& ring) const {
  for (const HiddenArgument& argument : ring_hidden_) {
    const std::uint64_t value = hidden_value(argument.kind, ring);
    put(block, argument.place, &value);
  }
}

hsa_kernel_dispatch_packet_t HsaKernel::make_packet(const Launch& launch) const {
  hsa_kernel_dispatch_packet_t packet{};
  packet.setup = kDimensions << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS;
  packet.workgroup_size_x = static_cast<std::uint16_t>(launch.block[0]);
  packet.workgroup_size_y = static_cast<std::uint16_t>(launch.block[1]);
  packet.workgroup_size_z = static_cast<std::uint16_t>(launch.block[2]);
  packet.grid_size_x = static_cast<std::uint32_t>(launch.grid[0]);
  packet.grid_size_y = static_cast<std::uint32_t>(launch.grid[1]);
  packet.grid_size_z = static_cast<std::uint32_t>(launch.grid[2]);
  // ROCr provides the scratch when the packet processor finds that the queue has too little.
  packet.private_segment_size = std::max(info().private_size, uses_dynamic_stack_ ? launch.stack_size : 0);
  packet.group_segment_size = info().static_shared_size + launch.dynamic_shared_size;
  packet.kernel_object = descriptor_;
  return packet;
}

}  // namespace hfb::hsa
