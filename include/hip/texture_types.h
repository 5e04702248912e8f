#error "hip-fatbin has no <hip/texture_types.h>, and AMD's does not work with its headers"
