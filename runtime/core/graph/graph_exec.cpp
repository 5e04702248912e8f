#include "runtime/core/graph/graph_exec.h"

#include <algorithm>

#include "runtime/core/copies.h"
#include "runtime/core/occupancy.h"

namespace hfb::hip {
namespace {

using Steps = std::span<Plan::Step>;

Status add_steps(Graphs& graphs, hipGraph_t handle, Plan& plan) {
  HFB_TRY(const Graph* graph, graphs.graph(handle));
  HFB_TRY(const std::vector<hipGraphNode_t> order, graphs.sorted(*graph));
  for (const auto& [object, entry] : graph->user_objects.entries) plan.user_objects.push_back(entry.object);
  std::unordered_map<hipGraphNode_t, std::size_t> positions;
  positions.reserve(order.size());
  if (plan.steps.empty()) plan.steps.reserve(order.size());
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

// An ordinary kernel needs nothing but its module, so the first of each module stands for the others.
std::vector<std::size_t> steps_to_check(const Plan& plan) {
  std::vector<std::size_t> indices;
  std::set<std::weak_ptr<const LoadedImage>, std::owner_less<>> modules;
  for (std::size_t index = 0; index < plan.steps.size(); ++index) {
    if (!plan.steps[index].is_enabled) continue;
    const auto* dispatch = std::get_if<RecordedDispatch>(&plan.steps[index].work);
    if (!dispatch || modules.insert(dispatch->image()).second || dispatch->launch.is_cooperative)
      indices.push_back(index);
  }
  return indices;
}

}  // namespace

Result<Plan> Plan::of(Graphs& graphs, hipGraph_t graph) {
  Plan plan;
  HFB_CHECK(add_steps(graphs, graph, plan));
  return plan;
}

// Takes the steps in order, and gathers those that it can into runs.
class GraphExec::Batcher {
 public:
  Batcher(Device& home, std::vector<Loaded<Kernel*>>& kernels) : home_(home), kernels_(kernels) {}

  Status add(const Plan::Step& step) {
    const auto take = [this](const auto& work) { return this->take(work); };
    HFB_TRY(is_open_, step.is_enabled ? std::visit(take, step.work) : is_open_);
    ++position_;
    if (is_open_) runs.back().end = position_;
    return {};
  }

  std::vector<Run> runs;

 private:
  // Each of these says whether the last run goes on over the step.

  Result<bool> take(const RecordedDispatch& dispatch) {
    HFB_TRY(Loaded<Kernel*> loaded, dispatch.kernel());
    Kernel& kernel = *loaded.value;
    if (kernels_.empty() || kernels_.back().image != loaded.image) kernels_.push_back(std::move(loaded));
    dispatch.locate_arguments(kernel, arguments_);
    Launch launch = dispatch.launch;
    launch.arguments = arguments_;
    return add_on(*dispatch.device, [&](Batch& batch) { return batch.launch(kernel, launch); });
  }

  // What the program has not allocated through HIP may be something else by the next launch.
  Result<bool> take(const Copy& copy) {
    return copy.to.was_allocated && copy.from.was_allocated ? take_transfer(copy) : false;
  }
  Result<bool> take(const Fill& fill) { return take_transfer(fill); }
  Result<bool> take(const ChildGraph&) const { return is_open_; }
  Result<bool> take(const NoWork&) const { return is_open_; }
  static Result<bool> take(const auto&) { return false; }

  Result<bool> take_transfer(const auto& transfer) {
    if (transfer.does_nothing()) return is_open_;
    return add_on(is_open_ ? *runs.back().device : home_, [&](Batch& batch) { return transfer.give_to(batch); });
  }

  Result<bool> add_on(Device& device, const auto& add_to) {
    if (is_open_ && runs.back().device == &device) return add_to(*runs.back().batch);
    Run run{position_, position_, &device, device.create_batch()};
    HFB_TRY(const bool is_added, run.batch ? add_to(*run.batch) : false);
    if (is_added) runs.push_back(std::move(run));
    return is_added;
  }

  Device& home_;
  std::vector<Loaded<Kernel*>>& kernels_;
  std::vector<const void*> arguments_;
  std::size_t position_ = 0;
  bool is_open_ = false;
};

// One launch. It checks every step, and then runs every step.
class GraphExec::Replay {
 public:
  Replay(GraphExec& exec, Session& session, Stream& stream) : exec_(exec), session_(session), main_(stream) {}

  Status check(const RecordedDispatch& dispatch) {
    HFB_TRY(Loaded<Kernel*> kernel, dispatch.kernel());
    const KernelInfo& info = kernel.value->info();
    if (kernels.empty() || kernels.back().image != kernel.image) kernels.push_back(std::move(kernel));
    // The node's parameters and its attribute are set apart.
    return dispatch.launch.is_cooperative ? check_cooperative(dispatch.launch, info, dispatch.device->info())
                                          : Status();
  }

  Status check(const UseWords& words) {
    for (const UseWords::Step& step : words.steps) HFB_CHECK(check_not_freed(session_, step.word, {step.size}));
    return {};
  }

  Status check(const Copy& copy) {
    HFB_CHECK(check_memory(copy.to, copy.shape));
    return check_memory(copy.from, copy.shape);
  }

