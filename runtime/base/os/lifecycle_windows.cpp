// A program's `exit` runs its own handlers, with every thread alive. ExitProcess then kills the other threads, and
// detaches the DLLs under the loader lock, the newest first: so the driver goes before the libraries that used it.

#include <atomic>
#include <cstdlib>

#include "runtime/base/os/lifecycle.h"
#include "runtime/base/os/system_windows.h"

// It needs windows.h first.
#include <winternl.h>

extern "C" {
__declspec(dllimport) BOOLEAN NTAPI RtlDllShutdownInProgress();
__declspec(dllimport) PEB* NTAPI RtlGetCurrentPeb();
__declspec(dllimport) BOOL NTAPI RtlIsCriticalSectionLockedByThread(CRITICAL_SECTION* section);
}

namespace hfb {
namespace {

// In the process environment block of every 64-bit Windows.
constexpr std::size_t kLoaderLockOffset = 0x110;

constinit std::atomic<Stage> stage = Stage::running;

template <Stage next>
int advance() {
  if (stage < next) stage = next;
  return 0;
}

// A DLL's `atexit` adds to a list of its own, which runs when it is detached. The program's list is in its C runtime,
// which is one of these two unless it was linked statically.
void at_program_exit(int (*handler)()) {
  for (const auto& [runtime, name] : {std::pair{L"ucrtbase.dll", "_crt_atexit"}, {L"msvcrt.dll", "_onexit"}}) {
    HMODULE module = GetModuleHandleW(runtime);
    if (auto* add = reinterpret_cast<void*>(module ? GetProcAddress(module, name) : nullptr)) {
      reinterpret_cast<void (*)(int (*)())>(add)(handler);
    }
  }
}

}  // namespace

Stage process_stage() { return other_threads_were_killed() ? Stage::driver_gone : stage.load(); }

// A handler cannot be taken out again, and unregistration does not depend on its place.
void watch_for_exit() {
  static constinit std::atomic<bool> is_watching = false;
  if (!is_watching.exchange(true)) at_program_exit(advance<Stage::exiting>);
}

void keep_driver_for_exit() {}

// Finding the C runtime takes the loader's lock, so both are done here, where no lock of ours is held.
void watch_driver() {
  at_program_exit(advance<Stage::driver_gone>);
  watch_for_exit();
}

// The other threads are killed before any DLL shuts down.
std::unique_lock<std::mutex> delay_driver_shutdown() { return {}; }

void hold_across_fork(void (*)(), void (*)()) {}

bool unloading_may_wait() { return false; }

bool holds_loader_lock() {
  const auto* process = reinterpret_cast<const std::byte*>(RtlGetCurrentPeb());
  return RtlIsCriticalSectionLockedByThread(*reinterpret_cast<CRITICAL_SECTION* const*>(process + kLoaderLockOffset));
}

bool other_threads_were_killed() { return RtlDllShutdownInProgress(); }

std::shared_ptr<const void> keep_module_loaded(const void* address) {
  // No other thread can unload anything meanwhile, and FreeLibrary must not be called here.
  if (holds_loader_lock()) return nullptr;
  HMODULE module = nullptr;
  if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, static_cast<LPCWSTR>(address), &module)) {
    return nullptr;
  }
  return {module, FreeLibrary};
}

}  // namespace hfb
