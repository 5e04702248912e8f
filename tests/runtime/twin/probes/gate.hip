// Tells whether a call blocks. A host function holds a stream, and lets go once the call has returned or is seen to be
// stuck. No clock decides that: the process must have had every chance to go on, however busy the machine is.

#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>

#include "probe.h"

namespace {

constexpr int kTurns = 16;
constexpr int kAttempts = 2;
constexpr useconds_t kPause = 150;

struct HostFence {
  std::atomic<bool> called = false;
  std::atomic<bool> returned = false;
  std::atomic<bool> open = false;
};

// Negative if the thread has ended.
long processor_time(pid_t thread) {
  constexpr unsigned kThreadSchedulerClock = 6;  // as pthread_getcpuclockid encodes it
  timespec time;
  if (clock_gettime(static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3 | kThreadSchedulerClock), &time))
    return -1;
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

bool wants_to_run(const std::filesystem::path& task) {
  std::string status;
  std::getline(std::ifstream(task / "stat"), status);
  return status.find(") R ") != std::string::npos || status.find(") D ") != std::string::npos;
}

// Returns once each other thread has been seen asleep, or has run.
void give_every_thread_a_turn() {
  usleep(kPause);
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    const pid_t thread = std::stoi(task.path().filename());
    if (thread == gettid()) continue;
    const long start = processor_time(thread);
    while (wants_to_run(task) && processor_time(thread) == start) usleep(kPause);
  }
}

void hold(void* data) {
  HostFence& gate = *static_cast<HostFence*>(data);
  gate.called.wait(false);
  for (int turn = 0; turn < kTurns && !gate.returned; ++turn) give_every_thread_a_turn();
  gate.open = true;
}

}  // namespace

void probe_blocking(const std::string& name, const std::string& what, hipStream_t held,
                    const std::function<hipError_t()>& call, const std::function<void()>& prepare) {
  if (!begin(name, what)) return;
  // A first call may have to make queues and buffers.
  prepare();
  must(call());
  must(hipDeviceSynchronize());
  // A return is proof. Only the other answer is worth a second look.
  bool blocks = true;
  for (int attempt = 0; attempt < kAttempts && blocks; ++attempt) {
    HostFence gate;
    prepare();
    must(hipLaunchHostFunc(held, hold, &gate));
    gate.called = true;
    gate.called.notify_one();
    must(call());
    blocks = gate.open;
    gate.returned = true;
    must(hipDeviceSynchronize());
    while (!gate.open) usleep(kPause);
  }
  answer(blocks ? "blocks" : "returns");
}
