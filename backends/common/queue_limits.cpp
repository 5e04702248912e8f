#include "backends/common/queue_limits.h"

namespace hfb {
namespace {

constexpr std::size_t kStagingBudget = std::size_t{32} << 20;
// However few bytes it carries, a queued copy takes about this much here and in the driver.
constexpr std::size_t kCostOfACopy = 1024;

class BudgetShare {
 public:
  BudgetShare(std::shared_ptr<std::atomic<std::size_t>> taken, std::size_t size)
      : taken_(std::move(taken)), size_(size), fits_((*taken_ += size) <= kStagingBudget) {}
  BudgetShare(const BudgetShare&) = delete;
  BudgetShare& operator=(const BudgetShare&) = delete;
  ~BudgetShare() { *taken_ -= size_; }

  bool fits() const { return fits_; }

 private:
  std::shared_ptr<std::atomic<std::size_t>> taken_;
  std::size_t size_;
  bool fits_;
};

}  // namespace

StagingBudget::Share StagingBudget::take(std::size_t size) {
  auto share = std::make_shared<const BudgetShare>(taken_, size + kCostOfACopy);
  return share->fits() ? std::move(share) : nullptr;
}

}  // namespace hfb
