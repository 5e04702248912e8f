// int2, float4 and their kin, with element-wise arithmetic. Names, sizes and alignments are AMD's.
#ifndef HIP_DETAIL_VECTOR_TYPES_H
#define HIP_DETAIL_VECTOR_TYPES_H

#include "keywords.h"

#define __HFB_ANYWHERE __host__ __device__ __forceinline__

template <class T, unsigned N>
struct HIP_vector_type;

template <class T>
struct HIP_vector_type<T, 1> {
  using value_type = T;
  T x;

  HIP_vector_type() = default;
  __HFB_ANYWHERE constexpr HIP_vector_type(T first) : x(first) {}
};

template <class T>
struct alignas(2 * sizeof(T)) HIP_vector_type<T, 2> {
  using value_type = T;
  T x, y;

  HIP_vector_type() = default;
  __HFB_ANYWHERE constexpr explicit HIP_vector_type(T all) : x(all), y(all) {}
  __HFB_ANYWHERE constexpr HIP_vector_type(T first, T second) : x(first), y(second) {}
};

template <class T>
struct HIP_vector_type<T, 3> {
  using value_type = T;
  T x, y, z;

  HIP_vector_type() = default;
  __HFB_ANYWHERE constexpr explicit HIP_vector_type(T all) : x(all), y(all), z(all) {}
  __HFB_ANYWHERE constexpr HIP_vector_type(T first, T second, T third) : x(first), y(second), z(third) {}
};

template <class T>
struct alignas(4 * sizeof(T)) HIP_vector_type<T, 4> {
  using value_type = T;
  T x, y, z, w;

  HIP_vector_type() = default;
  __HFB_ANYWHERE constexpr explicit HIP_vector_type(T all) : x(all), y(all), z(all), w(all) {}
  __HFB_ANYWHERE constexpr HIP_vector_type(T first, T second, T third, T fourth)
      : x(first), y(second), z(third), w(fourth) {}
};

namespace __hfb {

// Calls visit(element of a, element of b) for each position.
template <class T, class Visit>
__HFB_ANYWHERE void each(HIP_vector_type<T, 1>& a, const HIP_vector_type<T, 1>& b, Visit visit) {
  visit(a.x, b.x);
}
template <class T, class Visit>
__HFB_ANYWHERE void each(HIP_vector_type<T, 2>& a, const HIP_vector_type<T, 2>& b, Visit visit) {
  visit(a.x, b.x), visit(a.y, b.y);
}
template <class T, class Visit>
__HFB_ANYWHERE void each(HIP_vector_type<T, 3>& a, const HIP_vector_type<T, 3>& b, Visit visit) {
  visit(a.x, b.x), visit(a.y, b.y), visit(a.z, b.z);
}
template <class T, class Visit>
__HFB_ANYWHERE void each(HIP_vector_type<T, 4>& a, const HIP_vector_type<T, 4>& b, Visit visit) {
  visit(a.x, b.x), visit(a.y, b.y), visit(a.z, b.z), visit(a.w, b.w);
}

}  // namespace __hfb

// The operators are templates so that a program's own, for float3 say, take precedence and do not clash.
#define __HFB_VECTOR HIP_vector_type<T, N>
#define __HFB_SCALAR typename HIP_vector_type<T, N>::value_type
#define __HFB_OPERATOR(op)                                                             \
  template <class T, unsigned N>                                                       \
  __HFB_ANYWHERE __HFB_VECTOR operator op(__HFB_VECTOR a, const __HFB_VECTOR& b) {     \
    __hfb::each(a, b, [](T& left, T right) { left = static_cast<T>(left op right); }); \
    return a;                                                                          \
  }                                                                                    \
  template <class T, unsigned N>                                                       \
  __HFB_ANYWHERE __HFB_VECTOR operator op(const __HFB_VECTOR& a, __HFB_SCALAR b) {     \
    return a op __HFB_VECTOR(b);                                                       \
  }                                                                                    \
  template <class T, unsigned N>                                                       \
  __HFB_ANYWHERE __HFB_VECTOR operator op(__HFB_SCALAR a, const __HFB_VECTOR& b) {     \
    return __HFB_VECTOR(a) op b;                                                       \
  }                                                                                    \
  template <class T, unsigned N, class Operand>                                        \
  __HFB_ANYWHERE __HFB_VECTOR& operator op##=(__HFB_VECTOR & a, const Operand & b) {   \
    return a = a op b;                                                                 \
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

template <class T, unsigned N>
__HFB_ANYWHERE __HFB_VECTOR operator-(__HFB_VECTOR a) {
  __hfb::each(a, a, [](T& result, T value) { result = static_cast<T>(-value); });
  return a;
}

template <class T, unsigned N>
__HFB_ANYWHERE __HFB_VECTOR operator~(__HFB_VECTOR a) {
  __hfb::each(a, a, [](T& result, T value) { result = static_cast<T>(~value); });
  return a;
}

template <class T, unsigned N>
__HFB_ANYWHERE bool operator==(__HFB_VECTOR a, __HFB_VECTOR b) {
  bool equal = true;
  __hfb::each(a, b, [&](T left, T right) { equal = equal && left == right; });
  return equal;
}

template <class T, unsigned N>
__HFB_ANYWHERE bool operator!=(__HFB_VECTOR a, __HFB_VECTOR b) {
  return !(a == b);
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
