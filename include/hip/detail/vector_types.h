// int2, float4 and their kin, with element-wise arithmetic. Names, sizes and alignments are AMD's.
#ifndef HIP_DETAIL_VECTOR_TYPES_H
#define HIP_DETAIL_VECTOR_TYPES_H

#include "keywords.h"

#define __HFB_ANYWHERE __host__ __device__ __forceinline__

template <class _Tp, unsigned _Np>
struct HIP_vector_type;

// The constructors convert, so that braces take any numbers without a complaint of narrowing.
#define __HFB_ELEMENT(value) static_cast<_Tp>(value)
#define __HFB_VECTOR_MEMBERS                                                                              \
  using value_type = _Tp;                                                                                 \
  HIP_vector_type() = default;                                                                            \
  __HFB_ANYWHERE _Tp& operator[](__SIZE_TYPE__ __index) { return reinterpret_cast<_Tp*>(this)[__index]; } \
  __HFB_ANYWHERE const _Tp& operator[](__SIZE_TYPE__ __index) const {                                     \
    return reinterpret_cast<const _Tp*>(this)[__index];                                                   \
  }

template <class _Tp>
struct HIP_vector_type<_Tp, 1> {
  _Tp x;

  __HFB_VECTOR_MEMBERS
  __HFB_ANYWHERE constexpr HIP_vector_type(_Tp __first) : x(__first) {}
};

template <class _Tp>
struct alignas(2 * sizeof(_Tp)) HIP_vector_type<_Tp, 2> {
  _Tp x, y;

  __HFB_VECTOR_MEMBERS
  __HFB_ANYWHERE constexpr explicit HIP_vector_type(_Tp __every) : x(__every), y(__every) {}
  template <class _Xp = _Tp, class _Yp = _Tp>
  __HFB_ANYWHERE constexpr HIP_vector_type(_Xp __x, _Yp __y) : x(__HFB_ELEMENT(__x)), y(__HFB_ELEMENT(__y)) {}
};

template <class _Tp>
struct HIP_vector_type<_Tp, 3> {
  _Tp x, y, z;

  __HFB_VECTOR_MEMBERS
  __HFB_ANYWHERE constexpr explicit HIP_vector_type(_Tp __every) : x(__every), y(__every), z(__every) {}
  template <class _Xp = _Tp, class _Yp = _Tp, class _Zp = _Tp>
  __HFB_ANYWHERE constexpr HIP_vector_type(_Xp __x, _Yp __y, _Zp __z)
      : x(__HFB_ELEMENT(__x)), y(__HFB_ELEMENT(__y)), z(__HFB_ELEMENT(__z)) {}
};

template <class _Tp>
struct alignas(4 * sizeof(_Tp)) HIP_vector_type<_Tp, 4> {
  _Tp x, y, z, w;

  __HFB_VECTOR_MEMBERS
  __HFB_ANYWHERE constexpr explicit HIP_vector_type(_Tp __every) : x(__every), y(__every), z(__every), w(__every) {}
  template <class _Xp = _Tp, class _Yp = _Tp, class _Zp = _Tp, class _Wp = _Tp>
  __HFB_ANYWHERE constexpr HIP_vector_type(_Xp __x, _Yp __y, _Zp __z, _Wp __w)
      : x(__HFB_ELEMENT(__x)), y(__HFB_ELEMENT(__y)), z(__HFB_ELEMENT(__z)), w(__HFB_ELEMENT(__w)) {}
};

#undef __HFB_VECTOR_MEMBERS
#undef __HFB_ELEMENT

namespace __hfb {

// Calls visit(element of a, element of b) for each position.
template <class _Tp, class _Visit>
__HFB_ANYWHERE void __each(HIP_vector_type<_Tp, 1>& __a, const HIP_vector_type<_Tp, 1>& __b, _Visit __visit) {
  __visit(__a.x, __b.x);
}
template <class _Tp, class _Visit>
__HFB_ANYWHERE void __each(HIP_vector_type<_Tp, 2>& __a, const HIP_vector_type<_Tp, 2>& __b, _Visit __visit) {
  __visit(__a.x, __b.x), __visit(__a.y, __b.y);
}
template <class _Tp, class _Visit>
__HFB_ANYWHERE void __each(HIP_vector_type<_Tp, 3>& __a, const HIP_vector_type<_Tp, 3>& __b, _Visit __visit) {
  __visit(__a.x, __b.x), __visit(__a.y, __b.y), __visit(__a.z, __b.z);
}
template <class _Tp, class _Visit>
__HFB_ANYWHERE void __each(HIP_vector_type<_Tp, 4>& __a, const HIP_vector_type<_Tp, 4>& __b, _Visit __visit) {
  __visit(__a.x, __b.x), __visit(__a.y, __b.y), __visit(__a.z, __b.z), __visit(__a.w, __b.w);
}

}  // namespace __hfb

