#error "hip-fatbin has no <hip/surface_types.h>, and AMD's does not work with its headers"
