// An executable graph: a graph's work in one order that its edges allow, which a launch gives to one stream.
//
// So every backend has graphs with no code of its own, and branches that could overlap run one after the other. Where
// a device has batches, each run of kernels, copies and fills is prepared as one.
#pragma once

#include "runtime/core/graph/graph.h"

namespace hfb::hip {

class Session;

// A copy of a graph's work. It stays valid when the graph changes or goes.
struct Plan {
  struct Step {
    hipGraphNode_t node;
    Work work;
    std::vector<std::size_t> after;  // how many steps back each dependency lies
    std::size_t inner_steps = 0;     // of a child graph, which follow this one
    bool is_enabled = true;
  };

  // Needs the graphs' lock held.
  static Result<Plan> of(Graphs& graphs, hipGraph_t graph);

  std::vector<Step> steps;
  std::vector<UserObject> user_objects;
};

// Why a plan cannot take another's place.
struct Mismatch {
  hipGraphExecUpdateResult kind;
  hipGraphNode_t node;  // of the new plan; null if no one node is to blame
};

// Safe from any thread. A change affects only later launches.
class GraphExec {
 public:
  GraphExec(Plan plan, std::uint64_t flags);

  // Does ahead of time what the first launch would, for a stream of this device.
  Status prepare(Session& session, Device& device);

  // Nothing is queued unless every kernel and all memory is still there. Launches of one graph never overlap.
  Status launch(Session& session, const std::shared_ptr<Stream>& stream);

  // Each takes nodes of the graph that it was made from. A child's plan must have the shape of the one before.
  std::optional<Mismatch> update(Plan plan);
  Status update_child(hipGraphNode_t node, Plan plan);
  Status set_work(hipGraphNode_t node, Work work);
  Result<bool> is_enabled(hipGraphNode_t node);
  Status set_enabled(hipGraphNode_t node, bool is_enabled);

  // For when the program destroys it, perhaps while a launch is still running.
  void retire();

  const std::uint64_t flags;

 private:
  class Replay;

  class Batcher;

  // The steps from `first` up to `end`.
  struct Run {
    std::size_t first, end;
    Device* device;
    std::unique_ptr<Batch> batch;
  };

  // What the runs were made for. They have settled which device reaches the memory of each copy and fill.
  struct Premises {
    const Device* home;
    std::uint32_t newest_allocation;
    std::uint64_t revocations;
  };

  // These need the lock held. The first adds the kernels that it uses to `kernels`, which must outlast the lock.
  Status make_runs(Session& session, Device& home, std::vector<Loaded<Kernel*>>& kernels);
  Result<Plan::Step*> step_of(hipGraphNode_t node);
  Result<Plan::Step*> switchable_step_of(hipGraphNode_t node);
  void outlast_launches(const std::vector<UserObject>& objects);

  std::mutex mutex_;
  Plan plan_;
  std::optional<std::vector<Run>> runs_;  // absent once a step has changed
  std::vector<std::size_t> to_check_;     // the steps that a launch must look at; good for as long as runs_
  Premises premises_{};
  std::unordered_map<hipGraphNode_t, std::size_t> positions_;      // filled when a node is first asked for
  std::map<const Device*, std::shared_ptr<Stream>> side_streams_;  // for kernels of other devices than the stream's
  std::shared_ptr<Event> last_end_;
  Context* last_context_ = nullptr;
  QueueId last_queue_{};
};

}  // namespace hfb::hip
