#include "runtime/core/graph/graph_exec.h"

#include <algorithm>

#include "runtime/core/copies.h"

namespace hfb::hip {
namespace {

using Steps = std::span<Plan::Step>;

Status add_steps(Graphs& graphs, hipGraph_t handle, Plan& plan) {
  HFB_TRY(const Graph* graph, graphs.graph(handle));
  HFB_TRY(const std::vector<hipGraphNode_t> order, graphs.sorted(*graph));
  for (const auto& [object, entry] : graph->user_objects.entries) plan.user_objects.push_back(entry.object);
  std::unordered_map<hipGraphNode_t, std::size_t> positions;
  for (hipGraphNode_t each : order) {
    const Node& node = **graphs.node(each);
    const std::size_t position = positions[each] = plan.steps.size();
    Plan::Step& step = plan.steps.emplace_back(Plan::Step{each, node.work});
    for (hipGraphNode_t before : node.dependencies) step.after.push_back(position - positions.at(before));
    std::ranges::sort(step.after);
    if (const auto* child = std::get_if<ChildGraph>(&node.work)) {
      HFB_CHECK(add_steps(graphs, child->graph, plan));
      plan.steps[position].inner_steps = plan.steps.size() - position - 1;
    }
  }
  return {};
}

// The steps keep their nodes, and whether they are enabled. The old work ends up in `newer`.
std::optional<Mismatch> take_work(Steps steps, Steps newer) {
  if (steps.size() != newer.size()) return Mismatch{hipGraphExecUpdateErrorTopologyChanged, nullptr};
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const Plan::Step &step = steps[index], &other = newer[index];
    if (step.work.index() != other.work.index()) return Mismatch{hipGraphExecUpdateErrorNodeTypeChanged, other.node};
    if (step.after != other.after || step.inner_steps != other.inner_steps) {
      return Mismatch{hipGraphExecUpdateErrorTopologyChanged, other.node};
    }
  }
  for (std::size_t index = 0; index < steps.size(); ++index) std::swap(steps[index].work, newer[index].work);
  return std::nullopt;
}

}  // namespace

Result<Plan> Plan::of(Graphs& graphs, hipGraph_t graph) {
  Plan plan;
  HFB_CHECK(add_steps(graphs, graph, plan));
  return plan;
}

// One launch. It checks every step, and then runs every step.
class GraphExec::Replay {
 public:
  Replay(GraphExec& exec, Session& session, Stream& stream) : exec_(exec), session_(session), main_(stream) {}

  Status check(const RecordedDispatch& dispatch) {
    HFB_TRY(kernels_.emplace_back(), dispatch.kernel());
    return {};
  }

  Status check(const Copy& copy) {
    HFB_CHECK(check_not_freed(session_, copy.to, copy.shape));
    return check_not_freed(session_, copy.from, copy.shape);
  }

  Status check(const Fill& fill) { return check_not_freed(session_, fill.to, fill.shape); }

  Status check(const AllocateMemory& work) {
    const std::byte* pointer = work.allocation.bytes.data();
    const bool is_left_over = !will_be_allocated_.contains(pointer) && is_allocated(pointer);
    if (is_left_over && !(exec_.flags & hipGraphInstantiateFlagAutoFreeOnLaunch)) {
      return fail(Errc::invalid_argument, "the memory at ", hex(pointer), " that the last launch allocated has not ",
                  "been freed. Free it, or instantiate with hipGraphInstantiateFlagAutoFreeOnLaunch.");
    }
    will_be_allocated_[pointer] = true;
    return {};
  }

  Status check(const FreeMemory& work) {
    bool& is_there = will_be_allocated_.try_emplace(work.pointer, is_allocated(work.pointer)).first->second;
    if (std::exchange(is_there, false)) return {};
    return fail(Errc::invalid_argument, "the graph frees the memory at ", hex(work.pointer),
                ", which is not allocated");
  }

  static Status check(const auto&) { return {}; }

  Status replay(const RecordedDispatch& dispatch) {
    Kernel& kernel = *kernels_[next_kernel_++].value;
    dispatch.locate_arguments(kernel, arguments_);
    Dispatch command{dispatch.function, dispatch.device, {&kernel}, dispatch.launch};
    command.launch.arguments = arguments_;
    HFB_CHECK(move_to(*dispatch.device));
    return run(*current_, command);
  }

  // A queue reads pageable memory at once, but here earlier work may still be about to write it.
  Status replay(const Copy& copy) {
    HFB_CHECK(move_back());
    if (!copy.from.was_allocated && !copy.shape.is_empty() && !main_.context().device().knows(copy.from.start)) {
      HFB_CHECK(main_.wait());
    }
    return run(main_, copy);
  }

  Status replay(const AllocateMemory& work) {
    session_.allocations.add(work.allocation);
    return {};
  }

  Status replay(const FreeMemory& work) {
    HFB_CHECK(move_back());
    const std::optional<Allocation> allocation = session_.allocations.find_start(work.pointer);
    return allocation ? session_.release_in_order(*allocation, main_) : Status();
  }

  static Status replay(const ChildGraph&) { return {}; }
  static Status replay(const NoWork&) { return {}; }

  Status replay(const auto& command) {
    HFB_CHECK(move_back());
    return run(main_, command);
  }

  Status move_back() { return move_to(main_.context().device()); }

 private:
  bool is_allocated(const std::byte* pointer) const { return session_.allocations.find_start(pointer).has_value(); }

