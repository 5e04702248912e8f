// A failed assert ends its thread, which SPIR-V has no instruction for. Our headers call a function as a mark. Here
// that call sets a flag of the thread's instead, and each function on the way returns at once when it finds the flag
// set.
//
// A GPU's barrier may wait for ever for threads that have returned. So in a kernel that has barriers and can stop, a
// word of shared memory tells whether a thread has stopped. Every thread ends with one more barrier, which for a
// stopped thread matches the next that the others reach. They look at the word after each barrier, and then stop too:
//
//     barrier                                   at the end of the kernel:
//     if (word != running) word = released,       if (word != released) barrier
//                          and stop
//     barrier, so that no thread can stop while another has yet to look
#include <algorithm>

#include "backends/spirv/module_facts.h"
#include "backends/spirv/passes.h"
#include "backends/spirv/rewrite.h"

namespace hfb::spirv {
namespace {

constexpr std::string_view kStopMark = "__hfb_stop_thread";

enum BlockState : Word { kRunning, kStopping, kReleased };

class ThreadStopper {
 public:
  ThreadStopper(Module& module, Id mark) : module_(module), facts_(module), editor_(module), mark_(mark) {}

  Result<StopLabels> run(bool for_gpu) {
    find_functions(for_gpu);
    if (takes_address_of(module_, stopping_))
      return fail(Errc::image_rejected, "takes the address of a function that asserts");
    if (for_gpu) add_evidence();
    if (!guarded_.empty()) {
      constexpr auto kShared = spv::StorageClassWorkgroup;
      block_state_ = editor_.add_global(spv::OpVariable, editor_.pointer_type(kShared, word_), {kShared});
    }
    for (Instruction& entry : module_.entry_points) {
      if (guarded_.contains(entry.operands[1])) list_in_interface(module_, entry, std::array{block_state_});
    }
    for (Function& function : module_.functions) {
      if (stopping_.contains(function.id())) rewrite(function);
    }
    return ways_out_;
  }

 private:
  void add_evidence() {
    constexpr auto kGlobal = spv::StorageClassCrossWorkgroup;
    const Id id =
        editor_.add_global(spv::OpVariable, editor_.pointer_type(kGlobal, word_), {kGlobal, editor_.constant(32, 0)});
    export_as(module_, id, kStopsThreadsVariable);
  }

  void find_functions(bool guards_barriers) {
    Edges callers = find_callers(module_);
    std::unordered_set<Id> with_barriers;
    for (const Function& function : module_.functions) {
      for (const Instruction& instruction : function.body) {
        if (guards_barriers && is_block_barrier(instruction, facts_.types)) with_barriers.insert(function.id());
      }
    }
    stopping_ = {mark_};
    spread(stopping_, callers);
    stopping_.erase(mark_);
    spread(with_barriers, callers);

    // A barrier that is guarded for one kernel is guarded for all that share it.
    Edges neighbours;
    for (const Id function : with_barriers) {
      if (stopping_.contains(function) && kernels_.contains(function)) guarded_.insert(function);
      for (const Id caller : callers[function]) {
        neighbours[function].push_back(caller);
        neighbours[caller].push_back(function);
      }
    }
    spread(guarded_, neighbours);
    stopping_.insert(guarded_.begin(), guarded_.end());
  }

  void rewrite(Function& function) {
    const bool is_kernel = kernels_.contains(function.id());
    const bool is_guarded = guarded_.contains(function.id());
    const Id flag_type = editor_.pointer_type(spv::StorageClassFunction, word_);
    flag_ = is_kernel ? editor_.new_id() : editor_.add_parameter(function, flag_type);
    if (!is_kernel)
      function.definition.operands[2] &= ~(Word{spv::FunctionControlPureMask} | spv::FunctionControlConstMask);

    // A kernel that only wraps a function has nothing to skip, and the CPU's scheduler looks for that shape.
    const bool only_wraps =
        is_kernel && !is_guarded && wrapped_call(function) && wrapped_call(function)->operands[2] != mark_;
    if (only_wraps) {
      function.body[function.body.size() - 2].operands.push_back(flag_);
    } else {
      add_way_out(function, is_kernel, is_guarded);
    }
    if (!is_kernel) return;

    function.body.insert(function.body.begin() + 1, {spv::OpVariable, {flag_type, flag_, spv::StorageClassFunction}});
    store(flag_, 0);
    if (is_guarded) {
      store(block_state_, kRunning);
      barrier();
    }
    prepend(function, std::exchange(code_, {}));
  }

  void add_way_out(Function& function, bool is_kernel, bool is_guarded) {
    way_out_ = editor_.new_id();
    ways_out_.insert(way_out_);
    const Id end = editor_.new_id();
    last_labels_.clear();
    for (Instruction& instruction : function.body) {
      if (instruction.op == spv::OpLabel) block_ = instruction.result();
      if (instruction.op == spv::OpReturn && is_kernel && is_guarded) instruction = {spv::OpBranch, {end}};
      copy(std::move(instruction), is_guarded);
    }
    for (Instruction& instruction : code_) {
      for (std::size_t at = 3; instruction.op == spv::OpPhi && at < instruction.operands.size(); at += 2) {
        const auto last = last_labels_.find(instruction.operands[at]);
        if (last != last_labels_.end()) instruction.operands[at] = last->second;
      }
    }
    code_.push_back({spv::OpLabel, {way_out_}});
    if (is_kernel && is_guarded) {
      write_guarded_end(end);
    } else {
      write_return(function.definition.operands[0]);
    }
    function.body = std::exchange(code_, {});
  }

