// Stream capture: while it lasts, a stream's commands become nodes of a graph instead of running.
//
// Each stream of a capture remembers its last nodes, on which its next one depends. Recording an event keeps a copy of
// that list. Waiting for the event adds the copy to the waiting stream's list, and brings that stream into the capture.
#pragma once

#include <list>
#include <thread>

#include "runtime/core/graph/graph.h"

namespace hfb::hip {

enum class Submitted { queued, recorded };

struct CaptureInfo {
  hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
  std::uint64_t id = 0;
  hipGraph_t graph = nullptr;
  std::span<const hipGraphNode_t> last_nodes;  // valid until the stream's next command
};

// Safe from any thread. A call that a capture forbids invalidates it: its later commands fail, and so does its end.
class Captures {
 public:
  explicit Captures(Graphs& graphs) : graphs_(graphs) {}

  // Whether there is one anywhere.
  bool any() const { return count_.load(std::memory_order_relaxed) > 0; }

  // Into a new graph if `graph` is null.
  Status begin(const std::shared_ptr<Stream>& stream, hipStreamCaptureMode mode, hipGraph_t graph = nullptr,
               std::span<const hipGraphNode_t> after = {});
  Result<hipGraph_t> end(const Stream& stream, bool wants_graph);
  Result<CaptureInfo> info(const Stream& stream);
  Status set_last_nodes(const Stream& stream, std::span<const hipGraphNode_t> nodes, bool keeps_present);

  // Drops the captures that began on a stream which is about to go.
  void abandon(const std::function<bool(const Stream&)>& goes);

  // Each of these says that the command is to be queued if no capture concerns it. An external event is one that
  // becomes a node, to be recorded or waited for at each launch.
  Result<Submitted> add(const Stream& stream, Work work);
  Result<Submitted> record(const Stream& stream, const RecordEvent& record, bool is_external);
  Result<Submitted> wait(const std::shared_ptr<Stream>& stream, const WaitForEvent& wait, bool is_external);

  // Memory that the stream has freed in this capture, and that can serve its next allocation node.
  std::optional<Allocation> take_freed(const Stream& stream, const Device& device, std::size_t size);

  // For a call that needs the stream to do something now.
  Status check_may_run(const Stream& stream) { return any() ? check_stream(stream, false) : Status(); }
  Status check_blocking_transfer(const Stream& stream) { return any() ? check_stream(stream, true) : Status(); }

  // For a call that waits for a whole device, or asks about an event.
  Status check_may_wait_for(const Context& context);
  Status check_may_ask(const std::shared_ptr<EventSlot>& event);

  // For a call that takes effect at once and would not be repeated by the graph, such as hipMalloc. The modes of the
  // captures and of this thread decide.
  Status check_unsafe_call();

 private:
  struct Branch {
    std::shared_ptr<Stream> stream;
    std::vector<hipGraphNode_t> last;
    std::multimap<std::size_t, Allocation> freed;  // by size
  };

  struct Capture {
    std::uint64_t id;
    hipStreamCaptureMode mode;
    std::thread::id thread;
    const Stream* origin;
    hipGraph_t graph;
    bool made_its_graph;
    bool is_invalid = false;
    std::map<const Stream*, Branch> branches;
    std::map<std::shared_ptr<EventSlot>, std::vector<hipGraphNode_t>> events;
    std::map<const std::byte*, Allocation> allocated;
    NodeSet appended;
    std::vector<hipGraphNode_t> set_aside;  // last nodes that the program has replaced, and so needs no join for
  };

  // These need the graphs' lock held.
  Capture* capture_of(const Stream& stream);
  Capture* capture_with(const std::shared_ptr<EventSlot>& event);
  Result<Capture*> active_capture_of(const Stream& stream);
  Status check_not_implicit(const Stream& stream, bool invalidates);
  Status append(Capture& capture, Branch& branch, Work work);
  bool is_joined(const Capture& capture);
  void finish(const Capture& capture, bool keeps_graph);
  Status invalidate(const std::function<bool(const Capture&)>& is_hit, hipError_t code, std::string_view why);

  Status check_stream(const Stream& stream, bool is_blocking_transfer);

  Graphs& graphs_;
  std::list<Capture> captures_;
  std::atomic<std::size_t> count_ = 0;
  std::uint64_t last_id_ = 0;
};

}  // namespace hfb::hip