  Status check(const Fill& fill) { return check_memory(fill.to, fill.shape); }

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
    HFB_TRY(const Loaded<Kernel*> kernel, dispatch.kernel());
    dispatch.locate_arguments(*kernel.value, arguments_);
    Dispatch command{dispatch.function, dispatch.device, {kernel.value}, dispatch.launch};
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

  Status replay_run(const Run& run) {
    HFB_CHECK(move_to(*run.device));
    return current_->submit([&](Queue& queue) -> Status {
      HFB_TRY(end_, queue.run(*run.batch));
      return {};
    });
  }

  // An event in the stream, after all the steps.
  Result<std::shared_ptr<Event>> finish() {
    if (end_ && current_ == &main_) return end_;
    HFB_CHECK(move_back());
    return main_.tail();
  }

  std::vector<Loaded<Kernel*>> kernels;  // at least one from each module that it needs
  std::uint32_t newest_allocation = 0;   // that a copy or fill names

 private:
  Status check_memory(const Region& region, Shape shape) {
    HFB_TRY(const std::uint32_t id, check_not_freed(session_, region, shape));
    newest_allocation = std::max(newest_allocation, id);
    return {};
  }

  Status move_back() { return move_to(main_.context().device()); }

  bool is_allocated(const std::byte* pointer) const { return session_.allocations.find_start(pointer).has_value(); }

  // Goes on in a stream of that device, after all the steps so far.
  Status move_to(Device& device) {
    end_ = nullptr;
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
  std::shared_ptr<Event> end_;  // if the last thing that was queued is a batch
  std::vector<const void*> arguments_;
  std::map<const std::byte*, bool> will_be_allocated_;
};

GraphExec::GraphExec(Plan plan, std::uint64_t flags) : flags(flags), plan_(std::move(plan)) {}

Status GraphExec::make_runs(Session& session, Device& home, std::vector<Loaded<Kernel*>>& kernels) {
  const std::uint64_t revocations = session.reservations.revocations();
  if (runs_ && premises_.home == &home && premises_.revocations == revocations) return {};
  runs_.reset();
  premises_ = {&home, session.allocations.newest_id(), revocations};
  Batcher batcher(home, kernels);
  for (const Plan::Step& step : plan_.steps) HFB_CHECK(batcher.add(step));
  runs_ = std::move(batcher.runs);
  return {};
}

Status GraphExec::prepare(Session& session, Device& device) {
  std::vector<Loaded<Kernel*>> kernels;
  const std::lock_guard lock(mutex_);
  to_check_ = steps_to_check(plan_);
  return make_runs(session, device, kernels);
}

Status GraphExec::launch(Session& session, const std::shared_ptr<Stream>& stream) {
  Replay replay(*this, session, *stream);  // it may be the last to hold a module, which must not go under the lock
  const std::lock_guard lock(mutex_);
  if (!runs_) to_check_ = steps_to_check(plan_);
  for (const std::size_t index : to_check_) {
    HFB_CHECK(std::visit([&](const auto& work) { return replay.check(work); }, plan_.steps[index].work));
  }
  if (replay.newest_allocation > premises_.newest_allocation) runs_.reset();
  HFB_CHECK(make_runs(session, stream->context().device(), replay.kernels));

  HFB_CHECK(stream->order());
  if (last_end_ && last_queue_ != stream->id()) {
    HFB_CHECK(stream->wait_for(last_end_));
  }
  // Even if a step fails, those before it are queued, and the stream must cover them.
  Status replayed;
  auto next_run = runs_->begin();
  for (std::size_t index = 0; replayed && index < plan_.steps.size();) {
    if (next_run != runs_->end() && next_run->first == index) {
      replayed = replay.replay_run(*next_run);
      index = next_run++->end;
    } else if (const Plan::Step& step = plan_.steps[index++]; step.is_enabled) {
      replayed = std::visit([&](const auto& work) { return replay.replay(work); }, step.work);
    }
  }
  HFB_TRY(last_end_, replay.finish());
  last_queue_ = stream->id();
  last_context_ = &stream->context();
  return replayed;
}

std::optional<Mismatch> GraphExec::update(Plan plan) {
  const std::lock_guard lock(mutex_);
  const std::optional<Mismatch> mismatch = take_work(plan_.steps, plan.steps);
  if (mismatch) return mismatch;
  runs_.reset();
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
  runs_.reset();
  for (const UserObject& object : plan.user_objects) {
    const auto is_same = [&](const UserObject& other) {
      return !object.owner_before(other) && !other.owner_before(object);
    };
    if (std::ranges::none_of(plan_.user_objects, is_same)) plan_.user_objects.push_back(object);
  }
  return {};
}

Result<Plan::Step*> GraphExec::step_of(hipGraphNode_t node) {
  for (std::size_t index = positions_.size(); index < plan_.steps.size(); ++index) {
    positions_[plan_.steps[index].node] = index;
  }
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
  runs_.reset();
  return exchange_work(step->work, work);
}

Result<bool> GraphExec::is_enabled(hipGraphNode_t node) {
  const std::lock_guard lock(mutex_);
  HFB_TRY(const Plan::Step* step, switchable_step_of(node));
  return step->is_enabled;
}

Status GraphExec::set_enabled(hipGraphNode_t node, bool is_enabled) {
  const std::lock_guard lock(mutex_);
  HFB_TRY(Plan::Step * step, switchable_step_of(node));
  if (std::exchange(step->is_enabled, is_enabled) != is_enabled) runs_.reset();
  return {};
}

}  // namespace hfb::hip
