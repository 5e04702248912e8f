// Where the process is in its life.
//
// `dlclose` and `exit` both reach us as __hipUnregisterFatBinary. After the first the device must be cleaned up; during
// the second it must be left alone. Exit handlers run newest first, so a handler of ours that is newer than the
// compiler's runs before it at exit, and not at all on `dlclose`.
#pragma once

#include <memory>
#include <mutex>

namespace hfb {

enum class Stage {
  running,
  exiting,  // exit handlers are running; the driver still works, but nothing may wait for a device on its own accord
  driver_gone,  // the driver's own static destructors may have run
  forked,       // this is a child of the process that opened the driver
};

Stage process_stage();

// Puts the handler that announces Stage::exiting in front of all that exist now. Repeating it costs no memory.
void watch_for_exit();

// Call once, right after a driver has started. It makes the last two stages possible.
void watch_driver();

// After each call into the driver, which may have added exit handlers of its own. Before exit it costs one load.
void keep_driver_for_exit();

// Stage::driver_gone does not begin while this is held. It is for threads of ours, around calls that wait for nothing.
std::unique_lock<std::mutex> delay_driver_shutdown();

// Has `lock` called before every fork and `unlock` after it, in both processes.
void hold_across_fork(void (*lock)(), void (*unlock)());

// Whether unregistration may wait for threads and call the driver. Not on Windows, where it comes under the loader
// lock, which every thread needs to start or end, or from an exit that cannot be told from an unload.
bool unloading_may_wait();

// Holding it keeps the module that `address` lies in mapped. It is for systems where unloading cannot wait.
std::shared_ptr<const void> keep_module_loaded(const void* address);

// Whether this thread is inside a DllMain. Always false on Linux.
bool holds_loader_lock();

// Windows kills them before it detaches the DLLs, so a lock that is held then is held for ever.
bool other_threads_were_killed();

}  // namespace hfb
