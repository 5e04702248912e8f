// Work that the loading or unloading of a DLL has to leave to a later HIP call.
//
// Windows runs a DLL's constructors and destructors under its loader lock, where a driver can be neither opened nor
// waited for. On Linux nothing is ever postponed.
#pragma once

#include <atomic>
#include <functional>

namespace hfb {

enum class Until {
  backend_is_open,
  waiting_is_safe,  // the backend is open, this thread holds no loader lock, and exit has not begun
};

// Every thread that finds a task unfinished runs it too, since waiting for another could deadlock with the loader. So a
// task must bear running twice, and at once. What it holds is released by one of the threads that ran it.
void postpone(Until until, std::function<void()> task);

// Runs the tasks whose time has come, oldest first. Call it only once the backend is open.
void run_postponed_work();

// Every HIP call asks, so it costs one load.
inline constinit std::atomic<bool> has_postponed_work = false;

}  // namespace hfb
