/* The maths of device code. */
#ifndef HIP_MATH_FUNCTIONS_H
#define HIP_MATH_FUNCTIONS_H

#include "hip_runtime.h"

#endif
