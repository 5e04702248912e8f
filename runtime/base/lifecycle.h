// Where the process is in its life.
//
// `dlclose` and `exit` both reach us as __hipUnregisterFatBinary. After the first the device must be cleaned up; during
// the second it must be left alone. Exit handlers run newest first, so a handler of ours that is newer than the
// compiler's runs before it at exit, and not at all on `dlclose`.
#pragma once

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

// Has `lock` called before every fork and `unlock` after it, in both processes.
void hold_across_fork(void (*lock)(), void (*unlock)());

}  // namespace hfb
