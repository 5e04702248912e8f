#error "hip-fatbin has no <hip/linker_types.h>, and AMD's does not work with its headers"
