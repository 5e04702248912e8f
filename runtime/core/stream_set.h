// Some of a device's streams, such as the busy ones, so that no call has to look at them all.
#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <vector>

namespace hfb::hip {

class Stream;

// Joining and leaving move a list's node, so a launch allocates nothing. The context's lock guards it, except for
// `is_member` and `may_have_members`.
class StreamSet {
 public:
  using Streams = std::list<std::shared_ptr<Stream>>;

  // Kept in each stream.
  struct Seat {
    Streams::iterator node;
    std::atomic<bool> is_member = true;  // until it is enrolled, so that one which never is asks for nothing
  };

  // Makes a stream able to join, with a node from `spare`.
  void enrol(Seat& seat, Streams& spare) {
    seat.node = spare.begin();
    seat.is_member = false;
    others_.splice(others_.end(), spare, seat.node);
  }

  // Hands its node back, since a stream must not be destroyed under the lock.
  void strike_off(Seat& seat, Streams& removed) {
    removed.splice(removed.end(), seat.is_member ? members_ : others_, seat.node);
    seat.is_member = true;
  }

  // Whoever sees the seat taken must see `may_have_members` too.
  void join(Seat& seat) {
    if (seat.is_member) return;
    members_.splice(members_.end(), others_, seat.node);
    may_have_members_ = true;
    seat.is_member = true;
  }

  bool may_have_members() const { return may_have_members_; }

  // Up to `most` members for which `belongs` still holds. The others that it comes across leave. A stream makes
  // `belongs` true before it looks at its seat, and this does the two the other way round, so none is missed.
  std::vector<std::shared_ptr<Stream>> members(Seat Stream::* seat_of, auto belongs, std::size_t most = SIZE_MAX) {
    std::vector<std::shared_ptr<Stream>> found;
    for (auto next = members_.begin(); next != members_.end() && found.size() < most;) {
      const auto node = next++;
      Seat& seat = node->get()->*seat_of;
      seat.is_member = false;
      if (belongs(**node)) {
        seat.is_member = true;
        found.push_back(*node);
      } else {
        others_.splice(others_.end(), members_, node);
      }
    }
    may_have_members_ = !members_.empty();
    return found;
  }

 private:
  Streams members_;
  Streams others_;
  std::atomic<bool> may_have_members_ = false;
};

}  // namespace hfb::hip
