#error "hip-fatbin has no <hip/hip_fp6.h>, and AMD's does not work with its headers"
