/* Groups of threads that know their ranks and can wait for each other: grids, blocks, and parts of a warp. */
#ifndef HIP_HIP_COOPERATIVE_GROUPS_H
#define HIP_HIP_COOPERATIVE_GROUPS_H

#include "hip_runtime.h"

#ifdef __HIP__
#include "detail/groups/blocks.h"
#include "detail/groups/lanes.h"
#endif

#endif
