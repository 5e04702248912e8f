#error "hip-fatbin has no <hip/hip_bf16.h>, and AMD's does not work with its headers"
