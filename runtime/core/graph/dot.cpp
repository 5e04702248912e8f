#include "runtime/core/graph/dot.h"

namespace hfb::hip {
namespace {

std::string dot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    quoted += letter == '\n' ? "\\n" : concat(letter == '"' || letter == '\\' ? "\\" : "", letter);
  }
  return quoted + '"';
}

std::string in_three_axes(auto x, auto y, auto z) { return concat(x, 'x', y, 'x', z); }
std::string in_three_axes(Shape shape) { return in_three_axes(shape.width, shape.height, shape.depth); }

class DotWriter {
 public:
  DotWriter(Graphs& graphs, unsigned flags, std::vector<Loaded<Kernel*>>& kernels)
      : graphs_(graphs), flags_(flags & hipGraphDebugDotFlagsVerbose ? ~0U : flags), kernels_(kernels) {}

  Status write(hipGraph_t handle, const std::string& indent) {
    HFB_TRY(const Graph* graph, graphs_.graph(handle));
    for (hipGraphNode_t each : graph->nodes) {
      const Node& node = **graphs_.node(each);
      const std::string label = std::visit([this](const auto& work) { return this->label_of(work); }, node.work) +
                                detail(hipGraphDebugDotFlagsHandles, hex(each));
      text += concat(indent, name_of(each), " [label=", dot_string(label), "];\n");
      for (hipGraphNode_t before : node.dependencies)
        text += concat(indent, name_of(before), " -> ", name_of(each), ";\n");
      if (const auto* child = std::get_if<ChildGraph>(&node.work)) {
        text += concat(indent, "subgraph cluster_", name_of(each), " {\n", indent, "  label=", name_of(each), ";\n");
        HFB_CHECK(write(child->graph, indent + "  "));
        text += indent + "}\n";
      }
    }
    return {};
  }

  std::string text;

 private:
  std::string name_of(hipGraphNode_t node) {
    return concat("node", numbers_.try_emplace(node, numbers_.size()).first->second);
  }
  std::string detail(unsigned flag, const auto&... parts) const { return flags_ & flag ? concat('\n', parts...) : ""; }

  std::string label_of(const RecordedDispatch& dispatch) {
    const Result<Loaded<Kernel*>> kernel = dispatch.kernel();
    const auto& [grid, block] = std::tie(dispatch.launch.grid, dispatch.launch.block);
    return (kernel ? demangle(kernels_.emplace_back(*kernel).value->info().name) : "an unloaded kernel") +
           detail(hipGraphDebugDotFlagsKernelNodeParams, in_three_axes(grid[0], grid[1], grid[2]),
                  " threads in blocks of ", in_three_axes(block[0], block[1], block[2]), ", ",
                  dispatch.launch.dynamic_shared_size, " shared bytes");
  }

  std::string label_of(const Copy& copy) const {
    return "copy" + detail(hipGraphDebugDotFlagsMemcpyNodeParams, in_three_axes(copy.shape), " bytes from ",
                           hex(copy.from.start), " to ", hex(copy.to.start));
  }

  std::string label_of(const Fill& fill) const {
    return "fill" + detail(hipGraphDebugDotFlagsMemsetNodeParams, in_three_axes(fill.shape), " bytes at ",
                           hex(fill.to.start), " with ", hex(fill.value));
  }

  std::string label_of(const HostCall& call) const {
    return "host function" + detail(hipGraphDebugDotFlagsHostNodeParams, "with ", hex(call.data));
  }

  std::string label_of(const RecordEvent& record) const {
    return "record event" + detail(hipGraphDebugDotFlagsEventNodeParams, hex(record.handle));
  }

  std::string label_of(const WaitForEvent& wait) const {
    return "wait for event" + detail(hipGraphDebugDotFlagsEventNodeParams, hex(wait.handle));
  }

  std::string label_of(const AllocateMemory& work) const {
    return "allocate" +
           detail(hipGraphDebugDotFlagsVerbose, work.size, " bytes at ", hex(work.allocation.bytes.data()));
  }

  std::string label_of(const FreeMemory& work) const {
    return "free" + detail(hipGraphDebugDotFlagsVerbose, hex(work.pointer));
  }
  static std::string label_of(const UseWords&) { return "write or wait for words"; }
  static std::string label_of(const ChildGraph&) { return "child graph"; }
  static std::string label_of(const NoWork&) { return "empty"; }

  Graphs& graphs_;
  unsigned flags_;
  std::vector<Loaded<Kernel*>>& kernels_;
  std::unordered_map<hipGraphNode_t, std::size_t> numbers_;
};

}  // namespace

Result<std::string> to_dot(Graphs& graphs, hipGraph_t graph, unsigned flags, std::vector<Loaded<Kernel*>>& kernels) {
  DotWriter writer(graphs, flags, kernels);
  HFB_CHECK(writer.write(graph, "  "));
  return concat("digraph {\n  node [shape=box];\n", writer.text, "}\n");
}

}  // namespace hfb::hip
