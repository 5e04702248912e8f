// hfb_fuzz_kernels FOLDER SECONDS [FIRST_SEED [COUNT]]
// Compares the backends on every core, until the time or the seeds are used up. Failing kernels are kept in FOLDER.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <limits>
#include <mutex>
#include <random>
#include <thread>

#include "tests/runtime/kernels/comparison.h"

int main(int count, char** words) try {
  using namespace hfb::test::kernels;
  using Clock = std::chrono::steady_clock;
  if (count < 3) throw std::invalid_argument("usage: hfb_fuzz_kernels FOLDER SECONDS [FIRST_SEED [COUNT]]");
  const Clock::time_point start = Clock::now();
  const Clock::time_point deadline = start + std::chrono::seconds(std::stoul(words[2]));
  const std::uint64_t first = count > 3 ? std::stoull(words[3]) : std::random_device()() * kSeedsInTurn;
  const std::uint64_t end = count > 4 ? first + std::stoull(words[4]) : std::numeric_limits<std::uint64_t>::max();

  std::mutex mutex;
  std::uint64_t next = first;
  std::array<std::uint64_t, kCompilers.size()> compared{};
  std::size_t failed = 0;
  const auto work = [&] {
    std::unique_lock lock(mutex);
    while (next < end && Clock::now() < deadline) {
      const std::uint64_t seed = next;
      const std::uint64_t taken = std::min(end - seed, kSeedsInTurn - seed % kSeedsInTurn);
      next += taken;
      lock.unlock();
      const std::vector<std::string> reports = compare_backends(seed, taken, words[1]);
      lock.lock();
      compared[compiler_of(seed)] += taken;
      failed += reports.size();
      for (const std::string& report : reports) std::cout << report;
      std::cout << "kernels: " << taken - reports.size() << " of " << taken << " agree from seed " << seed << '\n'
                << std::flush;
    }
  };
  std::vector<std::jthread> workers(std::max(1u, std::thread::hardware_concurrency()));
  for (std::jthread& worker : workers) worker = std::jthread(work);
  workers.clear();

  std::cout << "kernels: " << failed << " of " << next - first << " failed, from seed " << first << ", in "
            << std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start).count() << " s\n";
  for (std::size_t i = 0; i < kCompilers.size(); ++i) {
    std::cout << "  " << to_string(kCompilers[i]) << ": " << compared[i] << '\n';
  }
  return failed == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
