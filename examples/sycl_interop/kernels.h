#pragma once

#include <hip/hip_runtime_api.h>

// Each queues one kernel, and does not wait.
hipError_t write_indices(int* values, int count, hipStream_t stream);
hipError_t add_neighbours(const int* values, int* sums, int count, hipStream_t stream);
