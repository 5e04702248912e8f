/* The types that the host uses for textures. */
#ifndef HIP_TEXTURE_TYPES_H
#define HIP_TEXTURE_TYPES_H

#include "hip_texture_types.h"

#endif