  void copy(Instruction instruction, bool is_guarded) {
    const Id callee = instruction.op == spv::OpFunctionCall ? instruction.operands[2] : 0;
    if (callee == mark_) {
      store(flag_, 1);
      // The rest of the block stays, so that every value is still defined where it is used.
      leave_if(always_, way_out_);
    } else if (stopping_.contains(callee)) {
      instruction.operands.push_back(flag_);
      code_.push_back(std::move(instruction));
      leave_if(differs(flag_, 0), way_out_);
    } else if (is_guarded && is_block_barrier(instruction, facts_.types)) {
      barrier();
      const Id released = editor_.new_id();
      const Id next = editor_.new_id();
      code_.push_back({spv::OpBranchConditional, {differs(block_state_, kRunning), released, next}});
      code_.push_back({spv::OpLabel, {released}});
      store(block_state_, kReleased);
      store(flag_, 1);
      code_.push_back({spv::OpBranch, {way_out_}});
      continue_in(next);
      code_.push_back(std::move(instruction));
    } else {
      code_.push_back(std::move(instruction));
    }
  }

  // A stopped lane may get here only after the other lanes of its subgroup have been released on its behalf.
  void write_guarded_end(Id end) {
    const Id tell = editor_.new_id();
    const Id wait = editor_.new_id();
    const Id done = editor_.new_id();
    code_.push_back({spv::OpBranchConditional, {differs(block_state_, kReleased), tell, end}});
    code_.push_back({spv::OpLabel, {tell}});
    store(block_state_, kStopping);
    code_.push_back({spv::OpBranch, {end}});
    code_.push_back({spv::OpLabel, {end}});
    code_.push_back({spv::OpBranchConditional, {differs(block_state_, kReleased), wait, done}});
    code_.push_back({spv::OpLabel, {wait}});
    barrier();
    code_.push_back({spv::OpBranch, {done}});
    code_.push_back({spv::OpLabel, {done}});
    code_.push_back({spv::OpReturn});
  }

  void write_return(Id type) {
    if (!facts_.types.layout(type)) return code_.push_back({spv::OpReturn});
    code_.push_back({spv::OpReturnValue, {editor_.add_global(spv::OpUndef, type, {})}});
  }

  void leave_if(Id condition, Id label) {
    const Id next = editor_.new_id();
    code_.push_back({spv::OpBranchConditional, {condition, label, next}});
    continue_in(next);
  }

  void continue_in(Id label) {
    code_.push_back({spv::OpLabel, {label}});
    last_labels_[block_] = label;
  }

  void store(Id pointer, Word value) { code_.push_back({spv::OpStore, {pointer, editor_.constant(32, value)}}); }

  Id differs(Id pointer, Word value) {
    const Id loaded = editor_.compute(code_, spv::OpLoad, word_, {pointer});
    return editor_.compute(code_, spv::OpINotEqual, bool_, {loaded, editor_.constant(32, value)});
  }

  void barrier() {
    constexpr Word kSharedMemory =
        Word{spv::MemorySemanticsSequentiallyConsistentMask} | spv::MemorySemanticsWorkgroupMemoryMask;
    const Id block = editor_.constant(32, spv::ScopeWorkgroup);
    code_.push_back({spv::OpControlBarrier, {block, block, editor_.constant(32, kSharedMemory)}});
  }

  Module& module_;
  ModuleFacts facts_;
  Editor editor_;
  Id mark_;
  Id word_ = editor_.integer_type(32);
  Id bool_ = editor_.type(spv::OpTypeBool, {});
  Id always_ = editor_.add_global(spv::OpConstantTrue, bool_, {});
  Id block_state_ = 0;
  std::unordered_set<Id> kernels_ = kernel_ids(module_);
  std::unordered_set<Id> stopping_;  // a thread may stop in them, or in what they call
  std::unordered_set<Id> guarded_;
  StopLabels ways_out_;

  // For the function at hand.
  Instructions code_;
  Id flag_ = 0;
  Id way_out_ = 0;
  Id block_ = 0;
  std::unordered_map<Id, Id> last_labels_;  // of the blocks that have been split
};

}  // namespace

Result<StopLabels> stop_threads(Module& module, bool for_gpu) {
  for (const auto& [id, name] : read_names(module)) {
    const auto is_mark = [mark = id](const Function& function) { return function.id() == mark; };
    if (name != kStopMark || std::ranges::none_of(module.functions, is_mark)) continue;
    HFB_TRY(StopLabels labels, ThreadStopper(module, id).run(for_gpu));
    drop_functions(module, {id});
    return labels;
  }
  return StopLabels();
}

}  // namespace hfb::spirv
