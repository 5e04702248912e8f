// An event that several processes record and wait for, on any backend.
//
// They share a board, where each recording takes the next turn. A host function in the recording stream marks the turn
// as over, and others watch for the mark. The board also tells them whether the process that is to set it still lives.
#pragma once

#include "runtime/base/os/shared_segment.h"
#include "runtime/core/stream.h"

namespace hfb::hip {

// Safe from any thread.
class SharedEvent : public std::enable_shared_from_this<SharedEvent> {
 public:
  // The first is 1.
  enum class Turn : std::uint64_t {};

  // What another process needs to open it.
  struct Name {
    SharedSegment::Number segment;
    std::uint32_t process;
    std::uint64_t token;  // since the numbers of segments are used again
    std::size_t board;
  };

  static Result<std::shared_ptr<SharedEvent>> create();
  static Result<std::shared_ptr<SharedEvent>> open(const Name& name);

  SharedEvent(std::shared_ptr<SharedSegment> segment, std::size_t board)
      : segment_(std::move(segment)), board_(board) {}

  Name name() const;
  Turn latest() const;

  // It waits if hundreds of turns are still pending.
  Result<Turn> record(Stream& stream);

  // It has no timestamp, and no queue can wait for it.
  std::shared_ptr<Event> event_for(Turn turn);

 private:
  struct Board;
  class Watch;

  Board& board() const;
  Result<bool> is_over(std::uint64_t turn) const;
  Status wait_for(std::uint64_t turn) const;

  std::shared_ptr<SharedSegment> segment_;
  std::size_t board_;
};

}  // namespace hfb::hip
