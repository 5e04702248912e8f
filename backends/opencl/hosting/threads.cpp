#include "backends/opencl/hosting/threads.h"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <exception>
#include <memory>
#include <system_error>
#include <thread>

#include "backends/opencl/hosting/loader_lock.h"

namespace hfb::opencl {
namespace {

// LLVM recurses deeply, and PoCL keeps the variables of a block's threads on the stack. Only the pages that are touched
// cost memory.
constexpr std::size_t kWantedStack = std::size_t{64} << 20;
constexpr std::size_t kLeastStack = std::size_t{8} << 20;

constinit thread_local bool on_driver_thread = false;

// Where address space is limited, the stacks together take an eighth of it.
std::size_t affordable_stack() {
  std::size_t size = kWantedStack;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0) continue;
    size = std::min<std::size_t>(size, limit.rlim_cur / 8 / (std::thread::hardware_concurrency() + 2));
  }
  return std::max(size / kLeastStack, std::size_t{1}) * kLeastStack;
}

// All but those that a thread brings on itself, and a profiler's.
sigset_t signals_of_the_host() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int own : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS, SIGABRT, SIGPIPE, SIGPROF}) {
    sigdelset(&signals, own);
  }
  return signals;
}

struct ThreadStart {
  void* (*function)(void*);
  void* argument;
};

void* enter_driver_thread(void* owned) {
  const ThreadStart start = *std::unique_ptr<ThreadStart>(static_cast<ThreadStart*>(owned));
  on_driver_thread = true;
  return start.function(start.argument);
}

// Returns an error number. The stack is smaller if the system will not promise so much.
int start_driver_thread(pthread_t& thread, ThreadStart start) {
  std::unique_ptr<ThreadStart> owned(new (std::nothrow) ThreadStart(start));
  if (!owned) return EAGAIN;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  const sigset_t blocked = signals_of_the_host();
  sigset_t callers;
  pthread_sigmask(SIG_BLOCK, &blocked, &callers);  // for the new thread to inherit
  int error = 0;
  for (std::size_t stack = affordable_stack();; stack /= 2) {
    pthread_attr_setstacksize(&attributes, stack);
    error = pthread_create(&thread, &attributes, enter_driver_thread, owned.get());
    if (error != EAGAIN || stack / 2 < kLeastStack) break;
  }
  pthread_sigmask(SIG_SETMASK, &callers, nullptr);
  pthread_attr_destroy(&attributes);
  if (error == 0) std::ignore = owned.release();
  return error;
}

}  // namespace

int create_worker(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*), void* argument) {
  if (const int error = start_driver_thread(*thread, {function, argument})) return error;
  int state = PTHREAD_CREATE_JOINABLE;
  if (attributes) pthread_attr_getdetachstate(attributes, &state);
  if (state == PTHREAD_CREATE_DETACHED) pthread_detach(*thread);
  return 0;
}

bool is_driver_thread() { return on_driver_thread; }

Status run_on_driver_thread(const std::function<void()>& work) {
  struct Job {
    const std::function<void()>& work;
    std::exception_ptr thrown;
  } job{work, nullptr};
  const auto run = [](void* argument) -> void* {
    Job& own = *static_cast<Job*>(argument);
    try {
      own.work();
    } catch (...) {
      own.thrown = std::current_exception();
    }
    return nullptr;
  };
  pthread_t thread{};
  if (const int error = start_driver_thread(thread, {run, &job})) {
    return fail(Errc::out_of_memory,
                "cannot start a thread for the OpenCL driver: ", std::generic_category().message(error));
  }
  if (may_hold_loader_lock()) {
    serve_loader_calls_until([thread] { return pthread_tryjoin_np(thread, nullptr) == 0; });
  } else {
    pthread_join(thread, nullptr);
  }
  if (job.thrown) std::rethrow_exception(job.thrown);
  return {};
}

}  // namespace hfb::opencl
