#error "hip-fatbin has no <hip/hip_gl_interop.h>, and AMD's does not work with its headers"
