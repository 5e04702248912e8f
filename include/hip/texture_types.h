/* The types that the host uses for textures. */
#ifndef HIP_TEXTURE_TYPES_H
#define HIP_TEXTURE_TYPES_H

#include "channel_descriptor.h"

#endif
