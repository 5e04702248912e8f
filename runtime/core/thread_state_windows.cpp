// MinGW emulates thread_local with locks, which a killed thread may hold at exit, and frees its storage before the
// destructors have run. So the state is in a slot of the system's, and the DLL's entry point looks after it.

#include "runtime/base/os/system_windows.h"
#include "runtime/core/thread_state.h"

namespace hfb::hip {
namespace {

constinit DWORD slot = TLS_OUT_OF_INDEXES;

}  // namespace

ThreadState& thread_state() {
  auto* state = static_cast<ThreadState*>(TlsGetValue(slot));
  if (!state) TlsSetValue(slot, state = new ThreadState);
  return *state;
}

}  // namespace hfb::hip

extern "C" BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void*) {
  using hfb::hip::slot;
  if (reason == DLL_PROCESS_ATTACH) {
    // The DLL is never unmapped, because its threads, its exit handlers and the driver outlive the last FreeLibrary.
    constexpr DWORD kPin = GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS;
    slot = TlsAlloc();
    return slot != TLS_OUT_OF_INDEXES && GetModuleHandleExW(kPin, reinterpret_cast<LPCWSTR>(self), &self);
  }
  if (reason == DLL_THREAD_DETACH) {
    // The thread's streams belong to their contexts too, so this calls no driver.
    delete static_cast<hfb::hip::ThreadState*>(TlsGetValue(slot));
    TlsSetValue(slot, nullptr);
  }
  return TRUE;
}
