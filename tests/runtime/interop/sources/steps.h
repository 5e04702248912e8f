#pragma once

#include <hip/hip_runtime_api.h>

// Each queues one kernel.
hipError_t multiply_and_add(unsigned* value, unsigned addend, hipStream_t stream);  // times 3
hipError_t spin_until_set(const int* flag, hipStream_t stream);
