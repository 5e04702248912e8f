// VOPC. The low bits of an opcode are its predicate.
#include "tests/rigs/amd_gpu/gfx9/vector_operation.h"

namespace hfb::sim::gfx9 {
namespace {

template <class Lambda>
void add_both(VectorTable& t, u32 opcode, u32 cmpx_opcode, const char* name, Lambda lambda) {
  t.add(opcode, name, lambda);
  t.add(cmpx_opcode, name, {lambda, VectorOperation::Form::kWritesExec});
}

template <class T, u32 kPredicate = 0>
void add_predicates(VectorTable& t, u32 first, const char* name) {
  add_both(t, first + kPredicate, first + kPredicate + 16, name, [](T a, T b) { return satisfies<kPredicate>(a, b); });
  if constexpr (kPredicate + 1 < (std::is_integral_v<T> ? 8 : 16)) add_predicates<T, kPredicate + 1>(t, first, name);
}

// The mask has a bit for each of: signalling NaN, quiet NaN, then negative infinity, normal, denormal and zero, then
// the positive ones in the opposite order.
template <u32 kFractionBits, class T>
bool is_in_class(T value, u32 mask) {
  constexpr u32 kExponentBits = kWidth<T> - 1 - kFractionBits;
  const u64 word = to_bits(value);
  const u64 fraction = bit_field(word, 0, kFractionBits);
  const u32 exponent = bits(word, kFractionBits, kExponentBits);
  const bool is_special = exponent == bit_mask<u32>(kExponentBits, 0);
  if (is_special && fraction != 0) return bits(mask, bits(fraction, kFractionBits - 1, 1), 1) != 0;
  const u32 magnitude = is_special ? 3 : exponent != 0 ? 2 : fraction != 0 ? 1 : 0;
  return bits(mask, bits(word, kWidth<T> - 1, 1) != 0 ? 5 - magnitude : 6 + magnitude, 1) != 0;
}

}  // namespace

void add_comparisons(VectorTable& t) {
  add_both(t, 16, 17, "v_cmp_class_f32", [](float a, u32 mask) { return is_in_class<23>(a, mask); });
  add_both(t, 18, 19, "v_cmp_class_f64", [](double a, u32 mask) { return is_in_class<52>(a, mask); });
  add_both(t, 20, 21, "v_cmp_class_f16", [](Half a, u32 mask) { return is_in_class<10>(a, mask); });
  add_predicates<Half>(t, 32, "v_cmp_*_f16");
  add_predicates<float>(t, 64, "v_cmp_*_f32");
  add_predicates<double>(t, 96, "v_cmp_*_f64");
  add_predicates<i16>(t, 160, "v_cmp_*_i16");
  add_predicates<u16>(t, 168, "v_cmp_*_u16");
  add_predicates<i32>(t, 192, "v_cmp_*_i32");
  add_predicates<u32>(t, 200, "v_cmp_*_u32");
  add_predicates<i64>(t, 224, "v_cmp_*_i64");
  add_predicates<u64>(t, 232, "v_cmp_*_u64");
}

}  // namespace hfb::sim::gfx9
