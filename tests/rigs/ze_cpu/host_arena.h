// Where the driver's host memory lies. It is one range, so that a kernel can tell it from other memory.
#pragma once

#include "tests/rigs/ze_cpu/driver.h"

namespace hfb::ze_cpu {

// Its first word is a flag, which a kernel sets if it tries an atomic there on a chip that has none.
MutableBytes host_arena();
inline bool host_atomic_was_tried() { return host_arena().front() != std::byte{0}; }

// Null if it is full.
std::shared_ptr<std::byte> allocate_in_host_arena(std::size_t size);

}  // namespace hfb::ze_cpu
