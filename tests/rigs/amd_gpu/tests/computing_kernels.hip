// Kernels for instructions_test.cpp. All but `coordinates` run in workgroups of 128.
#include "computations.h"
#include "device.h"

using namespace computations;

#if __clang_major__ >= 22 && !defined(__gfx942__)
// Debian 12's device libraries still ask for this, and the compiler no longer links it in.
extern "C" __attribute__((constant, used)) const bool __oclc_daz_opt = false;
#endif

constexpr unsigned kGroup = 128;
#define ITEM (BLOCK * kGroup + THREAD)

struct Recorder {
  template <class T>
  DEVICE void exact(const char*, T value) {
    *next++ = bits_of(value);
  }
  DEVICE void close(const char*, double value) { *next++ = bits_of(value); }

  uint64_t* next;
};

DEVICE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

KERNEL void per_thread(const Input* in, uint64_t* results) {
  Recorder out{results + ITEM * kMaxResults};
  everything(Input(in[ITEM]), out);
}

// All lanes have the same input, so the compiler uses the scalar unit where it can.
KERNEL void per_block(const Input* __restrict in, uint64_t* __restrict results) {
  Recorder out{results + BLOCK * kMaxResults};
  everything(Input(in[BLOCK]), out);
}

KERNEL void reverse_through_lds(int16_t* values) {
  SHARED int8_t low[kGroup];
  extern SHARED int64_t high[];
  low[THREAD] = int8_t(values[ITEM]);
  high[THREAD] = values[ITEM] >> 8;
  barrier();
  values[ITEM] = int16_t(high[kGroup - 1 - THREAD] * 256 + uint8_t(low[kGroup - 1 - THREAD]));
}

DEVICE __attribute__((always_inline)) inline void add_to(Totals& totals, const Totals& part) {
  __atomic_fetch_add(&totals.wide_sum, part.wide_sum, __ATOMIC_RELAXED);
  __atomic_fetch_add(&totals.double_sum, part.double_sum, __ATOMIC_RELAXED);
  __atomic_fetch_add(&totals.sum, part.sum, __ATOMIC_RELAXED);
  __atomic_fetch_min(&totals.lowest, part.lowest, __ATOMIC_RELAXED);
  __atomic_fetch_or(&totals.seen_bits, part.seen_bits, __ATOMIC_RELAXED);
  __atomic_fetch_add(&totals.float_sum, part.float_sum, __ATOMIC_RELAXED);
}

KERNEL void add_up(Totals* totals) {
  SHARED Totals group;
  if (THREAD == 0) group = {};
  barrier();
  add_to(group, {uint64_t{ITEM} << 30, ITEM * 0.5, ITEM, -int32_t(ITEM), 1U << ITEM % 20, float(ITEM)});
  barrier();
  if (THREAD == 0) add_to(*totals, group);
}

KERNEL void across_lanes(uint64_t* out) {
  const int item = ITEM;
  out += 4 * item;
  out[0] = __builtin_amdgcn_ds_bpermute((item + 5) * 4, item);
  out[1] = __builtin_amdgcn_uicmp(item % 3, 0, 32);                          // a ballot of item % 3 == 0
  out[2] = __builtin_amdgcn_update_dpp(1000, item, 0x111, 0xf, 0xf, false);  // row_shr:1
  out[3] = __builtin_amdgcn_ds_swizzle(item, 0x041f);                        // swaps neighbours
}

KERNEL void by_value(ByValue p) { p.out[ITEM] = p.tag + int32_t(p.scale * ITEM) + p.bias[ITEM % 3]; }

// Being a real function, it has to reach each address space through a flat pointer.
DEVICE __attribute__((noinline)) void add_fibonacci(uint32_t* to, uint32_t n) {
  if (n < 2) {
    *to += n;
    return;
  }
  uint32_t part = 0;
  add_fibonacci(&part, n - 1);
  add_fibonacci(&part, n - 2);
  *to += part;
}

KERNEL void call_functions(uint32_t* out) {
  SHARED uint32_t in_lds[kGroup];
  in_lds[THREAD] = 1000;
  add_fibonacci(&in_lds[THREAD], THREAD % 8);
  out[ITEM] = in_lds[THREAD];
  add_fibonacci(&out[ITEM], 6);
}

// More values are alive than it may have vector registers. The rest go to accumulation registers, if there are any.
KERNEL __attribute__((amdgpu_num_vgpr(32))) void hold_many(const volatile uint32_t* in, volatile uint32_t* out) {
  uint32_t held[kHeld];
#pragma unroll
  for (unsigned i = 0; i < kHeld; ++i) held[i] = in[ITEM + i];
#if defined(__gfx90a__) || defined(__gfx942__)
  asm volatile("" : "+a"(held[0]));  // or the compiler would make the whole file vector registers
#endif
#pragma unroll
  for (unsigned i = 0; i < kHeld; ++i) out[ITEM * kHeld + i] = held[kHeld - 1 - i];
}

using Resource = uint32_t __attribute__((ext_vector_type(4)));
using Pair = uint32_t __attribute__((ext_vector_type(2)));
DEVICE Pair load_pair(Resource, uint32_t, uint32_t, uint32_t) asm("llvm.amdgcn.raw.buffer.load.v2i32");
DEVICE void store_word(uint32_t, Resource, uint32_t, uint32_t, uint32_t) asm("llvm.amdgcn.raw.buffer.store.i32");

DEVICE __attribute__((always_inline)) inline Resource raw_buffer(const uint32_t* words, uint32_t count) {
  constexpr uint32_t kFormat32 = 0x20000;
  return {uint32_t(uint64_t(words)), uint32_t(uint64_t(words) >> 32), count * 4, kFormat32};
}

KERNEL void add_neighbours(const uint32_t* in, uint32_t* out, uint32_t in_count, uint32_t out_count) {
  const Pair pair = load_pair(raw_buffer(in, in_count), ITEM * 4, 0, 0);
  store_word(pair.x + pair.y + 1, raw_buffer(out, out_count), ITEM * 4, 0, 0);
}

// For a grid of 10 x 7 x 3 work-items in workgroups of 4 x 3 x 2.
KERNEL void coordinates(uint32_t* out) {
  const uint32_t x = BLOCK * 4 + THREAD;
  const uint32_t y = __builtin_amdgcn_workgroup_id_y() * 3 + __builtin_amdgcn_workitem_id_y();
  const uint32_t z = __builtin_amdgcn_workgroup_id_z() * 2 + __builtin_amdgcn_workitem_id_z();
  out[(z * 7 + y) * 10 + x] += 1 + x + 100 * y + 10000 * z;
}

// Clang 15 crashes on a device constructor.
#if __clang_major__ > 15
DEVICE volatile uint32_t seed = 41;
struct Constructed {
  DEVICE Constructed() : value(seed + 1) {}
  uint32_t value;
};
DEVICE Constructed constructed;

KERNEL void read_constructed(uint32_t* out) { *out = constructed.value; }
#endif
