#include "tests/rigs/amd_gpu/dispatch.h"

#include "tests/rigs/amd_gpu/kernel_name.h"

namespace hfb::sim {
namespace {

constexpr u64 kMaxWorkgroupSize = 1024;
constexpr u64 kKernargAlignment = 16;

// What is wrong with the sizes, or null.
const char* size_error(const hsa_kernel_dispatch_packet_t& packet, const KernelDescriptor& descriptor) {
  const u64 workgroup = u64{packet.workgroup_size_x} * packet.workgroup_size_y * packet.workgroup_size_z;
  if (packet.setup < 1 || packet.setup > 3) return "setup does not give 1, 2 or 3 dimensions";
  if (workgroup == 0) return "the workgroup is empty";
  if (workgroup > kMaxWorkgroupSize) return "the workgroup has more than 1024 work-items";
  if (packet.grid_size_x == 0 || packet.grid_size_y == 0 || packet.grid_size_z == 0) return "the grid is empty";
  if ((packet.setup < 2 && (packet.grid_size_y != 1 || packet.workgroup_size_y != 1)) ||
      (packet.setup < 3 && (packet.grid_size_z != 1 || packet.workgroup_size_z != 1))) {
    return "a dimension that setup leaves out has a size other than 1";
  }
  if (packet.group_segment_size < descriptor.group_segment_size) return "the kernel needs more LDS";
  if (packet.private_segment_size < descriptor.private_segment_size) return "the kernel needs more private memory";
  return nullptr;
}

}  // namespace

Dispatch read_dispatch(const hsa_kernel_dispatch_packet_t& packet, GpuView& memory) {
  const Address object = packet.kernel_object;
  const Window* code = memory.window(object, sizeof(KernelDescriptor));
  if (!code) fatal("kernel object %#lx is not in memory mapped to this GPU", object);
  Dispatch dispatch{packet, read_as<KernelDescriptor>(code->at(object))};
  const KernelDescriptor& descriptor = dispatch.descriptor;
  const Address entry = object + static_cast<u64>(descriptor.entry_offset);
  if (object % sizeof descriptor != 0 || entry == object || entry % 256 != 0 || !code->holds(entry, 4)) {
    fatal("kernel object %#lx is not a kernel descriptor", object);
  }

  const auto name = [&] { return kernel_name(object, memory); };
  if (const char* error = size_error(packet, descriptor)) {
    fatal("bad dispatch of %s: %s (setup=%u grid=%u,%u,%u group=%u,%u,%u lds=%u private=%u)", name().c_str(), error,
          packet.setup, packet.grid_size_x, packet.grid_size_y, packet.grid_size_z, packet.workgroup_size_x,
          packet.workgroup_size_y, packet.workgroup_size_z, packet.group_segment_size, packet.private_segment_size);
  }

  const auto kernarg = reinterpret_cast<Address>(packet.kernarg_address);
  if (kernarg % kKernargAlignment != 0) {
    fatal("the kernarg block of %s at %#lx is not aligned to 16 bytes", name().c_str(), kernarg);
  }
  if (descriptor.kernarg_size != 0) {
    const Window* window = memory.window(kernarg, descriptor.kernarg_size);
    if (!window) fatal("the kernarg block of %s at %#lx is not in memory mapped to this GPU", name().c_str(), kernarg);
    dispatch.kernarg = {window->at(kernarg), descriptor.kernarg_size};
  }
  return dispatch;
}

void trace_dispatch(const Dispatch& dispatch, Node node, GpuView& memory, std::FILE& file) {
  std::string kernarg;
  for (const u8 byte : dispatch.kernarg) {
    kernarg += "0123456789abcdef"[byte / 16];
    kernarg += "0123456789abcdef"[byte % 16];
  }
  const hsa_kernel_dispatch_packet_t& packet = dispatch.packet;
  std::fprintf(&file, "dispatch gpu=%u kernel=%s grid=%u,%u,%u group=%u,%u,%u lds=%u private=%u kernarg=%s\n", node - 1,
               kernel_name(packet.kernel_object, memory).c_str(), packet.grid_size_x, packet.grid_size_y,
               packet.grid_size_z, packet.workgroup_size_x, packet.workgroup_size_y, packet.workgroup_size_z,
               packet.group_segment_size, packet.private_segment_size, kernarg.c_str());
  std::fflush(&file);
}

}  // namespace hfb::sim
