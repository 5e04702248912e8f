#include "backends/level_zero/signal_pool.h"

namespace hfb::level_zero {
namespace {

constexpr std::uint32_t kSignalsPerBlock = 256;

// Intel's driver looks for a hung GPU only once a single wait has lasted half a second.
constexpr std::uint64_t kNanosecondsPerWait = 1'000'000'000;

Result<bool> becomes_set(const Signal& signal, std::uint64_t nanoseconds) {
  const ze_result_t code = api().zeEventHostSynchronize(signal.handle(), nanoseconds);
  if (code == ZE_RESULT_SUCCESS) return true;
  if (code == ZE_RESULT_NOT_READY) return false;
  return driver_error(code, "zeEventHostSynchronize");
}

}  // namespace

Result<bool> Signal::is_set() const { return becomes_set(*this, 0); }

Status Signal::wait() const {
  for (;;) {
    HFB_TRY(const bool set, becomes_set(*this, kNanosecondsPerWait));
    if (set) return {};
  }
}

Result<SignalPtr> SignalPool::take() {
  std::unique_lock lock(mutex_);
  if (!not_reset_.empty()) {
    HFB_CHECK(HFB_ZE(zeEventHostReset, not_reset_.back()->handle()));
    free_.push_back(not_reset_.back());
    not_reset_.pop_back();
  }
  if (free_.empty()) HFB_CHECK(add_signal());
  const Signal* signal = free_.back();
  free_.pop_back();
  lock.unlock();
  return SignalPtr(signal, [this](const Signal* unused) { give_back(unused); });
}

void SignalPool::give_back(const Signal* signal) {
  const bool is_reset = api().zeEventHostReset(signal->handle()) == ZE_RESULT_SUCCESS;
  const std::lock_guard lock(mutex_);
  (is_reset ? free_ : not_reset_).push_back(signal);
}

Result<ze_event_handle_t> SignalPool::always_set() {
  const std::lock_guard lock(always_set_mutex_);
  if (!always_set_) {
    HFB_TRY(SignalPtr signal, take());
    HFB_CHECK(HFB_ZE(zeEventHostSignal, signal->handle()));
    always_set_ = std::move(signal);
  }
  return always_set_->handle();
}

Status SignalPool::add_block() {
  const ze_event_pool_desc_t pool{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr, ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                  kSignalsPerBlock};
  Block block;
  HFB_TRY(block.pool, HFB_ZE_CREATE(EventPoolHandle, zeEventPoolCreate, context_, &pool, 0U, nullptr));
  if (visibility_ == Visibility::host) {
    const ze_host_mem_alloc_desc_t host{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    void* memory = nullptr;
    HFB_CHECK(HFB_ZE(zeMemAllocHost, context_, &host, kSignalsPerBlock * sizeof(std::uint64_t), 0, &memory));
    block.timestamps = MemoryHandle(memory, {context_});
  }
  blocks_.push_back(std::move(block));
  return {};
}

Status SignalPool::add_signal() {
  if (blocks_.empty() || blocks_.back().used == kSignalsPerBlock) HFB_CHECK(add_block());
  Block& block = blocks_.back();
  const ze_event_scope_flags_t scope = visibility_ == Visibility::host ? ZE_EVENT_SCOPE_FLAG_HOST : 0;
  const ze_event_desc_t description{ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, block.used, scope, scope};
  HFB_TRY(auto event, HFB_ZE_CREATE(EventHandle, zeEventCreate, block.pool.get(), &description));
  auto* timestamps = static_cast<std::uint64_t*>(block.timestamps.get());
  free_.push_back(&signals_.emplace_back(Signal{std::move(event), timestamps ? timestamps + block.used : nullptr}));
  ++block.used;
  return {};
}

}  // namespace hfb::level_zero
