/* The pass for SPIR-V parses host code too, and clang 19 has no __bf16 there. Its x86 headers leave out what needs that
 * type unless __SSE2__ is defined. The program's own code still sees the macro, so its structs keep their layout. */
#pragma push_macro("__SSE2__")
#ifdef __SPIRV__
#undef __SSE2__
#endif
#include_next <emmintrin.h>
#pragma pop_macro("__SSE2__")
