// One of many translation units, each with a kernel and a variable of its own. UNIT is its number.
#include "hip/detail/keywords.h"
#include "hip/hip_runtime_api.h"

#define PASTE(name, number) PASTE_EXPANDED(name, number)
#define PASTE_EXPANDED(name, number) name##number

__device__ int PASTE(factor_, UNIT) = UNIT;
__global__ void PASTE(add_, UNIT)(int* sum) { *sum += PASTE(factor_, UNIT) * UNIT; }

extern "C" void enlist(void (*launch)(int*));
static void launch(int* sum) { PASTE(add_, UNIT)<<<1, 1>>>(sum); }
static const int enlisted = (enlist(launch), 0);
