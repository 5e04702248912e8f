#include "backends/hsa/hostcall.h"
#include <bit>
#include "backends/hsa/device.h"

namespace hfb::hsa {
namespace {

// The layouts are those of AMD's device library. A packet's name is its index with a tag in the bits above, which keeps
// a stack's top from ever repeating. The name 0 ends a stack.
struct PacketHeader {
  std::uint64_t next;
  std::uint64_t active_lanes;
  HostcallService service;
  std::uint32_t control;
};
using Payload = std::array<HostcallSlot, 64>;
struct SharedBuffer {
  PacketHeader* headers;
  Payload* payloads;
  hsa_signal_t doorbell;
  std::uint64_t free_stack;
  std::uint64_t ready_stack;
  std::uint64_t index_mask;
};

constexpr std::uint32_t kAwaitingHost = 1;

// A wave never finds the free stack empty if there is a packet for every wave that can be resident.
std::uint64_t packet_count(const DeviceInfo& info) {
  constexpr std::uint64_t kNarrowestWave = 32;
  const std::uint64_t waves_per_unit =
      info.max_threads_per_unit / std::max<std::uint64_t>(info.warp_size, kNarrowestWave);
  return std::max<std::uint64_t>(2, info.compute_units * waves_per_unit);
}

void lay_out(MutableBytes memory, std::uint64_t count, hsa_signal_t doorbell) {
  auto* headers = reinterpret_cast<PacketHeader*>(memory.data() + sizeof(SharedBuffer));
  const std::uint64_t first_tag = std::bit_ceil(count);
  for (std::uint64_t index = 0; index < count; ++index)
    headers[index] = {index + 1 < count ? first_tag + index + 1 : 0};
  new (memory.data())
      SharedBuffer{headers, reinterpret_cast<Payload*>(headers + count), doorbell, first_tag, 0, first_tag - 1};
}

constexpr std::size_t kHeaderSize = std::size_t{128} << 10;

// The device finds a block's slab by rounding its address down to this.
constexpr std::uint64_t kSlabSize = std::uint64_t{2} << 20;

}  // namespace

Result<std::unique_ptr<Hostcall>> Hostcall::start(HsaDevice& device) {
  std::unique_ptr<Hostcall> self(new Hostcall(device));
  const std::uint64_t count = packet_count(device.info());
  HFB_TRY(self->doorbell_, create_signal(0));
  HFB_TRY(self->memory_, PoolMemory::allocate(device.gpu().host.memory,
                                              sizeof(SharedBuffer) + count * (sizeof(PacketHeader) + sizeof(Payload)),
                                              {device.gpu().agent}));
  lay_out(self->memory_->bytes(), count, self->doorbell_.get());
  HFB_CHECK(
      check(api().amd_signal_async_handler(self->doorbell_.get(), HSA_SIGNAL_CONDITION_NE, 0, on_doorbell, self.get()),
            "watch the hostcall signal"));
  return self;
}

bool Hostcall::on_doorbell(hsa_signal_value_t, void* data) {
  auto& self = *static_cast<Hostcall*>(data);
  // Cleared first, so that a packet which arrives from here on rings again.
  api().signal_exchange_scacq_screl(self.doorbell_.get(), 0);
  try {
    self.serve_ready_packets();
  } catch (const std::exception& error) {
    self.device_.status().report(fail(Errc::kernel_aborted, "a kernel's call to the host failed: ", error.what()));
  }
  return true;
}

void Hostcall::serve_ready_packets() {
  auto& shared = *reinterpret_cast<SharedBuffer*>(memory_->bytes().data());
  std::uint64_t name = std::atomic_ref(shared.ready_stack).exchange(0, std::memory_order_acquire);
  while (name != 0) {
    PacketHeader& header = shared.headers[name & shared.index_mask];
    Payload& payload = shared.payloads[name & shared.index_mask];
    name = header.next;  // the packet is the wave's again once its flag is clear
    for (std::uint64_t lanes = header.active_lanes; lanes != 0; lanes &= lanes - 1) {
      serve(header.service, payload[static_cast<std::size_t>(std::countr_zero(lanes))]);
    }
    const std::atomic_ref control(header.control);
    control.store(control.load(std::memory_order_relaxed) & ~kAwaitingHost, std::memory_order_release);
  }
}

void Hostcall::serve(HostcallService service, HostcallSlot& slot) {
  if (service == HostcallService::printf) return printf_.serve(slot);
  if (service != HostcallService::device_memory) {
    return device_.status().report(fail(Errc::unsupported, "a kernel asked for hostcall service ",
                                        static_cast<std::uint32_t>(service), "; only printf and malloc are provided"));
  }
  if (slot[0] != 0) return device_.heap().free(slot[0]);
  slot[0] = device_.heap().allocate(slot[1]);
}

Result<const std::byte*> DeviceHeap::header() {
  const std::lock_guard lock(mutex_);
  if (!header_) {
    HFB_TRY(auto memory, PoolMemory::allocate(gpu_.memory, kHeaderSize, {gpu_.agent}));
    HFB_CHECK(check(api().amd_memory_fill(memory->bytes().data(), 0, kHeaderSize / sizeof(std::uint32_t)),
                    "clear the device heap"));
    header_ = std::move(memory);
  }
  return header_->bytes().data();
}

std::uint64_t DeviceHeap::allocate(std::uint64_t size) {
  auto memory = PoolMemory::allocate(gpu_.memory, size, {gpu_.agent});
  // The driver aligns large blocks by itself, but does not promise to.
  const bool is_slab = size == kSlabSize;
  if (memory && is_slab && !is_aligned((*memory)->bytes().data(), kSlabSize)) {
    memory = PoolMemory::allocate(gpu_.memory, 2 * kSlabSize, {gpu_.agent});
  }
  if (!memory) return 0;
  const std::uint64_t address = align_up(address_of((*memory)->bytes().data()), is_slab ? kSlabSize : 1);
  const std::lock_guard lock(mutex_);
  slabs_[address] = *std::move(memory);
  return address;
}

void DeviceHeap::free(std::uint64_t address) {
  const std::lock_guard lock(mutex_);
  slabs_.erase(address);
}

}  // namespace hfb::hsa
