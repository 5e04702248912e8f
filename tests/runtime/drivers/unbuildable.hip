// A module that no driver can build. Only SPIR-V is linked that late.
#include "hip/detail/keywords.h"
#include "hip/hip_runtime_api.h"

// `hip-fatbin cc` leaves such a name for the driver to supply.
extern "C" __device__ void __spirv_defined_nowhere();

__global__ void unbuildable() {
#ifndef __AMDGCN__
  __spirv_defined_nowhere();
#endif
}
