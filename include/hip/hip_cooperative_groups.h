#error "hip-fatbin has no <hip/hip_cooperative_groups.h>, and AMD's does not work with its headers"
