#error "hip-fatbin has no <hip/hip_ext_ocp.h>, and AMD's does not work with its headers"
