// The state hangs on a POSIX key. `exit` destroys the thread's C++ objects before any static one, but leaves keys
// alone.
#include <pthread.h>

#include <optional>

#include "runtime/core/thread_state.h"

namespace hfb::hip {
namespace {

constinit thread_local ThreadState* current = nullptr;

void free_when_thread_ends(ThreadState* state) {
  static const std::optional<pthread_key_t> key = []() -> std::optional<pthread_key_t> {
    pthread_key_t created{};
    const auto reap = [](void* ended) {
      current = nullptr;
      delete static_cast<ThreadState*>(ended);
    };
    return pthread_key_create(&created, reap) == 0 ? std::optional(created) : std::nullopt;
  }();
  if (key) pthread_setspecific(*key, state);
}

}  // namespace

ThreadState& thread_state() {
  if (!current) free_when_thread_ends(current = new ThreadState);
  return *current;
}

}  // namespace hfb::hip
