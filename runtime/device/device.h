// One device of a backend.
#pragma once

#include <functional>
#include <memory>

#include "runtime/device/device_info.h"
#include "runtime/device/failed_asserts.h"
#include "runtime/device/memory.h"
#include "runtime/device/queue.h"
#include "runtime/device/virtual_memory.h"

namespace hfb {

struct ModuleSource {
  Architecture architecture;
  Bytes code;               // valid while the module is in use
  bool may_change = false;  // it lies in a file that its owner may rewrite, so it is not read after initialize()

  // Fetches the SPIR-V image of the same fat binary, for native formats that do not describe their own kernels. Empty
  // if there is none. Valid during the load, and the bytes as long as `code`.
  std::function<Result<Bytes>()> spirv_fallback;

  // OpenMP's and SYCL's images go to the driver unchanged, and only the module's native handles are used.
  bool is_hip = true;
};

// What holds for every page of some managed memory. A null device is the host, and an absent one means none or several.
struct Advised {
  bool is_read_mostly = false;
  std::optional<const Device*> preferred, prefetched_to;
  std::vector<const Device*> accessed_from;
  std::optional<Coherence> coherence;
};

// The path from one device to the memory of another. The defaults say that there is none.
struct PeerLink {
  std::uint32_t kind = UINT32_MAX;  // as ROCr and HIP number them
  std::uint32_t hops = 0;
  bool has_atomics = false;
};

// Safe from any thread. It lives as long as its backend.
class Device {
 public:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}
  virtual ~Device() = default;

  const DeviceInfo& info() const { return info_; }

  // The number by which the program knows it. Set once, before the device is handed out.
  int ordinal() const { return ordinal_; }
  void set_ordinal(int ordinal) { ordinal_ = ordinal; }

  FailedAsserts& failed_asserts() { return failed_asserts_; }

  // Errc::image_rejected and Errc::damaged let the next image be tried. Their message is shown beside the image's
  // target as the reason that it lost, so it reads like "code object v3, which is too old".
  virtual Result<std::unique_ptr<Module>> load(const ModuleSource& source) = 0;

  // Why `load` would refuse every amdgcnspirv image, though the device's targets list it. It may take long.
  virtual Status check_compiler() { return {}; }

  virtual Result<std::unique_ptr<Queue>> create_queue(Priority priority) = 0;

  // One whose kernels run only on some compute units. `mask` has an entry for each, and some are true.
  virtual Result<std::unique_ptr<Queue>> create_masked_queue(const std::vector<bool>& /*mask*/) {
    return fail(Errc::unsupported, "only an AMD GPU can keep a stream to some of its compute units");
  }

  // Null if the device gains nothing from them.
  virtual std::unique_ptr<Batch> create_batch() { return nullptr; }

  // The memory is aligned to at least 256 bytes. Errc::unsupported if the driver has none that keeps the promises asked
  // for.
  virtual Result<std::unique_ptr<Memory>> allocate(const MemoryRequest& request) = 0;

  // Lets every device use existing host memory, perhaps at another address. Errc::unsupported if the driver cannot.
  virtual Result<std::unique_ptr<Memory>> pin(MutableBytes host, Coherence coherence) = 0;

  // `range` is managed memory, or any that the device reaches if it has `uses_pageable_memory`. `here` is a device of
  // this backend, or null for the host. A backend whose memory stays where it is has nothing to do.
  virtual Status advise(Bytes /*range*/, Advice /*advice*/, const Device* /*here*/) { return {}; }
  virtual Result<Advised> advice_for(Bytes /*range*/) {
    return fail(Errc::unsupported, "this device's driver keeps no record of advice or prefetches");
  }

  // Null unless the device `has_virtual_memory`.
  virtual VirtualMemory* virtual_memory() { return nullptr; }

  // Only for a device with `shares_with_processes`. The first takes a whole allocation of its own memory, and the
  // second maps one of another process for this device and its peers.
  virtual Result<SharedMemoryName> share(MutableBytes /*memory*/) { return fail(Errc::unsupported, "no sharing"); }
  virtual Result<std::unique_ptr<Memory>> attach(const SharedMemoryName& /*name*/, std::size_t /*size*/) {
    return fail(Errc::unsupported, "no sharing");
  }

  // Writes to a module's variable and waits, without queueing behind the program's own work.
  virtual Status write_now(MutableBytes to, Bytes from) = 0;

  // Whether the driver has mapped this address for a device, perhaps at the program's own request.
  virtual bool knows(const void* /*address*/) { return false; }

  // The program's own allocation at this address, if that is on this device or on the host.
  virtual std::optional<ForeignMemory> find_foreign(const void* /*address*/) { return std::nullopt; }

  virtual NativeHandles native_handles() const = 0;

  // Both take handles of this device's context, and refuse others where the driver can tell. The queue is as one that
  // has been shared, and once it is idle a borrowed handle is not used again. The event has no timestamp.
  virtual Result<std::unique_ptr<Queue>> adopt_queue(NativeQueue queue, Ownership ownership) = 0;
  virtual Result<std::shared_ptr<Event>> adopt_event(NativeEvent event, Ownership ownership) = 0;

  // Null if the device has no texture units.
  virtual Textures* textures() { return nullptr; }

  // Absent if the driver does not tell.
  virtual std::optional<std::uint64_t> free_memory() { return std::nullopt; }

  // Whether this device's kernels can be given the memory of another, and the call that gives it.
  virtual Result<bool> can_access(const Device& /*owner*/) { return false; }
  virtual Status map_peer_memory(Memory& /*memory*/) { return fail(Errc::no_peer_access, "no peer access"); }
  virtual Result<PeerLink> link_to(const Device& /*owner*/) {
    return fail(Errc::unsupported, "this device's driver does not describe its links");
  }

 private:
  DeviceInfo info_;
  int ordinal_ = 0;
  FailedAsserts failed_asserts_;
};

}  // namespace hfb
