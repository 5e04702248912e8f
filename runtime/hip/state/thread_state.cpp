#include "runtime/hip/state/thread_state.h"

#include <algorithm>
#include <utility>

namespace hfb::hip {
namespace {

constinit thread_local ThreadState* current = nullptr;

struct Reaper {
  ~Reaper() { delete std::exchange(current, nullptr); }
};

}  // namespace

bool ThreadState::is_news(const std::string& message) {
  constexpr std::size_t kRemembered = 32;
  const std::size_t hash = std::hash<std::string>()(message);
  if (std::ranges::count(recent_hashes_, hash) > 0) return false;
  if (recent_hashes_.size() == kRemembered) recent_hashes_.erase(recent_hashes_.begin());
  recent_hashes_.push_back(hash);
  return true;
}

ThreadState& thread_state() {
  if (!current) {
    // A state that is made after the reaper has run is never freed. Only a thread's very last calls can do that.
    thread_local const Reaper reaper;
    current = new ThreadState;
  }
  return *current;
}

}  // namespace hfb::hip
