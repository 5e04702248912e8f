#include "tests/rigs/amd_gpu/packet_processor.h"

#include <pthread.h>

#include <algorithm>

#include "tests/rigs/amd_gpu/settings.h"

namespace hfb::sim {
namespace {

// After its last work the thread polls without a pause, then naps for longer the longer it has been idle.
constexpr u64 kSpinNs = 200'000;
constexpr u64 kShortestNapNs = 20'000;
constexpr u64 kLongestNapNs = 1'000'000;
constexpr u64 kIdleTimePerNap = 32;

}  // namespace

Engine& PacketProcessor::add(std::unique_ptr<Engine> queue) {
  const auto lock = lock_between_turns();
  if (!thread_.joinable()) thread_ = std::thread([this] { run(); });
  nudge();
  return *queues_.emplace_back(std::move(queue));
}

void PacketProcessor::set_paused(Engine& queue, bool paused) {
  const auto lock = lock_between_turns();
  queue.is_paused = paused;
}

void PacketProcessor::remove(Engine& queue) {
  const auto lock = lock_between_turns();
  std::erase_if(queues_, [&](const auto& owned) { return owned.get() == &queue; });
}

void PacketProcessor::shut_down() {
  if (!thread_.joinable()) return;
  quit_ = true;
  nudge();
  thread_.join();
  quit_ = false;
  queues_.clear();
}

void PacketProcessor::nudge() {
  if (!asleep_.load(std::memory_order_relaxed)) return;
  {
    const std::lock_guard lock(sleep_mutex_);
    asleep_ = false;
  }
  wake_.notify_one();
}

// A mutex is not fair, and the thread takes this one again at once, so it has to be asked to stand back.
std::unique_lock<std::mutex> PacketProcessor::lock_between_turns() {
  ++lock_requests_;
  std::unique_lock lock(mutex_);
  --lock_requests_;
  return lock;
}

bool PacketProcessor::sleep(u64 nanoseconds) {
  std::unique_lock lock(sleep_mutex_);
  asleep_ = true;
  wake_.wait_for(lock, std::chrono::nanoseconds(nanoseconds), [this] { return !asleep_; });
  return !asleep_.exchange(false);
}

void PacketProcessor::run() {
  pthread_setname_np(pthread_self(), "sim-amd-gpu");
  for (u64 last_work = now_ns(); !quit_;) {
    while (lock_requests_ != 0) std::this_thread::yield();
    bool worked = false;
    {
      const std::lock_guard lock(mutex_);
      for (const auto& queue : queues_) worked |= !queue->is_paused && queue->advance();
    }
    const u64 now = now_ns();
    if (worked) {
      last_work = now;
    } else if (now - last_work < kSpinNs || !the<Settings>().naps) {
      std::this_thread::yield();
    } else if (sleep(std::clamp((now - last_work) / kIdleTimePerNap, kShortestNapNs, kLongestNapNs))) {
      last_work = now_ns();
    }
  }
}

}  // namespace hfb::sim
