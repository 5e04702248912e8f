#error "hip-fatbin has no <hip/library_types.h>, and AMD's does not work with its headers"
