#include <cxxabi.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <mutex>

#include "runtime/base/attempt.h"
#include "runtime/base/os/exit_order.h"
#include "runtime/base/os/lifecycle.h"

namespace hfb {
namespace {

constinit std::atomic<Stage> stage = Stage::running;

void advance_to(Stage next) {
  Stage now = stage.load();
  while (now < next && !stage.compare_exchange_weak(now, next)) {
  }
}

constinit thread_local bool is_exiting_thread = false;

void begin_exit() {
  advance_to(Stage::exiting);
  is_exiting_thread = true;
  keep_driver_for_exit();
}

// Its address stands in for a module handle, so that __cxa_finalize takes out our handler and nothing else.
constinit std::mutex rearm_mutex;
constinit thread_local bool rearming = false;

void on_exit_begun(void*) {
  if (!rearming) begin_exit();
}

constinit std::mutex shutdown_mutex;

void on_driver_shutdown() {
  if (stage == Stage::forked) return;  // the lock may never be free
  const std::lock_guard lock(shutdown_mutex);
  advance_to(Stage::driver_gone);
}

// A handler registered before `main` is older than the one that runs every library's destructors, so it comes too late.
// The main thread's thread-local objects are destroyed ahead of all handlers, and only by `exit`.
struct MainThreadSentinel {
  ~MainThreadSentinel() { begin_exit(); }
};

}  // namespace

Stage process_stage() { return stage.load(std::memory_order_relaxed); }

void watch_for_exit() {
  const std::lock_guard lock(rearm_mutex);
  rearming = true;
  abi::__cxa_finalize(&rearm_mutex);
  rearming = false;
  abi::__cxa_atexit(on_exit_begun, nullptr, &rearm_mutex);
}

void watch_driver() {
  before_drivers_exit(on_driver_shutdown);
  watch_for_exit();
  pthread_atfork(nullptr, nullptr, [] { advance_to(Stage::forked); });
  if (gettid() == getpid()) {
    thread_local const MainThreadSentinel sentinel;
  }
}

void keep_driver_for_exit() {
  if (process_stage() == Stage::exiting && is_exiting_thread)
    attempt("the ordering of exit handlers", postpone_drivers_exit);
}

std::unique_lock<std::mutex> delay_driver_shutdown() { return std::unique_lock(shutdown_mutex); }

void hold_across_fork(void (*lock)(), void (*unlock)()) { pthread_atfork(lock, unlock, unlock); }

bool unloading_may_wait() { return true; }
std::shared_ptr<const void> keep_module_loaded(const void*) { return nullptr; }
bool holds_loader_lock() { return false; }
bool other_threads_were_killed() { return false; }

}  // namespace hfb
