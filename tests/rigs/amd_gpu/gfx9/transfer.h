// Loads, stores and atomics between vector registers and memory, whatever the address space.
#pragma once

#include "tests/rigs/amd_gpu/gfx9/arithmetic.h"

namespace hfb::sim::gfx9 {

struct Transfer {
  enum class Kind : u8 { kLoad, kStore, kAtomic };
  // The part of a register that a byte or a short goes to or comes from.
  enum class Part : u8 { kWhole, kLowHalf, kHighHalf };
  // The new value of a word. A 32-bit operation is given zero-extended values.
  using Update = u64 (*)(u64 old, u64 data, u64 second_data);

  static constexpr Transfer load(u8 size, Part part = Part::kWhole) { return {Kind::kLoad, size, part}; }
  static constexpr Transfer load_signed(u8 size, Part part = Part::kWhole) { return {Kind::kLoad, size, part, true}; }
  static constexpr Transfer store(u8 size, Part part = Part::kWhole) { return {Kind::kStore, size, part}; }

  // The lambda takes the old value and one or two operands, each as a T.
  template <class T, class Lambda>
  static constexpr Transfer atomic(Lambda) {
    return {Kind::kAtomic, sizeof(T), Part::kWhole, false, [](u64 old, u64 data, [[maybe_unused]] u64 second) -> u64 {
              if constexpr (std::is_invocable_v<Lambda, T, T>) {
                return to_bits<T>(Lambda{}(from_bits<T>(old), from_bits<T>(data)));
              } else {
                return to_bits<T>(Lambda{}(from_bits<T>(old), from_bits<T>(data), from_bits<T>(second)));
              }
            }};
  }

  Access access() const { return kind == Kind::kLoad ? Access::kRead : Access::kWrite; }
  u32 registers() const { return (size + 3U) / 4; }

  Kind kind;
  u8 size;
  Part part;
  bool is_signed;
  Update update;
};

// Updates that both global memory and LDS have.
inline constexpr auto kSwap = [](auto, auto data) { return data; };
inline constexpr auto kMinimum = [](auto old, auto data) { return data < old ? data : old; };
inline constexpr auto kMaximum = [](auto old, auto data) { return data > old ? data : old; };
inline constexpr auto kIncrement = [](auto old, auto limit) { return old >= limit ? 0 : old + 1; };
inline constexpr auto kDecrement = [](auto old, auto limit) { return old == 0 || old > limit ? limit : old - 1; };
u32 add_packed_f16(u32 a, u32 b);
u32 add_packed_bf16(u32 a, u32 b);
inline constexpr auto kAddPackedF16 = [](u32 old, u32 data) { return add_packed_f16(old, data); };
inline constexpr auto kAddPackedBf16 = [](u32 old, u32 data) { return add_packed_bf16(old, data); };

// Where each active lane's bytes are. All are found before any is moved, since a load may overwrite its own address.
using LanePointers = std::array<u8*, kLanes>;

struct TransferRegisters {
  u32 data;
  u32 second_data;
  u32 result;
  bool returns_old_value;
};

void perform(Wave& wave, const Transfer& transfer, const LanePointers& pointers, TransferRegisters registers);

// These throw MemoryFault.
u8* lds_pointer(Wave& wave, u32 offset, const Transfer& transfer);
u8* private_pointer(Wave& wave, u32 lane, u32 offset, const Transfer& transfer);
inline u8* global_pointer(Wave& wave, Address address, const Transfer& transfer) {
  if (transfer.kind == Transfer::Kind::kAtomic) {
    if (address % transfer.size != 0) throw MemoryFault{address, Access::kWrite, "is misaligned for an atomic"};
    const Window* window = wave.memory.window(address, transfer.size);
    if (window && !window->takes_atomics) fatal("an atomic on host memory at %#lx, without PCIe atomics", address);
  }
  return wave.memory.translate(address, transfer.size, transfer.access());
}

}  // namespace hfb::sim::gfx9
