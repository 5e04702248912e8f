// The builtins that sources for AMD GPUs commonly call, for SPIR-V, where clang has none of them.
#ifndef HIP_DETAIL_AMD_BUILTINS_H
#define HIP_DETAIL_AMD_BUILTINS_H

// The host pass for an AMD target has this macro, and the builtins too.
#ifndef __AMDGCN__

#include "warps/amd_lanes.h"

#define __HFB_AXES(name, type, read)                                         \
  __HFB_DEVICE type name##_x() { return static_cast<type>(__hfb::read(0)); } \
  __HFB_DEVICE type name##_y() { return static_cast<type>(__hfb::read(1)); } \
  __HFB_DEVICE type name##_z() { return static_cast<type>(__hfb::read(2)); }
__HFB_AXES(__builtin_amdgcn_workitem_id, unsigned, __thread_index)
__HFB_AXES(__builtin_amdgcn_workgroup_id, unsigned, __block_index)
__HFB_AXES(__builtin_amdgcn_workgroup_size, unsigned short, __block_size)
#undef __HFB_AXES

__HFB_DEVICE void __builtin_amdgcn_s_barrier() { __hfb::__barrier(); }
__HFB_DEVICE void __builtin_amdgcn_wave_barrier() { __hfb::__warp_barrier(); }

// Sources wait for their stores with this where a fence would flush a cache, and count on the whole device seeing them.
__HFB_DEVICE void __builtin_amdgcn_s_waitcnt(int) { __hfb::__fence_device(); }

// The scope is "", "agent", "workgroup", "wavefront" or "singlethread". Every order is the strongest.
template <char _Initial>
__HFB_DEVICE void __hfb_fence_by_name() {
  _Initial == '\0' || _Initial == 'o' ? __hfb::__fence_system()
  : _Initial == 'a'                   ? __hfb::__fence_device()
                                      : __hfb::__fence_block();
}
#define __HFB_FIRST(first, ...) first
#define __builtin_amdgcn_fence(order, ...) __hfb_fence_by_name<(__HFB_FIRST(__VA_ARGS__, ))[0]>()

// These only steer AMD's schedulers.
__HFB_DEVICE void __builtin_amdgcn_s_sleep(int) {}
__HFB_DEVICE void __builtin_amdgcn_s_setprio(short) {}
__HFB_DEVICE void __builtin_amdgcn_sched_barrier(int) {}
__HFB_DEVICE void __builtin_amdgcn_sched_group_barrier(int, int, int) {}

// Each byte of `__choices` picks one of the eight bytes, the sign of an odd one, 0 or 0xff.
__HFB_DEVICE unsigned __builtin_amdgcn_perm(unsigned __high, unsigned __low, unsigned __choices) {
  const unsigned long long __bytes = static_cast<unsigned long long>(__high) << 32 | __low;
  unsigned __result = 0;
  for (unsigned __shift = 0; __shift < 32; __shift += 8) {
    const unsigned __choice = __choices >> __shift & 0xff;
    const unsigned long long __byte = __choice < 8    ? __bytes >> __choice * 8
                                      : __choice < 12 ? 0 - (__bytes >> ((__choice - 8) * 16 + 15) & 1)
                                      : __choice > 12 ? 0xff
                                                      : 0;
    __result |= static_cast<unsigned>(__byte & 0xff) << __shift;
  }
  return __result;
}

__HFB_DEVICE unsigned __builtin_amdgcn_alignbit(unsigned __high, unsigned __low, unsigned __bits) {
  return static_cast<unsigned>((static_cast<unsigned long long>(__high) << 32 | __low) >> (__bits & 31));
}
__HFB_DEVICE unsigned __builtin_amdgcn_alignbyte(unsigned __high, unsigned __low, unsigned __bytes) {
  return __builtin_amdgcn_alignbit(__high, __low, __bytes * 8);
}

namespace __hfb {

// The sum of the products of fields of `_Width` bits. It is clamped to the range of `_Sum`, or else wraps.
template <unsigned _Width, class _Sum>
__HFB_DEVICE _Sum __dot(bool __a_has_signs, unsigned __a, bool __b_has_signs, unsigned __b, _Sum __base,
                        bool __clamps) {
  const auto __field = [](unsigned __word, unsigned __shift, bool __has_sign) -> long long {
    const unsigned __at_top = __word << (32 - _Width - __shift);
    return __has_sign ? static_cast<int>(__at_top) >> (32 - _Width) : static_cast<int>(__at_top >> (32 - _Width));
  };
  long long __sum = __base;
  for (unsigned __shift = 0; __shift < 32; __shift += _Width) {
    __sum += __field(__a, __shift, __a_has_signs) * __field(__b, __shift, __b_has_signs);
  }
  const long long __least = _Sum(-1) < _Sum(0) ? -0x80000000ll : 0, __most = __least + 0xffffffffll;
  return static_cast<_Sum>(!__clamps ? __sum : __sum < __least ? __least : __sum > __most ? __most : __sum);
}

using _Short2 = short __attribute__((__ext_vector_type__(2)));
using _Ushort2 = unsigned short __attribute__((__ext_vector_type__(2)));

}  // namespace __hfb

#define __HFB_DOT(name, width, has_signs, operand, sum)                                 \
  __HFB_DEVICE sum name(operand __a, operand __b, sum __base, bool __clamps) {          \
    return __hfb::__dot<width>(has_signs, __builtin_bit_cast(unsigned, __a), has_signs, \
                               __builtin_bit_cast(unsigned, __b), __base, __clamps);    \
  }
__HFB_DOT(__builtin_amdgcn_sdot2, 16, true, __hfb::_Short2, int)
__HFB_DOT(__builtin_amdgcn_udot2, 16, false, __hfb::_Ushort2, unsigned)
__HFB_DOT(__builtin_amdgcn_sdot4, 8, true, int, int)
__HFB_DOT(__builtin_amdgcn_udot4, 8, false, unsigned, unsigned)
__HFB_DOT(__builtin_amdgcn_sdot8, 4, true, int, int)
__HFB_DOT(__builtin_amdgcn_udot8, 4, false, unsigned, unsigned)
#undef __HFB_DOT

__HFB_DEVICE int __builtin_amdgcn_sudot4(bool __a_has_signs, int __a, bool __b_has_signs, int __b, int __base,
                                         bool __clamps) {
  return __hfb::__dot<8>(__a_has_signs, static_cast<unsigned>(__a), __b_has_signs, static_cast<unsigned>(__b), __base,
                         __clamps);
}

#endif

#endif
