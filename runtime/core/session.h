// All of HIP's state that exists only once a backend is open.
#pragma once

#include "runtime/base/os/lifecycle.h"
#include "runtime/base/postponed_work.h"
#include "runtime/core/context.h"
#include "runtime/core/event.h"
#include "runtime/core/graph/capture.h"
#include "runtime/core/graph/graph_exec.h"
#include "runtime/core/handle_table.h"
#include "runtime/core/sharing/attachments.h"
#include "runtime/core/sharing/reservations.h"
#include "runtime/core/texture/tables.h"
#include "runtime/device/platform.h"
#include "runtime/registry/loaded_binary.h"

namespace hfb::hip {

class Library;
struct LibraryKernel;

// A hipModule_t.
struct ModuleSlot {
  ModuleSlot(Device& device, LoadedImage loaded)
      : device(device), image(std::make_shared<LoadedImage>(std::move(loaded))) {}

  Device& device;
  std::shared_ptr<LoadedImage> image;
  std::map<std::string, MutableBytes> managed;

  std::mutex mutex;  // for the image's module, and for what follows
  std::map<std::string, hipFunction_t> functions;
  bool unloaded = false;
};

// A hipFunction_t from a module.
struct Function {
  Device& device;
  Loaded<Kernel*> kernel;
};

// Safe from any thread, and never destroyed.
class Session {
 public:
  explicit Session(const Platform& platform);

  int device_count() const { return static_cast<int>(contexts_.size()); }
  Result<Context*> context(int ordinal) const;
  Context& context_of(const Device& device) const { return *contexts_[static_cast<std::size_t>(device.ordinal())]; }

  // The calling thread's.
  Context& current() const;

  // Takes the special handles too.
  Result<std::shared_ptr<Stream>> stream(hipStream_t handle);

  // Runs a command on the stream, or records it if the stream is being captured.
  template <class Command>
  Result<Submitted> submit(Stream& stream, const Command& command) {
    if (stream.is_captured) [[unlikely]] {
      HFB_TRY(const Submitted outcome, captures.add(stream, recordable(command)));
      if (outcome == Submitted::recorded) return outcome;
    }
    HFB_CHECK(run(stream, command));
    return Submitted::queued;
  }

  // The same for events, which in a capture only make edges unless they are external.
  Status record(Stream& stream, const RecordEvent& record, bool is_external = false);
  Status wait(const std::shared_ptr<Stream>& stream, const WaitForEvent& wait, bool is_external = false);

  // The allocation that holds `pointer`: one of ours, or one that the program has from the driver.
  std::optional<Allocation> find_memory(const void* pointer);

  // The request's size is above 0. `flags` are kept for the program to read back.
  Result<void*> allocate(Context& context, const MemoryRequest& request, unsigned flags);

  // Memory for the stream's work from now on, or in a capture an allocation node's. The size is above 0.
  Result<void*> allocate_in_order(MemoryPool& pool, std::size_t size, Stream& stream);
  Result<AllocateMemory> allocate_for_graph(Context& context, std::size_t size);
  Result<FreeMemory> free_in_graph(const void* pointer);

  // Where hipMallocAsync takes from.
  std::shared_ptr<MemoryPool> current_pool(const Context& context);

  // Forgets it at once, and frees it when the stream's present work is done.
  Status release_in_order(const Allocation& allocation, Stream& stream);

  // Frees it once its device is idle. Host memory waits for every device; device memory waits for no other, but lives
  // on until their present work is done. Under the Windows loader lock nothing waits, and all memory lives on so.
  Status release(const Allocation& allocation);

  // The same waiting, for memory that something else lets go of.
  Status outlast_users(const Allocation& allocation);

  // Returns what `take` gets from the driver. If that is out of memory, it gives back what is idle and tries again.
  auto with_room(Context& context, const auto& take) -> decltype(take()) {
    context.collect_finished();
    if (!context.active) context.active = true;
    if (auto taken = take(); taken || taken.error().code != Errc::out_of_memory) return taken;
    // A loop of hipMallocAsync and hipFreeAsync can run far ahead of the device.
    HFB_CHECK(context.pending_frees.finish());
    for (const auto& pool : pools.all()) pool->trim(0);
    return take();
  }

  // Whether any stream holds work that nobody has seen complete. It calls no driver.
  bool is_busy() const;

  // Destroys all that the program has made on a device, and unloads its images.
  Status reset(Context& context);

  const Platform& platform;
  Allocations allocations;
  Reservations reservations{allocations};
  Attachments attachments{allocations};
  HandleTable<hipStream_t, Stream> streams{"stream", Errc::stale_stream};
  HandleTable<hipEvent_t, EventSlot> events{"valid event"};
  HandleTable<hipModule_t, ModuleSlot> modules{"module"};
  HandleTable<hipFunction_t, Function> functions{"function"};
  HandleTable<hipLibrary_t, Library> libraries{"library"};
  HandleTable<hipKernel_t, LibraryKernel> library_kernels{"library's kernel"};
  HandleTable<hipMemPool_t, MemoryPool> pools{"memory pool", Errc::invalid_argument, Errc::invalid_argument};
  HandleTable<hipGraphExec_t, GraphExec> graph_execs{"graph that can be launched", Errc::invalid_argument,
                                                     Errc::invalid_argument};
  TextureTables textures;
  Graphs graphs;
  Captures captures{graphs};

 private:
  static Work recordable(const Dispatch& dispatch) { return RecordedDispatch(dispatch); }
  static Work recordable(const auto& command) { return command; }

  Result<std::shared_ptr<Memory>> take_from_driver(Context& context, const MemoryRequest& request);
  Result<std::shared_ptr<Lease>> grow(MemoryPool& pool, std::size_t size);

  std::vector<std::unique_ptr<Context>> contexts_;
};

inline constinit std::atomic<Session*> existing_session = nullptr;

// Null before the first call of open_session(), and valid even when the driver is gone.
inline Session* session_if_open() { return existing_session; }

Result<Session*> open_session_slowly();

// Opens the backend if this is the first call, and finishes what the loading or unloading of a DLL had to put off.
inline Result<Session*> open_session() {
  Session* session = session_if_open();
  if (session && process_stage() == Stage::running && !has_postponed_work) [[likely]]
    return session;
  return open_session_slowly();
}

}  // namespace hfb::hip
