// Rewrites a kernel so that a thread can leave it at chosen instructions and carry on from there later.
//
// The code is cut into numbered steps at those instructions, and one switch jumps to the step that a variable names.
// Functions that contain a cut become steps of the kernel too, with variables for their parameters and for the step to
// return to. A value that is used beyond its own stretch of code goes through a variable, which the engine's optimiser
// turns back into a register where it can.
#pragma once

#include "backends/spirv/code_writer.h"
#include "backends/spirv/module_facts.h"

namespace hfb::spirv {

// What happens at the cuts. The writer's current block is open when each function is called, and stays so.
class Suspender {
 public:
  virtual ~Suspender() = default;

  virtual bool suspends_at(const Instruction& instruction) const = 0;
  virtual void before_suspending(const Instruction& instruction) = 0;
  virtual Id after_resuming(const Instruction& instruction) = 0;  // gives the instruction's result, if it has one
  virtual void before_ending() = 0;
};

struct ResumableLabels {
  Id resume;     // defined by the call: jumps to the current step
  Id suspended;  // for the caller to define: reached when a thread suspends or ends
};

// Steps are numbered from 1, in the order of the code. `functions` are those that reach a cut, with the kernel last.
// `code` must be between blocks. The decorations of the copied code are added to `module`. Returns the first step.
Word write_resumable_kernel(Module& module, const ModuleFacts& facts, std::span<const Function* const> functions,
                            CodeWriter& code, Suspender& suspender, Local step, ResumableLabels labels);

}  // namespace hfb::spirv
