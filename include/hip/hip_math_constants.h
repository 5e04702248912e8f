#error "hip-fatbin has no <hip/hip_math_constants.h>, and AMD's does not work with its headers"
