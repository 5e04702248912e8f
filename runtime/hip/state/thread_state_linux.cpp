#include <utility>

#include "runtime/hip/state/thread_state.h"

namespace hfb::hip {
namespace {

constinit thread_local ThreadState* current = nullptr;

struct Reaper {
  ~Reaper() { delete std::exchange(current, nullptr); }
};

}  // namespace

ThreadState& thread_state() {
  if (!current) {
    // A state that is made after the reaper has run is never freed. Only a thread's very last calls can do that.
    thread_local const Reaper reaper;
    current = new ThreadState;
  }
  return *current;
}

}  // namespace hfb::hip
