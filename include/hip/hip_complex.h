#error "hip-fatbin has no <hip/hip_complex.h>, and AMD's does not work with its headers"
