#error "hip-fatbin has no <hip/hip_fp16.h>, and AMD's does not work with its headers"
