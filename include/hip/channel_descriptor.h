#error "hip-fatbin has no <hip/channel_descriptor.h>, and AMD's does not work with its headers"
