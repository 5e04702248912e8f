/* Sources choose between AMD's platform and NVIDIA's. The API is AMD's on every target. */
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif
