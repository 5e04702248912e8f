/* The platform's macro and the keywords. */
#ifndef HIP_HIP_COMMON_H
#define HIP_HIP_COMMON_H

#include "detail/keywords.h"

#endif
