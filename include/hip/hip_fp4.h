#error "hip-fatbin has no <hip/hip_fp4.h>, and AMD's does not work with its headers"