  // Goes on in a stream of that device, after all the steps so far.
  Status move_to(Device& device) {
    if (&device == &current_->context().device()) return {};
    Stream* next = &main_;
    if (&device != &main_.context().device()) {
      std::shared_ptr<Stream>& side = exec_.side_streams_[&device];
      if (!side) {
        HFB_TRY(side, session_.context_of(device).create_stream(hipStreamNonBlocking));
      }
      next = side.get();
    }
    HFB_TRY(const std::shared_ptr<Event> so_far, current_->tail());
    current_ = next;
    return next->wait_for(so_far);
  }

  GraphExec& exec_;
  Session& session_;
  Stream& main_;
  Stream* current_ = &main_;
  std::vector<Loaded<Kernel*>> kernels_;  // in the order of their steps
  std::size_t next_kernel_ = 0;
  std::vector<const void*> arguments_;
  std::map<const std::byte*, bool> will_be_allocated_;
};

GraphExec::GraphExec(Plan plan, std::uint64_t flags) : flags(flags), plan_(std::move(plan)) {
  for (std::size_t index = 0; index < plan_.steps.size(); ++index) positions_[plan_.steps[index].node] = index;
}

Status GraphExec::launch(Session& session, const std::shared_ptr<Stream>& stream) {
  Replay replay(*this, session, *stream);  // it may be the last to hold a module, which must not go under the lock
  const std::lock_guard lock(mutex_);
  const auto for_each_step = [this](auto visit) -> Status {
    for (const Plan::Step& step : plan_.steps) {
      if (step.is_enabled) HFB_CHECK(std::visit(visit, step.work));
    }
    return {};
  };
  HFB_CHECK(for_each_step([&](const auto& work) { return replay.check(work); }));

  HFB_CHECK(stream->order());
  if (last_end_ && last_queue_ != stream->id()) {
    HFB_CHECK(stream->wait_for(last_end_));
  }
  // Even if a step fails, those before it are queued, and the stream must cover them.
  Status replayed = for_each_step([&](const auto& work) { return replay.replay(work); });
  HFB_CHECK(replay.move_back());
  HFB_TRY(last_end_, stream->tail());
  last_queue_ = stream->id();
  last_context_ = &stream->context();
  return replayed;
}

std::optional<Mismatch> GraphExec::update(Plan plan) {
  const std::lock_guard lock(mutex_);
  const std::optional<Mismatch> mismatch = take_work(plan_.steps, plan.steps);
  if (mismatch) return mismatch;
  plan_.user_objects.swap(plan.user_objects);
  outlast_launches(plan.user_objects);
  return std::nullopt;
}

void GraphExec::retire() {
  const std::lock_guard lock(mutex_);
  outlast_launches(plan_.user_objects);
}

// A program may wait for an object's destructor, so that cannot be left to its next HIP call.
void GraphExec::outlast_launches(const std::vector<UserObject>& objects) {
  if (objects.empty() || !last_end_) return;
  const auto hold_on_a_stream = [&]() -> Status {
    HFB_TRY(const bool is_done, last_end_->is_complete());
    if (is_done) return {};
    HFB_TRY(const auto waiter, last_context_->create_stream(hipStreamNonBlocking));
    HFB_CHECK(waiter->wait_for(last_end_));
    return waiter->call_on_host([objects](const Status&) {});
  };
  if (hold_on_a_stream()) return;
  for (const UserObject& object : objects) last_context_->pending_frees.add(last_queue_, last_end_, object);
}

Status GraphExec::update_child(hipGraphNode_t node, Plan plan) {
  const std::lock_guard lock(mutex_);
  HFB_TRY(Plan::Step * step, step_of(node));
  HFB_CHECK(require(std::holds_alternative<ChildGraph>(step->work), "the node is of another kind"));
  HFB_CHECK(require(!take_work({step + 1, step->inner_steps}, plan.steps), "the child graph has another shape"));
  for (const UserObject& object : plan.user_objects) {
    const auto is_same = [&](const UserObject& other) {
      return !object.owner_before(other) && !other.owner_before(object);
    };
    if (std::ranges::none_of(plan_.user_objects, is_same)) plan_.user_objects.push_back(object);
  }
  return {};
}

Result<Plan::Step*> GraphExec::step_of(hipGraphNode_t node) {
  const auto found = positions_.find(node);
  if (found != positions_.end()) return &plan_.steps[found->second];
  return fail(Errc::invalid_argument, hex(node), " is not a node of the graph that was instantiated");
}

Result<Plan::Step*> GraphExec::switchable_step_of(hipGraphNode_t node) {
  HFB_TRY(Plan::Step * step, step_of(node));
  HFB_CHECK(require(type_of(step->work) <= hipGraphNodeTypeMemset, "only a kernel, a copy or a fill can be disabled"));
  return step;
}

Status GraphExec::set_work(hipGraphNode_t node, Work work) {
  const std::lock_guard lock(mutex_);
  HFB_TRY(Plan::Step * step, step_of(node));
  HFB_CHECK(require(step->work.index() == work.index(), "the node is of another kind"));
  std::swap(step->work, work);
  return {};
}

Result<bool> GraphExec::is_enabled(hipGraphNode_t node) {
  const std::lock_guard lock(mutex_);
  HFB_TRY(const Plan::Step* step, switchable_step_of(node));
  return step->is_enabled;
}

Status GraphExec::set_enabled(hipGraphNode_t node, bool is_enabled) {
  const std::lock_guard lock(mutex_);
  HFB_TRY(Plan::Step * step, switchable_step_of(node));
  step->is_enabled = is_enabled;
  return {};
}

}  // namespace hfb::hip
