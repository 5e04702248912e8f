#include "runtime/core/graph/capture.h"

#include <algorithm>

#include "runtime/core/errors.h"
#include "runtime/core/thread_state.h"

namespace hfb::hip {
namespace {

Error not_capturing() { return refuse(hipErrorIllegalState, "the stream is not being captured"); }

Error was_invalidated() {
  return refuse(hipErrorStreamCaptureInvalidated, "an earlier call has invalidated the stream's capture");
}

void add_missing(std::vector<hipGraphNode_t>& list, std::span<const hipGraphNode_t> more) {
  NodeSet present(list.begin(), list.end());
  std::ranges::copy_if(more, std::back_inserter(list),
                       [&](hipGraphNode_t node) { return present.insert(node).second; });
}

}  // namespace

Captures::Capture* Captures::capture_of(const Stream& stream) {
  const auto found =
      std::ranges::find_if(captures_, [&](const Capture& one) { return one.branches.contains(&stream); });
  return found == captures_.end() ? nullptr : &*found;
}

Captures::Capture* Captures::capture_with(const std::shared_ptr<EventSlot>& event) {
  const auto found = std::ranges::find_if(captures_, [&](const Capture& one) { return one.events.contains(event); });
  return found == captures_.end() ? nullptr : &*found;
}

// Null if the stream's commands are to run.
Result<Captures::Capture*> Captures::active_capture_of(const Stream& stream) {
  Capture* capture = capture_of(stream);
  if (capture && capture->is_invalid) return was_invalidated();
  return capture;
}

Status Captures::invalidate(const std::function<bool(const Capture&)>& is_hit, hipError_t code, std::string_view why) {
  Status outcome;
  for (Capture& capture : captures_) {
    if (!is_hit(capture)) continue;
    capture.is_invalid = true;
    outcome = refuse(code, why);
  }
  return outcome;
}

// The null stream waits for the blocking streams, which it cannot do for one whose work will only run later. AMD's
// runtime refuses only blocking transfers and questions about capture for that, and programs count on the rest.
Status Captures::check_not_implicit(const Stream& stream, bool invalidates) {
  if (!stream.context().is_null_stream(stream)) return {};
  const auto has_blocking_stream = [&](const Capture& capture) {
    return std::ranges::any_of(capture.branches, [&](const auto& branch) {
      return branch.first->is_blocking() && &branch.first->context() == &stream.context();
    });
  };
  constexpr std::string_view kWhy = "the null stream cannot be used while a blocking stream is being captured";
  if (invalidates) return invalidate(has_blocking_stream, hipErrorStreamCaptureImplicit, kWhy);
  return std::ranges::any_of(captures_, has_blocking_stream) ? refuse(hipErrorStreamCaptureImplicit, kWhy) : Status();
}

Status Captures::begin(const std::shared_ptr<Stream>& stream, hipStreamCaptureMode mode, hipGraph_t graph,
                       std::span<const hipGraphNode_t> after) {
  if (stream->context().is_null_stream(*stream)) {
    return refuse(hipErrorStreamCaptureUnsupported, "the null stream cannot be captured");
  }
  HFB_CHECK(require(static_cast<unsigned>(mode) <= hipStreamCaptureModeRelaxed, "the mode is unknown"));
  const Graphs::Lock lock(graphs_);
  if (capture_of(*stream)) return refuse(hipErrorIllegalState, "the stream is being captured already");
  if (graph) {
    HFB_CHECK(graphs_.check_members(graph, after));
    HFB_CHECK(require(!(*graphs_.graph(graph))->is_borrowed, "the graph is a child, or is being captured into"));
  }
  Capture capture{++last_id_, mode, std::this_thread::get_id(), stream.get(), graph ? graph : graphs_.create(), !graph};
  Branch& branch = capture.branches[stream.get()] = {stream};
  add_missing(branch.last, after);
  (*graphs_.graph(captures_.emplace_back(std::move(capture)).graph))->is_borrowed = true;
  ++count_;
  stream->is_captured = true;
  return {};
}

// Whether all that the other streams did comes before the end of the first.
bool Captures::is_joined(const Capture& capture) {
  if (capture.branches.size() == 1) return true;
  std::vector<hipGraphNode_t> pending = capture.branches.at(capture.origin).last;
  add_missing(pending, capture.set_aside);
  // What leads to a node that the program has added by hand is the program's own business.
  std::ranges::set_difference((*graphs_.graph(capture.graph))->nodes, capture.appended, std::back_inserter(pending));
  NodeSet reached(pending.begin(), pending.end());
  while (!pending.empty()) {
    const Result<Node*> node = graphs_.node(pending.back());
    pending.pop_back();
    if (!node) continue;
    std::ranges::copy_if((*node)->dependencies, std::back_inserter(pending),
                         [&](hipGraphNode_t before) { return reached.insert(before).second; });
  }
  return std::ranges::all_of(capture.branches, [&](const auto& branch) {
    return std::ranges::all_of(branch.second.last, [&](hipGraphNode_t node) { return reached.contains(node); });
  });
}

void Captures::finish(const Capture& capture, bool keeps_graph) {
  (*graphs_.graph(capture.graph))->is_borrowed = false;
  if (!keeps_graph && capture.made_its_graph) graphs_.destroy(capture.graph);
  --count_;
  for (const auto& [key, branch] : capture.branches) branch.stream->is_captured = false;
}

Result<hipGraph_t> Captures::end(const Stream& stream, bool wants_graph) {
  std::list<Capture> ended;  // destroyed after the lock is released
  const Graphs::Lock lock(graphs_);
  const Capture* capture = capture_of(stream);
  if (!capture) return not_capturing();
  if (capture->origin != &stream) {
    return refuse(hipErrorStreamCaptureUnmatched, "a capture must end on the stream where it began");
  }
  if (capture->mode != hipStreamCaptureModeRelaxed && capture->thread != std::this_thread::get_id()) {
    return refuse(hipErrorStreamCaptureWrongThread, "only a relaxed capture can end on another thread");
  }
  Result<hipGraph_t> outcome = capture->graph;
  if (capture->is_invalid) {
    outcome = was_invalidated();
  } else if (!is_joined(*capture)) {
    outcome = refuse(hipErrorStreamCaptureUnjoined,
                     "another stream has joined the capture, and this one has not waited for all of its work");
  }
  ended.splice(ended.end(), captures_, std::ranges::find(captures_, capture->id, &Capture::id));
  finish(*capture, outcome && wants_graph);
  return outcome;
}

void Captures::abandon(const std::function<bool(const Stream&)>& goes) {
  if (!any()) return;
  std::list<Capture> ended;  // destroyed after the lock is released
  const Graphs::Lock lock(graphs_);
  for (auto next = captures_.begin(); next != captures_.end();) {
    const auto capture = next++;
    if (!goes(*capture->origin)) continue;
    ended.splice(ended.end(), captures_, capture);
    finish(*capture, false);
  }
}

Result<CaptureInfo> Captures::info(const Stream& stream) {
  if (!any()) return CaptureInfo();
  const Graphs::Lock lock(graphs_);
  HFB_CHECK(check_not_implicit(stream, false));
  const Capture* capture = capture_of(stream);
  if (!capture) return CaptureInfo();
  if (capture->is_invalid) return CaptureInfo{hipStreamCaptureStatusInvalidated};
  return CaptureInfo{hipStreamCaptureStatusActive, capture->id, capture->graph, capture->branches.at(&stream).last};
}

Status Captures::set_last_nodes(const Stream& stream, std::span<const hipGraphNode_t> nodes, bool keeps_present) {
  const Graphs::Lock lock(graphs_);
  HFB_TRY(Capture * capture, active_capture_of(stream));
  if (!capture) return not_capturing();
  HFB_CHECK(graphs_.check_members(capture->graph, nodes));
  const std::vector given(nodes.begin(), nodes.end());  // they may be the very list that changes
  Branch& branch = capture->branches.at(&stream);
  if (!keeps_present) {
    capture->set_aside.insert(capture->set_aside.end(), branch.last.begin(), branch.last.end());
    branch.last.clear();
    branch.freed.clear();  // the next node need no longer follow the frees
  }
  add_missing(branch.last, given);
  return {};
}

Status Captures::append(Capture& capture, Branch& branch, Work work) {
  if (const auto* made = std::get_if<AllocateMemory>(&work)) {
    capture.allocated.insert_or_assign(made->allocation.bytes.data(), made->allocation);
  } else if (const auto* freed = std::get_if<FreeMemory>(&work)) {
    if (auto own = capture.allocated.extract(freed->pointer))
      branch.freed.emplace(own.mapped().bytes.size(), own.mapped());
  }
  std::erase_if(branch.last, [this](hipGraphNode_t node) { return !graphs_.node(node); });
  HFB_TRY(hipGraphNode_t node, graphs_.add_node(capture.graph, branch.last, std::move(work)));
  capture.appended.insert(capture.appended.end(), node);
  branch.last = {node};
  return {};
}

Result<Submitted> Captures::add(const Stream& stream, Work work) {
  const Graphs::Lock lock(graphs_);
  HFB_TRY(Capture * capture, active_capture_of(stream));
  if (!capture) return Submitted::queued;
  HFB_CHECK(append(*capture, capture->branches.at(&stream), std::move(work)));
  return Submitted::recorded;
}

Result<Submitted> Captures::record(const Stream& stream, const RecordEvent& record, bool is_external) {
  const Graphs::Lock lock(graphs_);
  HFB_TRY(Capture * capture, active_capture_of(stream));
  if (Capture* earlier = capture_with(record.event)) earlier->events.erase(record.event);
  if (!capture) return Submitted::queued;
  Branch& branch = capture->branches.at(&stream);
  if (is_external) HFB_CHECK(append(*capture, branch, record));
  capture->events[record.event] = branch.last;
  return Submitted::recorded;
}

Result<Submitted> Captures::wait(const std::shared_ptr<Stream>& stream, const WaitForEvent& wait, bool is_external) {
  if (is_external) return add(*stream, wait);
  const Graphs::Lock lock(graphs_);
  HFB_TRY(const Capture* own, active_capture_of(*stream));
  Capture* events = capture_with(wait.event);
  // As on AMD's runtime, the stream itself then waits, and so does a launch of the graph into it.
  if (!events) return Submitted::queued;
  const auto is_either = [&](const Capture& capture) { return &capture == own || &capture == events; };
  if (own && own != events) {
    return invalidate(is_either, hipErrorStreamCaptureMerge, "the event belongs to another capture").error();
  }
  if (stream->context().is_null_stream(*stream)) {
    return invalidate(is_either, hipErrorStreamCaptureImplicit, "the null stream cannot join a capture").error();
  }
  if (events->is_invalid) return was_invalidated();
  add_missing(events->branches.try_emplace(stream.get(), Branch{stream}).first->second.last,
              events->events.at(wait.event));
  stream->is_captured = true;
  return Submitted::recorded;
}

std::optional<Allocation> Captures::take_freed(const Stream& stream, const Device& device, std::size_t size) {
  const Graphs::Lock lock(graphs_);
  Capture* capture = capture_of(stream);
  if (!capture) return std::nullopt;
  auto& freed = capture->branches.at(&stream).freed;
  const auto block = freed.lower_bound(size);
  if (block == freed.end() || block->second.device != &device || !is_good_fit(block->first, size)) return std::nullopt;
  return std::move(freed.extract(block).mapped());
}

Status Captures::check_stream(const Stream& stream, bool is_blocking_transfer) {
  const Graphs::Lock lock(graphs_);
  if (is_blocking_transfer) HFB_CHECK(check_not_implicit(stream, true));
  return invalidate([&](const Capture& capture) { return capture.branches.contains(&stream); },
                    hipErrorStreamCaptureUnsupported, "this call cannot be captured, and its stream is being captured");
}

Status Captures::check_may_wait_for(const Context& context) {
  if (!any()) return {};
  const Graphs::Lock lock(graphs_);
  const auto is_there = [&](const Capture& capture) {
    return std::ranges::any_of(capture.branches,
                               [&](const auto& branch) { return &branch.first->context() == &context; });
  };
  return invalidate(is_there, hipErrorStreamCaptureUnsupported, "a stream of this device is being captured");
}

Status Captures::check_may_ask(const std::shared_ptr<EventSlot>& event) {
  if (!any()) return {};
  const Graphs::Lock lock(graphs_);
  return invalidate([&](const Capture& capture) { return capture.events.contains(event); }, hipErrorCapturedEvent,
                    "the event was recorded in a capture, so it marks no work that can complete");
}

Status Captures::check_unsafe_call() {
  if (!any()) return {};
  const hipStreamCaptureMode own_mode = thread_state().capture_mode;
  if (own_mode == hipStreamCaptureModeRelaxed) return {};
  const auto forbids = [&](const Capture& capture) {
    if (capture.thread == std::this_thread::get_id()) return capture.mode != hipStreamCaptureModeRelaxed;
    return capture.mode == hipStreamCaptureModeGlobal && own_mode == hipStreamCaptureModeGlobal;
  };
  const Graphs::Lock lock(graphs_);
  return invalidate(forbids, hipErrorStreamCaptureUnsupported,
                    "a stream is being captured, and its graph would not repeat this call. hipStreamCaptureModeRelaxed "
                    "allows it all the same.");
}

}  // namespace hfb::hip
