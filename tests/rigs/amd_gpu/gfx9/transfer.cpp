#include "tests/rigs/amd_gpu/gfx9/transfer.h"

#include <atomic>

namespace hfb::sim::gfx9 {
namespace {

// A kernel may be talking to the host through this memory, and on hardware an aligned access does not tear.
template <class T>
T load(const u8* from) {
  if (reinterpret_cast<Address>(from) % sizeof(T) != 0) return read_as<T>(from);
  return load_acquire(*reinterpret_cast<const T*>(from));
}

template <class T>
void store(u8* to, T value) {
  if (reinterpret_cast<Address>(to) % sizeof(T) != 0) {
    std::memcpy(to, &value, sizeof value);
  } else {
    store_release(*reinterpret_cast<T*>(to), value);
  }
}

u64 read_registers(const Wave& wave, u32 first, u32 lane, u32 size) {
  return wave.vgpr[first][lane] | (size == 8 ? u64{wave.vgpr[first + 1][lane]} << 32 : 0);
}

void write_registers(Wave& wave, u32 first, u32 lane, u32 size, u64 value) {
  wave.vgpr[first][lane] = static_cast<u32>(value);
  if (size == 8) wave.vgpr[first + 1][lane] = high_word(value);
}

void load_narrow(const Transfer& transfer, const u8* from, u32& target) {
  u32 value = transfer.size == 1 ? load<u8>(from) : load<u16>(from);
  if (transfer.is_signed) value = to_bits(bit_field(from_bits<i32>(value), 0, transfer.size * 8U));
  switch (transfer.part) {
    case Transfer::Part::kWhole: target = value; break;
    case Transfer::Part::kLowHalf: target = (target & 0xffff0000) | (value & 0xffff); break;
    case Transfer::Part::kHighHalf: target = (target & 0xffff) | value << 16; break;
  }
}

void load_lane(Wave& wave, const Transfer& transfer, const u8* from, u32 first, u32 lane) {
  if (transfer.size < 4) return load_narrow(transfer, from, wave.vgpr[first][lane]);
  u32 done = 0;
  for (; done + 8 <= transfer.size; done += 8) write_registers(wave, first + done / 4, lane, 8, load<u64>(from + done));
  if (done < transfer.size) wave.vgpr[first + done / 4][lane] = load<u32>(from + done);
}

void store_lane(const Wave& wave, const Transfer& transfer, u8* to, u32 first, u32 lane) {
  const u32 narrow = wave.vgpr[first][lane] >> (transfer.part == Transfer::Part::kHighHalf ? 16 : 0);
  if (transfer.size == 1) return store(to, static_cast<u8>(narrow));
  if (transfer.size == 2) return store(to, static_cast<u16>(narrow));
  u32 done = 0;
  for (; done + 8 <= transfer.size; done += 8) store(to + done, read_registers(wave, first + done / 4, lane, 8));
  if (done < transfer.size) store(to + done, wave.vgpr[first + done / 4][lane]);
}

template <class T>
T update_atomically(u8* word, Transfer::Update update, u64 data, u64 second_data) {
  const std::atomic_ref<T> atomic(*reinterpret_cast<T*>(word));
  T old = atomic.load();
  while (!atomic.compare_exchange_weak(old, static_cast<T>(update(old, data, second_data)))) {
  }
  return old;
}

void update_lane(Wave& wave, const Transfer& transfer, u8* word, TransferRegisters registers, u32 lane) {
  const u64 data = read_registers(wave, registers.data, lane, transfer.size);
  const u64 second_data = read_registers(wave, registers.second_data, lane, transfer.size);
  const u64 old = transfer.size == 8 ? update_atomically<u64>(word, transfer.update, data, second_data)
                                     : update_atomically<u32>(word, transfer.update, data, second_data);
  if (registers.returns_old_value) write_registers(wave, registers.result, lane, transfer.size, old);
}

// Each takes the low halves of two words. A float is wide enough that rounding twice does no harm to a sum.
u32 add_f16(u32 a, u32 b) {
  return to_bits(static_cast<Half>(static_cast<float>(from_bits<Half>(a)) + static_cast<float>(from_bits<Half>(b))));
}
u32 add_bf16(u32 a, u32 b) {
  const u32 sum = to_bits(from_bits<float>(a << 16) + from_bits<float>(b << 16));
  return (sum + 0x7fff + bits(sum, 16, 1)) >> 16;
}

}  // namespace

u32 add_packed_f16(u32 a, u32 b) { return add_f16(a, b) | add_f16(a >> 16, b >> 16) << 16; }
u32 add_packed_bf16(u32 a, u32 b) { return add_bf16(a, b) | add_bf16(a >> 16, b >> 16) << 16; }

void perform(Wave& wave, const Transfer& transfer, const LanePointers& pointers, TransferRegisters registers) {
  for_each_lane(wave.exec(), [&](u32 lane) {
    switch (transfer.kind) {
      case Transfer::Kind::kLoad: return load_lane(wave, transfer, pointers[lane], registers.result, lane);
      case Transfer::Kind::kStore: return store_lane(wave, transfer, pointers[lane], registers.data, lane);
      case Transfer::Kind::kAtomic: return update_lane(wave, transfer, pointers[lane], registers, lane);
    }
  });
}

u8* lds_pointer(Wave& wave, u32 offset, const Transfer& transfer) {
  if (u64{offset} + transfer.size <= wave.lds.size()) return &wave.lds[offset];
  // Hardware reads zero there, and correct kernels do read ahead. It also drops a write, but that loses data.
  alignas(16) static u8 zeros[16];
  if (transfer.kind == Transfer::Kind::kLoad) return zeros;
  throw MemoryFault{kLdsAperture + offset, Access::kWrite, "is beyond the workgroup's LDS"};
}

u8* private_pointer(Wave& wave, u32 lane, u32 offset, const Transfer& transfer) {
  const u64 size = wave.private_memory.size() / kLanes;
  if (u64{offset} + transfer.size <= size) return &wave.private_memory[lane * size + offset];
  throw MemoryFault{kPrivateAperture + offset, transfer.access(), "is beyond the work-item's private memory"};
}

}  // namespace hfb::sim::gfx9
