// What later releases of ROCr add to the headers of 5.2, the oldest that we build with. An older ROCr answers a
// question that it does not know with HSA_STATUS_ERROR_INVALID_ARGUMENT.
#pragma once

namespace hfb::hsa {

inline constexpr int kAgentInfoMemoryAvailable = 0xA015;
inline constexpr int kAgentInfoTimestampFrequency = 0xA016;
inline constexpr int kAgentInfoMemoryProperties = 0xA114;

// Though AMD's header spells it as a mask, it is the number of a bit.
inline constexpr int kMemoryPropertyIsApu = 1;

// After the memory fault come a hardware exception and this.
inline constexpr int kMemoryErrorEvent = 2;

// Addresses that are reserved, with nothing mapped for a GPU. ROCr 7 has it.
inline constexpr int kPointerTypeReserved = 5;

}  // namespace hfb::hsa
