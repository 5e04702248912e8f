#include "tests/rigs/amd_gpu/kfd/copy_engine.h"

#include <algorithm>

#include "tests/rigs/amd_gpu/events.h"
#include "tests/rigs/amd_gpu/settings.h"

namespace hfb::sim::kfd {
namespace {

constexpr u32 kCommandsPerTurn = 64;

enum Opcode : u32 {
  kNop = 0,
  kCopy = 1,
  kFence = 5,
  kInterrupt = 6,
  kPoll = 8,
  kAtomicAdd = 10,
  kFill = 11,
  kTimestamp = 13,
  kFlushCaches = 17,
};
enum CopyKind : u32 { kLine = 0, kBox = 4 };

constexpr u32 kCountBits = 30;
constexpr u32 kPollUntilEqual = 3;

// The widths of a box's fields.
struct BoxFormat {
  u32 xy;
  u32 z;
  u32 pitch;  // at the top of its word
  u32 slice;
};
constexpr BoxFormat kBoxBeforeGfx12{14, 11, 19, 28};
constexpr BoxFormat kBoxFromGfx12{16, 14, 16, 32};

}  // namespace

CopyEngine::CopyEngine(Node node, std::span<const u32> ring, u64& read_offset, u64& doorbell)
    : node_(node), ring_(ring), read_offset_(read_offset), doorbell_(doorbell), memory_(node) {
  doorbell = 0;
}

bool CopyEngine::advance() {
  memory_.refresh();
  u32 done = 0;
  try {
    for (; done < kCommandsPerTurn && !stopped_ && read_offset_ < load_acquire(doorbell_); ++done) {
      memory_.refresh();
      const u32 words = run(&ring_[read_offset_ / sizeof(u32) % ring_.size()]);
      if (words == 0) break;
      store_release(read_offset_, read_offset_ + words * sizeof(u32));
      started_ns_ = 0;
    }
  } catch (const MemoryFault& fault) {
    stopped_ = true;
    raise_fault(node_, "a copy engine", fault);
  }
  return done > 0;
}

u32 CopyEngine::run(Command command) {
  const u32 opcode = bits(command[0], 0, 8);
  const u32 variant = bits(command[0], 8, 8);
  if ((opcode == kCopy || opcode == kFill) && !the<Settings>().delay_has_passed(started_ns_)) return 0;
  switch (opcode) {
    case kNop: return 1 + bits(command[0], 16, 14);
    case kCopy:
      if (variant == kLine) {
        copy_line(command);
        return 7;
      }
      if (variant != kBox) break;
      copy_box(command);
      return 13;
    case kFence: store_release(target<u32>(command, Access::kWrite), command[3]); return 4;
    case kInterrupt: the<Events>().deliver_mailboxes(); return 2;
    case kPoll: return poll(command) ? 6 : 0;
    case kAtomicAdd:
      __atomic_fetch_add(&target<u64>(command, Access::kWrite), read_as<u64>(command + 3), __ATOMIC_ACQ_REL);
      return 8;
    case kFill: fill(command); return 5;
    case kTimestamp: target<u64>(command, Access::kWrite) = now_ns(); return 3;
    case kFlushCaches: return 5;
    default: break;
  }
  fatal("unknown copy engine command %#x", command[0]);
}

void CopyEngine::copy(Address to, Address from, u64 size) {
  const u8* source = memory_.translate(from, size, Access::kRead);
  std::memmove(memory_.translate(to, size, Access::kWrite), source, size);
}

void CopyEngine::copy_line(Command command) {
  const u32 size = bits(command[1], 0, kCountBits) + 1;
  if (the<Settings>().traces_packets) trace("engine copy bytes=%u", size);
  copy(read_as<u64>(command + 5), read_as<u64>(command + 3), size);
}

// Each side has an address, an offset and two pitches, in elements. Pitches and extents are stored less one.
void CopyEngine::copy_box(Command command) {
  const BoxFormat format = the<Settings>().gpu(node_).major >= 12 ? kBoxFromGfx12 : kBoxBeforeGfx12;
  const u64 element_size = u64{1} << bits(command[0], 29, 3);
  const auto row = [&](Command side, u64 y, u64 z) {
    const u64 pitch = u64{bits(side[3], 32 - format.pitch, format.pitch)} + 1;
    const u64 slice = u64{bits(side[4], 0, format.slice)} + 1;
    const u64 element = bits(side[2], 0, format.xy) + (bits(side[2], 16, format.xy) + y) * pitch +
                        (bits(side[3], 0, format.z) + z) * slice;
    return read_as<u64>(side) + element * element_size;
  };
  const u64 width = (bits(command[11], 0, format.xy) + 1) * element_size;
  const u64 height = bits(command[11], 16, format.xy) + 1;
  const u64 depth = bits(command[12], 0, format.z) + 1;
  if (the<Settings>().traces_packets) trace("engine copy bytes=%lu rows=%lu", width * height * depth, height * depth);
  for (u64 z = 0; z < depth; ++z) {
    for (u64 y = 0; y < height; ++y) copy(row(command + 6, y, z), row(command + 1, y, z), width);
  }
}

void CopyEngine::fill(Command command) {
  const u64 words = bits(command[4], 0, kCountBits) / sizeof(u32) + 1;
  if (the<Settings>().traces_packets) trace("engine fill bytes=%lu", words * sizeof(u32));
  u8* start = memory_.translate(read_as<u64>(command + 1), words * sizeof(u32), Access::kWrite);
  std::fill_n(reinterpret_cast<u32*>(start), words, command[3]);
}

bool CopyEngine::poll(Command command) {
  const bool is_of_memory = bits(command[0], 31, 1) != 0;
  if (!is_of_memory) return true;  // ROCr flushes the host data path by polling a register
  if (bits(command[0], 28, 3) != kPollUntilEqual) fatal("unknown condition in copy engine command %#x", command[0]);
  return (load_acquire(target<u32>(command, Access::kRead)) & command[4]) == command[3];
}

template <class T>
T& CopyEngine::target(Command command, Access access) {
  return *reinterpret_cast<T*>(memory_.translate(read_as<u64>(command + 1), sizeof(T), access));
}

}  // namespace hfb::sim::kfd
