#error "hip-fatbin has no <hip/hip_texture_types.h>, and AMD's does not work with its headers"
