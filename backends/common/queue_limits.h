// What a host that runs ahead of the device may pile up in one queue. Past that it waits.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

namespace hfb {

inline constexpr std::size_t kMostQueuedCommands = 4096;

// A copy from ordinary host memory must have read its source by the time it returns. Duplicating a small source spares
// the caller a wait for the queue. This is what those duplicates may take. Safe from any thread.
class StagingBudget {
 public:
  // A share of the budget, until it is dropped. It may outlive the budget.
  using Share = std::shared_ptr<const void>;

  // Null if the copy must wait instead. Before that, `drop_finished` is given the chance to drop some shares.
  Share reserve(std::size_t size, const auto& drop_finished) {
    if (size > kLargestCopy) return nullptr;
    if (Share share = take(size)) return share;
    drop_finished();
    return take(size);
  }

 private:
  static constexpr std::size_t kLargestCopy = std::size_t{1} << 20;

  Share take(std::size_t size);

  std::shared_ptr<std::atomic<std::size_t>> taken_ = std::make_shared<std::atomic<std::size_t>>(0);
};

}  // namespace hfb
