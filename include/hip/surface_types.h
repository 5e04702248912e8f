/* The types that the host uses for surfaces. */
#ifndef HIP_SURFACE_TYPES_H
#define HIP_SURFACE_TYPES_H

#include "channel_descriptor.h"

#endif