// The operators are templates so that a program's own, for float3 say, take precedence and do not clash.
#define __HFB_VECTOR HIP_vector_type<_Tp, _Np>
#define __HFB_SCALAR typename HIP_vector_type<_Tp, _Np>::value_type
#define __HFB_OPERATOR(op)                                                                                   \
  template <class _Tp, unsigned _Np>                                                                         \
  __HFB_ANYWHERE __HFB_VECTOR operator op(__HFB_VECTOR __a, const __HFB_VECTOR& __b) {                       \
    __hfb::__each(__a, __b, [](_Tp& __left, _Tp __right) { __left = static_cast<_Tp>(__left op __right); }); \
    return __a;                                                                                              \
  }                                                                                                          \
  template <class _Tp, unsigned _Np>                                                                         \
  __HFB_ANYWHERE __HFB_VECTOR operator op(const __HFB_VECTOR& __a, __HFB_SCALAR __b) {                       \
    return __a op __HFB_VECTOR(__b);                                                                         \
  }                                                                                                          \
  template <class _Tp, unsigned _Np>                                                                         \
  __HFB_ANYWHERE __HFB_VECTOR operator op(__HFB_SCALAR __a, const __HFB_VECTOR& __b) {                       \
    return __HFB_VECTOR(__a) op __b;                                                                         \
  }                                                                                                          \
  template <class _Tp, unsigned _Np, class _Operand>                                                         \
  __HFB_ANYWHERE __HFB_VECTOR& operator op##=(__HFB_VECTOR & __a, const _Operand & __b) {                    \
    return __a = __a op __b;                                                                                 \
  }

__HFB_OPERATOR(+)
__HFB_OPERATOR(-)
__HFB_OPERATOR(*)
__HFB_OPERATOR(/)
__HFB_OPERATOR(%)
__HFB_OPERATOR(&)
__HFB_OPERATOR(|)
__HFB_OPERATOR(^)
__HFB_OPERATOR(<<)
__HFB_OPERATOR(>>)

#define __HFB_STEP(op, assignment)                                  \
  template <class _Tp, unsigned _Np>                                \
  __HFB_ANYWHERE __HFB_VECTOR& operator op(__HFB_VECTOR & __a) {    \
    return __a assignment _Tp(1);                                   \
  }                                                                 \
  template <class _Tp, unsigned _Np>                                \
  __HFB_ANYWHERE __HFB_VECTOR operator op(__HFB_VECTOR& __a, int) { \
    const __HFB_VECTOR __before = __a;                              \
    op __a;                                                         \
    return __before;                                                \
  }
__HFB_STEP(++, +=)
__HFB_STEP(--, -=)
#undef __HFB_STEP

template <class _Tp, unsigned _Np>
__HFB_ANYWHERE __HFB_VECTOR operator-(__HFB_VECTOR __a) {
  __hfb::__each(__a, __a, [](_Tp& __result, _Tp __value) { __result = static_cast<_Tp>(-__value); });
  return __a;
}

template <class _Tp, unsigned _Np>
__HFB_ANYWHERE __HFB_VECTOR operator~(__HFB_VECTOR __a) {
  __hfb::__each(__a, __a, [](_Tp& __result, _Tp __value) { __result = static_cast<_Tp>(~__value); });
  return __a;
}

template <class _Tp, unsigned _Np>
__HFB_ANYWHERE bool operator==(__HFB_VECTOR __a, __HFB_VECTOR __b) {
  bool __equal = true;
  __hfb::__each(__a, __b, [&](_Tp __left, _Tp __right) { __equal = __equal && __left == __right; });
  return __equal;
}

template <class _Tp, unsigned _Np>
__HFB_ANYWHERE bool operator!=(__HFB_VECTOR __a, __HFB_VECTOR __b) {
  return !(__a == __b);
}

#define __HFB_VECTORS(name, T)                                                         \
  using name##1 = HIP_vector_type<T, 1>;                                               \
  using name##2 = HIP_vector_type<T, 2>;                                               \
  using name##3 = HIP_vector_type<T, 3>;                                               \
  using name##4 = HIP_vector_type<T, 4>;                                               \
  __HFB_ANYWHERE constexpr name##1 make_##name##1(T x) { return name##1(x); }          \
  __HFB_ANYWHERE constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  __HFB_ANYWHERE constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  __HFB_ANYWHERE constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

__HFB_VECTORS(char, char)
__HFB_VECTORS(uchar, unsigned char)
__HFB_VECTORS(short, short)
__HFB_VECTORS(ushort, unsigned short)
__HFB_VECTORS(int, int)
__HFB_VECTORS(uint, unsigned)
__HFB_VECTORS(long, long)
__HFB_VECTORS(ulong, unsigned long)
__HFB_VECTORS(longlong, long long)
__HFB_VECTORS(ulonglong, unsigned long long)
__HFB_VECTORS(float, float)
__HFB_VECTORS(double, double)

#undef __HFB_VECTORS
#undef __HFB_OPERATOR
#undef __HFB_SCALAR
#undef __HFB_VECTOR
#undef __HFB_ANYWHERE

#endif
