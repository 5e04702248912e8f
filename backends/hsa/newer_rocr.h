// What later releases of ROCr add to the headers of 5.2, the oldest that we build with. An older ROCr answers a
// question that it does not know with HSA_STATUS_ERROR_INVALID_ARGUMENT.
#pragma once

#include <hsa/hsa.h>

#include <cstdint>

namespace hfb::hsa {

inline constexpr int kAgentInfoMemoryAvailable = 0xA015;
inline constexpr int kAgentInfoTimestampFrequency = 0xA016;
inline constexpr int kAgentInfoXccCount = 0xA111;
inline constexpr int kAgentInfoMemoryProperties = 0xA114;
inline constexpr int kSystemInfoHasVirtualMemory = 0x205;
inline constexpr int kSystemInfoExtensionMinorVersion = 0x208;

// A pool whose memory no cache holds.
inline constexpr std::uint32_t kPoolHasExtendedScope = 8;

// Flags of an allocation, and the versions of AMD's extension that are known to honour them. An earlier ROCr refuses
// them or, worse, ignores them.
inline constexpr std::uint32_t kAllocateContiguous = 2;
inline constexpr std::uint32_t kAllocateExecutable = 4;
inline constexpr std::uint32_t kAllocateUncached = 8;
inline constexpr std::uint16_t kVersionWithAllocationFlags = 6;
inline constexpr std::uint16_t kVersionWithUncachedFlag = 15;

// Though AMD's header spells it as a mask, it is the number of a bit.
inline constexpr int kMemoryPropertyIsApu = 1;

// After the memory fault come a hardware exception and this.
inline constexpr int kMemoryErrorEvent = 2;

// Addresses that are reserved, with nothing mapped for a GPU. ROCr 7 has it.
inline constexpr int kPointerTypeReserved = 5;

// For the virtual memory calls.
struct PhysicalHandle {
  std::uint64_t handle;
};
enum class PhysicalKind { movable, pinned };
struct AgentAccess {
  hsa_access_permission_t permission;  // or 0, for none
  hsa_agent_t agent;
};

}  // namespace hfb::hsa
