// The runtime's own kernels for AMD GPUs. They use no header of HIP's and no device library.
#include "backends/hsa/builtin/arguments.h"

#if __clang_major__ < 17
#error "older compilers do not say which generation they compile for"
#endif

#define DEVICE __attribute__((device, always_inline)) inline
#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, kBlockSize))) void

using namespace hfb::hsa::builtin;

namespace {

using u32 = std::uint32_t;
using u64 = std::uint64_t;
using Chunk = u32 __attribute__((ext_vector_type(kChunkSize / sizeof(u32))));

template <class T>
DEVICE auto* at(u64 address) {
  return reinterpret_cast<__attribute__((address_space(1))) T*>(address);
}

// Each of these gives what a T at some distance into a row is to be.
struct Source {
  u64 row;

  template <class T>
  DEVICE T get(u64 offset) const {
    struct __attribute__((packed)) Unaligned {
      T value;
    };
    return at<Unaligned>(row + offset)->value;
  }
};

struct Pattern {
  u32 word;
  u64 row;

  template <class T>
  DEVICE T get(u64 offset) const {
    if constexpr (sizeof(T) == kChunkSize) {
      return word;
    } else {
      return static_cast<T>((u64{word} << 32 | word) >> (row + offset) % sizeof word * 8);
    }
  }
};

template <class T>
DEVICE bool put_if_it_fits(u64 row, u64& offset, u64 end, const auto& values) {
  if ((row + offset) % sizeof(T) != 0 || end - offset < sizeof(T)) return false;
  *at<T>(row + offset) = values.template get<T>(offset);
  offset += sizeof(T);
  return true;
}

// An aligned word is written by one store, so a stream can use a transfer to set a flag that others watch.
DEVICE void put(u64 row, u64 offset, u64 end, const auto& values) {
  if (put_if_it_fits<Chunk>(row, offset, end, values)) return;
  while (offset < end) {
    put_if_it_fits<u64>(row, offset, end, values) || put_if_it_fits<u32>(row, offset, end, values) ||
        put_if_it_fits<std::uint8_t>(row, offset, end, values);
  }
}

DEVICE u64 row_of(const Transfer::End& end, u64 y, u64 z) {
  return end.start + z * end.slice_pitch + y * end.row_pitch;
}

DEVICE void write_rows(const Transfer& transfer, auto values_for) {
  const u32 first_x = __builtin_amdgcn_workgroup_id_x() * transfer.block_x + __builtin_amdgcn_workitem_id_x();
  const u32 first_y = __builtin_amdgcn_workgroup_id_y() * transfer.block_y + __builtin_amdgcn_workitem_id_y();
  for (u64 z = __builtin_amdgcn_workgroup_id_z(); z < transfer.depth; z += transfer.grid_z) {
    for (u64 y = first_y; y < transfer.height; y += transfer.grid_y) {
      const u64 row = row_of(transfer.to, y, z);
      const u64 lead = row % kChunkSize;
      for (u64 x = first_x * kChunkSize; x < lead + transfer.width; x += transfer.grid_x * kChunkSize) {
        const u64 end = x + kChunkSize - lead;
        put(row, x < lead ? 0 : x - lead, end < transfer.width ? end : transfer.width, values_for(y, z));
      }
    }
  }
}

template <class Word>
DEVICE bool passes(const Wait& wait) {
  return holds(wait.relation, __atomic_load_n(at<Word>(wait.address), __ATOMIC_ACQUIRE), wait.value, wait.mask);
}

}  // namespace

KERNEL __hfb_copy(Transfer transfer) {
  write_rows(transfer, [&](u64 y, u64 z) { return Source{row_of(transfer.from, y, z)}; });
}

KERNEL __hfb_fill(Transfer transfer) {
  write_rows(transfer, [&](u64 y, u64 z) { return Pattern{transfer.pattern, row_of(transfer.to, y, z)}; });
}

KERNEL __hfb_wait(Wait wait) {
  while (!(wait.size == sizeof(u32) ? passes<u32>(wait) : passes<u64>(wait))) __builtin_amdgcn_s_sleep(1);
}

KERNEL __hfb_begin_grid(BeginGrid begin) {
  *reinterpret_cast<GridState*>(begin.address) = begin.state;
#if defined(__GFX9__) || defined(__GFX10__)
  if (begin.uses_gws) __builtin_amdgcn_ds_gws_init(begin.state.blocks - 1, 0);
#endif
}
