#include "backends/spirv/control_dependence.h"

#include <ranges>

namespace hfb::spirv {
namespace {

// Every block that leaves the function leads to `end`.
Edges find_successors(const Function& function, const ModuleFacts& facts, Id end) {
  Edges successors;
  Id block = 0;
  for (const Instruction& instruction : function.body) {
    if (instruction.op == spv::OpLabel) successors.try_emplace(block = instruction.result());
    for (const std::size_t at : facts.targets_of(instruction)) successors[block].push_back(instruction.operands[at]);
  }
  for (auto& [label, targets] : successors) {
    if (targets.empty()) targets.push_back(end);
  }
  return successors;
}

// The blocks that can reach `end`, in the order in which a search backwards from it is done with them.
std::vector<Id> search_backwards(const Edges& successors, Id end) {
  Edges unvisited;
  for (const auto& [block, targets] : successors) {
    for (const Id target : targets) unvisited[target].push_back(block);
  }
  std::vector<Id> done;
  std::unordered_set<Id> seen{end};
  for (std::vector<Id> path{end}; !path.empty();) {
    std::vector<Id>& predecessors = unvisited[path.back()];
    if (predecessors.empty()) {
      done.push_back(path.back());
      path.pop_back();
    } else {
      if (seen.insert(predecessors.back()).second) path.push_back(predecessors.back());
      predecessors.pop_back();
    }
  }
  return done;
}

// For each block that can reach `end`, the first that every way from it passes: its immediate post-dominator. Guesses
// are refined until none changes, as Cooper, Harvey and Kennedy do for dominators.
std::unordered_map<Id, Id> find_meeting_points(const Edges& successors, Id end) {
  const std::vector<Id> order = search_backwards(successors, end);
  std::unordered_map<Id, std::size_t> rank;
  for (std::size_t at = 0; at < order.size(); ++at) rank[order[at]] = at;

  std::unordered_map<Id, Id> meeting{{end, end}};
  const auto meet = [&](Id left, Id right) {
    while (left != right) {
      Id& further = rank.at(left) < rank.at(right) ? left : right;
      further = meeting.at(further);
    }
    return left;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Id block : std::views::reverse(order)) {
      if (block == end) continue;
      std::optional<Id> point;
      for (const Id target : successors.at(block)) {
        if (meeting.contains(target)) point = meet(point.value_or(target), target);
      }
      const Id guess = point.value_or(end);
      changed |= std::exchange(meeting[block], guess) != guess;
    }
  }
  return meeting;
}

}  // namespace

Edges find_controlled_blocks(const Function& function, const ModuleFacts& facts) {
  const Id end = function.id();
  const Edges successors = find_successors(function, facts, end);
  const std::unordered_map<Id, Id> meeting = find_meeting_points(successors, end);
  const auto after = [&](Id block) { return meeting.contains(block) ? meeting.at(block) : end; };

  Edges controlled;
  for (const auto& [block, targets] : successors) {
    for (const Id target : targets) {
      for (Id next = target; next != after(block) && next != end; next = after(next)) controlled[block].push_back(next);
    }
  }
  return controlled;
}

}  // namespace hfb::spirv
