/* The types that the host uses for textures. */
#ifndef HIP_HIP_TEXTURE_TYPES_H
#define HIP_HIP_TEXTURE_TYPES_H

#include "channel_descriptor.h"

#ifdef __cplusplus
#include "detail/texture_references.h"
#endif

#endif
