#include "runtime/core/sharing/shared_event.h"

#include <random>

#include "runtime/base/spin_mutex.h"

namespace hfb::hip {

struct SharedEvent::Board {
  std::uint64_t token;
  std::atomic<std::uint64_t> latest;
  std::atomic<bool> has_failed;  // the work before some turn

  // Turns in different streams can end in any order, so each has a place. It holds the last that ended there.
  std::array<std::atomic<std::uint64_t>, 500> ended;

  std::atomic<std::uint64_t>& place_of(std::uint64_t turn) { return ended.at(turn % ended.size()); }
};

class SharedEvent::Watch final : public Event {
 public:
  Watch(std::shared_ptr<SharedEvent> event, Turn turn)
      : event_(std::move(event)), turn_(static_cast<std::uint64_t>(turn)) {}

  Result<bool> is_complete() override { return event_->is_over(turn_); }
  Status wait() override { return event_->wait_for(turn_); }
  Result<std::chrono::nanoseconds> timestamp() override { return fail(Errc::invalid_handle, "the event has no time"); }

 private:
  std::shared_ptr<SharedEvent> event_;
  std::uint64_t turn_;
};

SharedEvent::Board& SharedEvent::board() const {
  static_assert(sizeof(Board) <= SharedPage::kSize);
  return *reinterpret_cast<Board*>(page_->start);
}

Result<std::shared_ptr<SharedEvent>> SharedEvent::create() {
  HFB_TRY(auto page, SharedPage::create());
  auto event = std::make_shared<SharedEvent>(std::move(page));
  std::random_device source;
  event->board().token = std::uniform_int_distribution<std::uint64_t>(1)(source);
  return event;
}

Result<std::shared_ptr<SharedEvent>> SharedEvent::open(const Name& name) {
  auto page = SharedPage::open(name.page);
  if (!page && page.error().code == Errc::unsupported) return page.error();
  auto event = page ? std::make_shared<SharedEvent>(*std::move(page)) : nullptr;
  if (event && name.token != 0 && event->board().token == name.token) return event;
  return fail(Errc::invalid_argument,
              "the handle names no event: it has been destroyed, its process has ended, or that ",
              "process runs on another HIP runtime, as another user or in another IPC namespace");
}

SharedEvent::Name SharedEvent::name() const { return {page_->number, process_id(), board().token}; }

SharedEvent::Turn SharedEvent::latest() const { return Turn{board().latest.load()}; }

Result<bool> SharedEvent::is_over(std::uint64_t turn) const {
  // In this order, since a process marks a turn before it lets go.
  const bool may_end = own_pending_ > 0 || page_->is_shared();
  const bool has_ended = board().place_of(turn) >= turn;
  if (board().has_failed) return fail(Errc::kernel_aborted, "the device of a process that recorded the event was lost");
  if (has_ended || may_end) return has_ended;
  return fail(Errc::kernel_aborted, "the process that recorded the event ended before its work did");
}

Status SharedEvent::wait_for(std::uint64_t turn) const {
  for (unsigned tries = 0;; tries += tries < UINT16_MAX) {
    HFB_TRY(const bool has_ended, is_over(turn));
    if (has_ended) return {};
    back_off(tries);
  }
}

Result<SharedEvent::Turn> SharedEvent::record(Stream& stream) {
  std::uint64_t previous = board().latest;
  // The turn ends when the stream gets there, or else when the host function is dropped unused.
  struct Ending {
    std::shared_ptr<SharedEvent> event;
    std::uint64_t turn = 0;

    void end() {
      if (!event) return;
      if (turn) event->board().place_of(turn) = turn;
      --std::exchange(event, nullptr)->own_pending_;
    }
    ~Ending() { end(); }
  };
  const auto ending = std::make_shared<Ending>();
  do {
    if (previous >= board().ended.size()) HFB_CHECK(wait_for(previous + 1 - board().ended.size()));
    if (!ending->event) (ending->event = shared_from_this())->own_pending_++;
  } while (!board().latest.compare_exchange_strong(previous, previous + 1));
  ending->turn = previous + 1;
  const auto mark = [ending](const Status& reached) {
    if (!reached) ending->event->board().has_failed = true;
    ending->end();
  };
  HFB_CHECK(stream.call_on_host(mark, Stream::Failures::fatal));
  return Turn{previous + 1};
}

std::shared_ptr<Event> SharedEvent::event_for(Turn turn) { return std::make_shared<Watch>(shared_from_this(), turn); }

}  // namespace hfb::hip
