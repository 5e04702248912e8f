// What every part of the simulator uses.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace hfb::sim {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

// An address as a GPU sees it. The host cannot always dereference it.
using Address = u64;

// A node of the topology: 0 is the CPU, and GPU n is node n + 1.
using Node = u32;

constexpr u64 kPageSize = 4096;
constexpr u32 kLdsSize = 64 * 1024;
constexpr u32 kComputeUnits = 4;  // that the interpreter plays, however many the GPU is said to have

// Flat addresses in these two 4 GiB windows reach the workgroup's LDS and the work-item's private memory.
constexpr Address kLdsAperture = Address{1} << 48;
constexpr Address kPrivateAperture = Address{2} << 48;

// Both print one line on standard error, after "sim-amd-gpu: ".
[[gnu::format(printf, 1, 2)]] void report(const char* format, ...);
[[noreturn, gnu::format(printf, 1, 2)]] void fatal(const char* format, ...);

u64 now_ns();

constexpr u64 round_up(u64 value, u64 unit) { return (value + unit - 1) / unit * unit; }

constexpr u32 bits(u64 word, u32 first, u32 count) { return static_cast<u32>(word >> first & ((u64{1} << count) - 1)); }

template <class T>
T read_as(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

// For words that ROCr's C structures share with other threads.
template <class T>
T load_acquire(const volatile T& word) {
  return __atomic_load_n(&word, __ATOMIC_ACQUIRE);
}
template <class T>
void store_release(volatile T& word, std::type_identity_t<T> value) {
  __atomic_store_n(&word, value, __ATOMIC_RELEASE);
}

// The one instance of T. It is never destroyed, because ROCr calls in from exit handlers.
template <class T>
T& the() {
  static T& instance = *new T;
  return instance;
}

}  // namespace hfb::sim
