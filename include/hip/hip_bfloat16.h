#error "hip-fatbin has no <hip/hip_bfloat16.h>, and AMD's does not work with its headers"
