// Graphs as the program builds them: nodes of work, and the edges that order them. Nothing here runs.
#pragma once

#include <map>
#include <set>
#include <variant>

#include "runtime/core/command.h"

namespace hfb::hip {

class GraphExec;

// A launch with its own copy of the arguments. It does not keep the kernel's library loaded.
struct RecordedDispatch {
  explicit RecordedDispatch(const Dispatch& dispatch);

  // Fails if the library has been unloaded.
  Result<Loaded<Kernel*>> kernel() const;
  const std::weak_ptr<const LoadedImage>& image() const { return image_; }

  // The address of each argument.
  void locate_arguments(const Kernel& kernel, std::vector<const void*>& addresses) const;

  // Moves the arguments to where those of `older` lie, if they have one size.
  void take_storage_of(RecordedDispatch& older);

  const void* function;
  Device* device;
  Launch launch;  // without its arguments

 private:
  std::weak_ptr<const LoadedImage> image_;
  Kernel* kernel_;
  std::vector<std::byte> arguments_;
};

struct NoWork {};

struct ChildGraph {
  hipGraph_t graph;
};

// Later nodes are given the address, so the memory exists from now on. Running the node makes it the program's.
struct AllocateMemory {
  Allocation allocation;
  std::size_t size;  // as asked for
};

struct FreeMemory {
  std::byte* pointer;
};

using Work = std::variant<RecordedDispatch, Copy, Fill, HostCall, ChildGraph, NoWork, WaitForEvent, RecordEvent,
                          AllocateMemory, FreeMemory, UseWords>;

hipGraphNodeType type_of(const Work& work);

// Puts `newer` in the place of `work`, and `work` in that of `newer`. A kernel node stays cooperative if it was.
Status exchange_work(Work& work, Work& newer);

// In the order in which they were made.
using NodeSet = std::set<hipGraphNode_t>;

// A copy's own parameters tell more than its work: where the volume starts that a position counts from.
using CopyParameters = std::variant<std::monostate, hipMemcpy3DParms, HIP_MEMCPY3D>;

struct Node {
  hipGraph_t graph;
  Work work;
  NodeSet dependencies, dependents;

  // What is kept only for the program to read back.
  CopyParameters copy_parameters;
  std::map<hipLaunchAttributeID, hipLaunchAttributeValue> attributes;
  std::vector<const void*> argument_addresses;
};

// Calls the program's destructor when the last reference goes.
using UserObject = std::shared_ptr<void>;

// The references that the program holds, or one graph.
struct UserReferences {
  struct Entry {
    UserObject object;
    std::uint64_t count = 0;
  };
  std::map<hipUserObject_t, Entry> entries;
};

struct Graph {
  NodeSet nodes;
  std::map<hipGraphNode_t, hipGraphNode_t> copies;  // if it is a clone, its nodes by their originals
  UserReferences user_objects;
  std::weak_ptr<GraphExec> instance;  // the latest
  bool is_borrowed = false;           // from a child node or a capture, so the program may not destroy it
};

// All graphs. Every method needs a Lock held, under which no kernel may be looked up, since that can take the dynamic
// loader's lock.
class Graphs {
 public:
  // What is discarded under it is destroyed after it, since that can call the driver or the program.
  class Lock {
   public:
    explicit Lock(Graphs& graphs) : graphs_(graphs), lock_(graphs.mutex_) {}
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() { discarded_.swap(graphs_.discarded_); }

   private:
    Graphs& graphs_;
    std::vector<std::shared_ptr<const void>> discarded_;
    std::lock_guard<std::mutex> lock_;
  };

  hipGraph_t create();
  Result<hipGraph_t> clone(hipGraph_t original);
  void destroy(hipGraph_t graph);
  Result<Graph*> graph(hipGraph_t handle);

  // A child graph is copied.
  Result<hipGraphNode_t> add_node(hipGraph_t graph, std::span<const hipGraphNode_t> after, Work work);
  Status set_work(Node& node, Work work);  // of the same kind
  Status remove_node(hipGraphNode_t handle);
  Result<Node*> node(hipGraphNode_t handle);
  Status check_members(hipGraph_t graph, std::span<const hipGraphNode_t> nodes);

  // Either all the edges change, or none.
  Status add_edges(hipGraph_t graph, std::span<const hipGraphNode_t> from, std::span<const hipGraphNode_t> to);
  Status remove_edges(hipGraph_t graph, std::span<const hipGraphNode_t> from, std::span<const hipGraphNode_t> to);

  // Each node after its dependencies, and otherwise as early as it was made. It fails if the edges form a cycle.
  Result<std::vector<hipGraphNode_t>> sorted(const Graph& graph);

  bool allocates_or_frees(const Graph& graph);

  // Nothing happens unless it holds that many.
  void release(UserReferences& holder, hipUserObject_t object, std::uint64_t count);

  UserReferences programs_objects;

 private:
  Status adopt(Work& work);
  void discard(const Work& work);
  Status check_edges(hipGraph_t graph, std::span<const hipGraphNode_t> from, std::span<const hipGraphNode_t> to,
                     bool must_exist);

  std::mutex mutex_;
  std::unordered_map<hipGraph_t, Graph> graphs_;
  std::unordered_map<hipGraphNode_t, Node> nodes_;
  std::vector<std::shared_ptr<const void>> discarded_;
};

}  // namespace hfb::hip
