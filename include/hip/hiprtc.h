#error "hip-fatbin has no <hip/hiprtc.h>, and AMD's does not work with its headers"
