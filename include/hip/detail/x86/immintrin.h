/* As emmintrin.h beside it. */
#pragma push_macro("__SSE2__")
#ifdef __SPIRV__
#undef __SSE2__
#endif
#include_next <immintrin.h>
#pragma pop_macro("__SSE2__")
