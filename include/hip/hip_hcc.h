/* The older name of hip_ext.h. */
#ifndef HIP_HIP_HCC_H
#define HIP_HIP_HCC_H

#include "hip_ext.h"

#endif
