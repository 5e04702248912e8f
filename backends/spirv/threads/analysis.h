// Finds where the threads of a block depend on each other, and so which kernels cannot go to a CPU driver as they are.
#pragma once

#include "backends/spirv/threads/flow.h"

namespace hfb::spirv {

// How an instruction concerns other threads.
struct Effect {
  bool reads = false;  // memory that they can reach
  bool writes = false;
  bool in_lockstep = false;  // the lanes of a warp must keep together around it: it is volatile, or a fence
};

bool is_warp_call(const Instruction& instruction, const Types& types);

// It borrows both arguments. Each set of functions includes the callers of its members, unless it says otherwise.
class ThreadAnalysis {
 public:
  static Result<ThreadAnalysis> of(Module& module, const ModuleFacts& facts);

  Effect effect_of(const Instruction& instruction) const;

  // Whether it can tell a thread that another has made progress. A loop around it may be a wait.
  bool polls(const Instruction& instruction) const;

  // The variable or parameter that a pointer was derived from, or else the pointer itself.
  Id root_of(Id pointer) const;

  // Fails, saying why, if a kernel is beyond the scheduler.
  Status check_schedulable(Id kernel) const;

  const ModuleFacts& facts;
  std::unordered_map<Id, const Function*> functions;  // those with a body
  std::unordered_map<Id, Word> builtins;              // by variable
  Edges callers;
  Edges callees;
  std::unordered_set<Id> recursive;  // only those on a cycle of calls, or between two
  std::unordered_set<Id> resumable;  // a thread may have to pause in them, or their variables need memory of ours
  std::unordered_set<Id> scheduled;  // those, and others that the driver could not be trusted with

 private:
  ThreadAnalysis(Module& module, const ModuleFacts& facts);

  void read_function(Function& function);
  void read_instruction(Id function, Instruction& instruction);
  void measure_calls();
  Status read_loops(const Function& function);
  bool is_private(Id pointer) const;

  std::unordered_map<Id, Id> roots_;
  std::unordered_set<Id> polled_values_;  // the results of atomics that are used
  std::unordered_set<Id> polling_;
  std::unordered_set<Id> with_warp_calls_;
  std::map<std::string_view, std::unordered_set<Id>> obstacles_;  // by reason
};

}  // namespace hfb::spirv
