#include "runtime/core/thread_state.h"

#include <algorithm>

namespace hfb::hip {

bool ThreadState::is_news(const std::string& message) {
  constexpr std::size_t kRemembered = 32;
  const std::size_t hash = std::hash<std::string>()(message);
  if (std::ranges::count(recent_hashes_, hash) > 0) return false;
  if (recent_hashes_.size() == kRemembered) recent_hashes_.erase(recent_hashes_.begin());
  recent_hashes_.push_back(hash);
  return true;
}

}  // namespace hfb::hip
