#include "runtime/core/sharing/shared_event.h"

#include <mutex>
#include <random>

#include "runtime/base/spin_mutex.h"

namespace hfb::hip {
namespace {

constexpr std::size_t kBoardsInASegment = 32;

// A segment that only this process maps, so that others can tell when it has ended. Its process ID would not do, since
// containers can share memory and number their processes apart.
Result<SharedSegment::Number> sign_of_life() {
  static std::mutex mutex;
  static const SharedSegment* segment = nullptr;
  const std::lock_guard lock(mutex);
  if (!segment) {
    HFB_TRY(auto made, SharedSegment::create());
    segment = made.release();
  }
  return segment->number;
}

}  // namespace

struct SharedEvent::Board {
  // Turns in different streams can end in any order, so each has a place. It holds the last that was there.
  struct Place {
    std::atomic<std::uint64_t> begun, ended;
    std::atomic<SharedSegment::Number> recorder;  // written before `begun`
  };

  std::uint64_t token;
  std::atomic<std::uint64_t> latest;
  std::atomic<bool> has_failed;  // the work before some turn
  std::array<Place, 340> places;

  Place& place_of(std::uint64_t turn) { return places.at(turn % places.size()); }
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
  static_assert(kBoardsInASegment * sizeof(Board) <= SharedSegment::kSize);
  return reinterpret_cast<Board*>(segment_->start)[board_];
}

// No board is used twice, since another process may still have it open.
Result<std::shared_ptr<SharedEvent>> SharedEvent::create() {
  struct Supply {
    std::mutex mutex;
    std::weak_ptr<SharedSegment> segment;
    std::size_t taken = 0;
  };
  static Supply& supply = *new Supply;
  const std::lock_guard lock(supply.mutex);
  std::shared_ptr<SharedSegment> segment = supply.segment.lock();
  if (!segment || supply.taken == kBoardsInASegment) {
    HFB_TRY(segment, SharedSegment::create());
    supply.segment = segment;
    supply.taken = 0;
  }
  auto event = std::make_shared<SharedEvent>(std::move(segment), supply.taken++);
  std::random_device source;
  event->board().token = std::uniform_int_distribution<std::uint64_t>(1)(source);
  return event;
}

Result<std::shared_ptr<SharedEvent>> SharedEvent::open(const Name& name) {
  auto segment = SharedSegment::open(name.segment);
  if (!segment && segment.error().code == Errc::unsupported) return segment.error();
  if (segment && name.board < kBoardsInASegment && name.token != 0) {
    auto event = std::make_shared<SharedEvent>(*std::move(segment), name.board);
    if (event->board().token == name.token) return event;
  }
  return fail(Errc::invalid_argument,
              "the handle names no event: it has been destroyed, its process has ended, or that ",
              "process runs on another HIP runtime, as another user or in another IPC namespace");
}

SharedEvent::Name SharedEvent::name() const { return {segment_->number, process_id(), board().token, board_}; }

SharedEvent::Turn SharedEvent::latest() const { return Turn{board().latest.load()}; }

Result<bool> SharedEvent::is_over(std::uint64_t turn) const {
  const Board::Place& place = board().place_of(turn);
  // In this order, since a process may mark a turn and then end.
  const bool may_end = place.begun != turn || SharedSegment::is_alive(place.recorder);
  const bool has_ended = place.ended >= turn;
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
  // The turn ends when the stream gets there, or else when the host function is dropped unused.
  struct Ending {
    std::shared_ptr<SharedEvent> event;
    std::uint64_t turn = 0;

    void end() {
      if (turn) event->board().place_of(turn).ended = turn;
      turn = 0;
    }
    ~Ending() { end(); }
  };
  HFB_TRY(const SharedSegment::Number recorder, sign_of_life());
  const auto ending = std::make_shared<Ending>();
  ending->event = shared_from_this();
  std::uint64_t previous = board().latest;
  do {
    if (previous >= board().places.size()) HFB_CHECK(wait_for(previous + 1 - board().places.size()));
  } while (!board().latest.compare_exchange_strong(previous, previous + 1));
  Board::Place& place = board().place_of(previous + 1);
  place.recorder = recorder;
  place.begun = ending->turn = previous + 1;
  const auto mark = [ending](const Status& reached) {
    if (!reached) ending->event->board().has_failed = true;
    ending->end();
  };
  HFB_CHECK(stream.call_on_host(mark, Stream::Failures::fatal));
  return Turn{previous + 1};
}

std::shared_ptr<Event> SharedEvent::event_for(Turn turn) { return std::make_shared<Watch>(shared_from_this(), turn); }

}  // namespace hfb::hip
