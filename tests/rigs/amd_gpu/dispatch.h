// A kernel dispatch packet, checked and joined with what it points at.
#pragma once

#include <hsa/hsa.h>

#include <cstdio>
#include <span>
#include <string>

#include "tests/rigs/amd_gpu/address_space.h"

namespace hfb::sim {

// The 64 bytes that a kernel object points at, from code object v3 on.
struct KernelDescriptor {
  u32 group_segment_size;
  u32 private_segment_size;
  u32 kernarg_size;
  u32 reserved0;
  i64 entry_offset;
  u32 reserved1[5];
  u32 rsrc3;
  u32 rsrc1;
  u32 rsrc2;
  u16 properties;
  u16 kernarg_preload;
  u16 reserved2[2];

  bool is_wave32() const { return bits(properties, 10, 1) != 0; }
};
static_assert(sizeof(KernelDescriptor) == 64);

struct Dispatch {
  hsa_kernel_dispatch_packet_t packet;
  KernelDescriptor descriptor;
  std::span<const u8> kernarg;  // valid until the view is refreshed
};

// Anything that hardware would punish is fatal.
Dispatch read_dispatch(const hsa_kernel_dispatch_packet_t& packet, GpuView& memory);

// Appends the line that SIM_TRACE documents.
void trace_dispatch(const Dispatch& dispatch, Node node, GpuView& memory, std::FILE& file);

}  // namespace hfb::sim
