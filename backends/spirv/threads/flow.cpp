#include "backends/spirv/threads/flow.h"

#include <algorithm>
#include <ranges>

namespace hfb::spirv {
namespace {

bool ends_block(spv::Op op) { return op >= spv::OpBranch && op <= spv::OpUnreachable; }

// Calls enter(id) and leave(id) in the manner of a depth-first search.
void search(Id root, const Edges& edges, const auto& enter, const auto& leave) {
  std::unordered_set<Id> seen{root};
  std::vector<std::pair<Id, std::size_t>> path{{root, 0}};
  enter(root);
  while (!path.empty()) {
    auto& [id, tried] = path.back();
    const auto found = edges.find(id);
    if (found == edges.end() || tried == found->second.size()) {
      leave(id);
      path.pop_back();
    } else if (const Id next = found->second[tried++]; seen.insert(next).second) {
      enter(next);
      path.emplace_back(next, 0);
    }
  }
}

class BlockSorter {
 public:
  Status read(const Function& function, const ModuleFacts& facts) {
    const Instructions& body = function.body;
    for (auto label = body.begin(); label != body.end();) {
      const auto next = std::ranges::find(label + 1, body.end(), spv::OpLabel, &Instruction::op);
      const auto last = std::ranges::find_if(label + 1, next, ends_block, &Instruction::op);
      if (last == next) return fail(Errc::damaged, "a block of the SPIR-V has no end");
      const Block& block = nodes_[label->result()].block = {label->result(), {label + 1, last + 1}};
      const Instruction branch = effective_terminator(block, facts);
      for (const std::size_t at : facts.targets_of(branch)) successors_[block.label].push_back(branch.operands[at]);
      label = next;
    }
    for (const auto& [label, targets] : successors_) {
      if (std::ranges::all_of(targets, [&](Id target) { return nodes_.contains(target); })) continue;
      return fail(Errc::damaged, "a branch of the SPIR-V leaves its function");
    }
    return {};
  }

  std::vector<Block> sort(Id entry) && {
    std::size_t clock = 0;
    std::vector<Id> postorder;
    const auto leave = [&](Id label) {
      nodes_[label].left = clock++;
      postorder.push_back(label);
      for (const Id target : successors_[label]) nodes_[target].predecessors.push_back(label);
    };
    search(entry, successors_, [&](Id label) { nodes_[label].entered = clock++; }, leave);
    for (const Id label : postorder) gather_loop(label);
    return lay_out(postorder);
  }

 private:
  struct Node {
    Block block;
    std::vector<Id> predecessors;
    std::size_t entered = 0;
    std::size_t left = 0;
    bool is_header = false;
    Id enclosing = 0;  // the header of the next loop around it
    Id outermost = 0;  // a short cut along `enclosing`
    std::size_t position = 0;
  };

  bool descends(Id label, const Node& from) {
    const Node& node = nodes_[label];
    return node.entered >= from.entered && node.left <= from.left;
  }

  // The header that stands for the block, among the loops that have been gathered.
  Id outermost(Id label) {
    Id top = label;
    while (nodes_[top].outermost != 0) top = nodes_[top].outermost;
    while (label != top) label = std::exchange(nodes_[label].outermost, top);
    return top;
  }

  // Walks back from the branches that return to `label`. Inner loops are known already, and count as one block.
  void gather_loop(Id label) {
    Node& header = nodes_[label];
    std::vector<Id> pending;
    std::ranges::copy_if(header.predecessors, std::back_inserter(pending), [&](Id id) { return descends(id, header); });
    header.is_header = !pending.empty();
    while (!pending.empty()) {
      const Id member = outermost(pending.back());
      pending.pop_back();
      if (member == label) continue;
      if (!descends(member, header)) {
        header.block.is_tangled = true;
        continue;
      }
      Node& node = nodes_[member];
      node.enclosing = node.outermost = label;
      std::ranges::copy(node.predecessors, std::back_inserter(pending));
    }
  }

  // Reverse postorder, with each loop gathered at its header.
  std::vector<Block> lay_out(const std::vector<Id>& postorder) {
    Edges members;
    for (const Id label : std::views::reverse(postorder)) members[nodes_[label].enclosing].push_back(label);
    std::vector<Block> blocks;
    const auto enter = [&](Id label) {
      if (label == 0) return;
      Node& node = nodes_[label];
      node.position = blocks.size();
      Block& block = blocks.emplace_back(node.block);
      block.outer_loop = node.enclosing == 0 ? kNoLoop : nodes_[node.enclosing].position;
      block.loop = node.is_header ? node.position : block.outer_loop;
    };
    search(0, members, enter, [&](Id label) {
      if (label != 0 && nodes_[label].is_header) blocks[nodes_[label].position].loop_end = blocks.size();
    });
    for (Block& block : blocks) {
      for (const Id target : successors_[block.label]) block.successors.push_back(nodes_[target].position);
      for (const Id source : nodes_[block.label].predecessors) block.predecessors.push_back(nodes_[source].position);
    }
    return blocks;
  }

  std::unordered_map<Id, Node> nodes_;
  Edges successors_;
};

}  // namespace

Result<std::vector<Block>> order_blocks(const Function& function, const ModuleFacts& facts) {
  BlockSorter sorter;
  HFB_CHECK(sorter.read(function, facts));
  return std::move(sorter).sort(function.body.front().result());
}

Instruction effective_terminator(const Block& block, const ModuleFacts& facts) {
  const Instruction& last = block.code.back();
  if (last.op != spv::OpBranchConditional || !facts.truths.contains(last.operands[0])) return last;
  return {spv::OpBranch, {last.operands[1]}};
}

std::vector<Id> in_postorder(Id root, const Edges& edges) {
  std::vector<Id> order;
  search(root, edges, [](Id) {}, [&](Id id) { order.push_back(id); });
  return order;
}

}  // namespace hfb::spirv
