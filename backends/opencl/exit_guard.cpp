#include "backends/opencl/exit_guard.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

#include "backends/opencl/hosting/loader_lock.h"
#include "runtime/base/os/lifecycle.h"

namespace hfb::opencl {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// A launch that is still behind other work may be behind a kernel that never ends.
constexpr auto kPatienceWhileQueued = 1s;
constexpr auto kPatienceWhileCompiling = 120s;
constexpr auto kPollInterval = 1ms;

struct Launches {
  pid_t process = getpid();
  std::mutex mutex;
  std::vector<EventHandle> unstarted;
  std::size_t next_sweep = 0;  // the size at which a sweep has paid for itself

  void forget_started() {
    std::erase_if(unstarted, [](const EventHandle& launch) { return status_of(launch.get()) <= CL_RUNNING; });
    next_sweep = 2 * unstarted.size();
  }
};

Launches& launches() {
  static Launches& never_destroyed = *new Launches;
  return never_destroyed;
}

void wait_for_compiler() {
  Launches& all = launches();
  if (all.process != getpid()) return;  // a forked child has no driver threads
  const auto is_compiling = [](const EventHandle& launch) { return status_of(launch.get()) == CL_SUBMITTED; };
  const std::lock_guard lock(all.mutex);
  const Clock::time_point start = Clock::now();
  Clock::time_point last_activity = start;
  for (all.forget_started(); !all.unstarted.empty(); all.forget_started()) {
    const Clock::time_point now = Clock::now();
    if (std::ranges::any_of(all.unstarted, is_compiling)) last_activity = now;
    if (now - last_activity > kPatienceWhileQueued || now - start > kPatienceWhileCompiling) break;
    serve_loader_calls();
    std::this_thread::sleep_for(kPollInterval);
  }
  all.unstarted.clear();
}

// LLVM registers destructors as it goes, and they run before any exit handler that is older. Only the main thread's
// thread-local objects are sure to come first.
struct MainThreadGuard {
  ~MainThreadGuard() { wait_for_compiler(); }
};

}  // namespace

void guard_exit_of_this_thread() {
  if (gettid() != getpid()) return;
  thread_local const MainThreadGuard guard;
}

void hold_exit_until_started(EventHandle launch) {
  guard_exit_of_this_thread();
  // For an exit from another thread.
  [[maybe_unused]] static const int registered = std::atexit(wait_for_compiler);
  Launches& all = launches();
  std::unique_lock lock(all.mutex);
  if (all.unstarted.size() >= all.next_sweep) all.forget_started();
  all.unstarted.push_back(std::move(launch));
  lock.unlock();
  // The next exit handler may be one that LLVM registers while it compiles this launch.
  if (process_stage() == Stage::exiting) wait_for_compiler();
}

}  // namespace hfb::opencl
