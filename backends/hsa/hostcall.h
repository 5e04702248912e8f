// The service through which a running kernel calls the host, for printf, assert and malloc.
//
// The two sides share a pool of packets and two lock-free stacks of them. A wave pops a free packet, fills one slot for
// each of its lanes, pushes it on the ready stack, raises a signal, and spins until the host clears the packet's flag.
#pragma once

#include <map>
#include "backends/hsa/device_printf.h"
#include "backends/hsa/memory.h"
#include "backends/hsa/signal.h"

namespace hfb::hsa {

class HsaDevice;

// Those that we provide, as AMD's device library numbers them.
enum class HostcallService : std::uint32_t { none = 0, printf = 2, device_memory = 3 };

// One for each ring that needs it. ROCr's event thread does the serving from the moment that it starts, so it must live
// as long as the process.
class Hostcall {
 public:
  static Result<std::unique_ptr<Hostcall>> start(HsaDevice& device);

  // What a kernel receives as its hidden argument.
  const std::byte* buffer() const { return memory_->bytes().data(); }

 private:
  explicit Hostcall(HsaDevice& device) : device_(device) {}

  static bool on_doorbell(hsa_signal_value_t, void* self);
  void serve_ready_packets();
  void serve(HostcallService service, HostcallSlot& slot);

  HsaDevice& device_;
  Signal doorbell_;
  std::unique_ptr<Memory> memory_;
  PrintfService printf_;
};

// The host's part in `malloc` and `new` on the device.
//
// The device library does the allocating. It needs a zeroed header to keep its books in, and asks the host for slabs.
// Safe from any thread.
class DeviceHeap {
 public:
  explicit DeviceHeap(const Gpu& gpu) : gpu_(gpu) {}

  Result<const std::byte*> header();

  // 0 if there is no memory.
  std::uint64_t allocate(std::uint64_t size);
  void free(std::uint64_t address);

 private:
  const Gpu& gpu_;
  std::mutex mutex_;
  std::unique_ptr<Memory> header_;
  std::map<std::uint64_t, std::unique_ptr<Memory>> slabs_;
};

}  // namespace hfb::hsa
