// PoCL builds a shuffle from barriers of the whole block, so it gives wrong answers, with no error, unless every thread
// of the block reaches it. HIP code counts on much less: `if (threadIdx.x < warpSize)` ends nearly every reduction.
// A barrier goes wrong too after `if (i >= n) return`, or with one on each side of such a test. An AMD GPU waits until
// the threads that are left are each at some barrier.
//
// So a kernel with warp operations, or with such a test, becomes a loop with one barrier, which all threads do reach.
// In each round a thread runs to its next warp operation, barrier or end, and posts that in shared memory. Then:
//   - in each warp, the lanes at the earliest operation carry it out, which lets lanes that have diverged meet again;
//   - threads at a barrier go on once no thread is at a warp operation;
//   - the loop ends when every thread has.
#include "backends/spirv/divergent_barriers.h"
#include "backends/spirv/passes.h"
#include "backends/spirv/resumable_kernel.h"
#include "backends/spirv/rewrite.h"

namespace hfb::spirv {
namespace {

enum class Wait : Word { nothing_more, warp, block };

// The board is rows of 64-bit cells: one row for each warp, and a last for the block. Every entry exists twice, for
// odd and even rounds, so that a thread can post while another is still reading the round before.
constexpr Word kMostWarps = kLargestCpuBlock / kWarpSize;
// A warp's row has each lane's step and operand, and then the round with the complement of the lowest step.
constexpr Word kEarliest = 2 * kWarpSize;
constexpr Word kRowSize = kEarliest + 2;
constexpr Word kSomeWarpWaits = 0;  // in the block's row: the last round in which that was so
constexpr Word kSomeThreadLives = 2;
constexpr Word kUnread = 4;

// Absent if the instruction waits for no other thread.
std::optional<Wait> wait_of(const Instruction& instruction, const Types& types) {
  switch (instruction.op) {
    case spv::OpControlBarrier:
      return types.integer(instruction.operands[0]) == Word{spv::ScopeSubgroup} ? Wait::warp : Wait::block;
    case spv::OpSubgroupShuffleINTEL:
    case spv::OpSubgroupShuffleXorINTEL:
    case spv::OpGroupIAdd: return Wait::warp;
    default: return std::nullopt;
  }
}

// Our headers build everything from a few operations on 32-bit integers. A kernel with others is left to the engine.
bool is_beyond_us(const Instruction& instruction, const Types& types, Id u32) {
  const spv::Op op = instruction.op;
  const Words& operands = instruction.operands;
  if (op == spv::OpSubgroupShuffleINTEL || op == spv::OpSubgroupShuffleXorINTEL) return operands[0] != u32;
  if (op == spv::OpGroupIAdd) {
    return operands[0] != u32 || types.integer(operands[2]) != Word{spv::ScopeSubgroup} ||
           operands[3] != spv::GroupOperationReduce;
  }
  return (op >= spv::OpGroupAsyncCopy && op <= spv::OpGroupSMax) ||
         (op >= spv::OpGroupNonUniformElect && op <= spv::OpGroupNonUniformQuadSwap) ||
         op == spv::OpSubgroupShuffleDownINTEL || op == spv::OpSubgroupShuffleUpINTEL || !core_shape(op);
}

// Writes one kernel's new body.
class Scheduler final : public Suspender {
 public:
  Scheduler(Editor& editor, const Types& types, Id thread_index) : editor_(editor), types_(types), code_(editor) {
    const Id index = code_.load({thread_index, u64_});
    warp_ = u64(spv::OpUDiv, index, number(kWarpSize));
    lane_ = u64(spv::OpUMod, index, number(kWarpSize));
  }

  Id board() const { return board_; }

  Instructions write(Module& module, const ModuleFacts& facts, std::span<const Function* const> functions) && {
    const ResumableLabels labels{editor_.new_id(), editor_.new_id()};
    const Id next_round = editor_.new_id();
    clear_board();
    code_.store(round_, number(0));
    code_.store(operand_, editor_.constant(32, 0));
    code_.store(may_run_, editor_.add_global(spv::OpConstantTrue, bool_, {}));
    const std::size_t first_step = code_.position();
    code_.store(step_, 0);
    code_.branch(next_round);

    code_.start_block(next_round);
    code_.add({spv::OpBranchConditional, {code_.load(may_run_), labels.resume, labels.suspended}});
    const Word first = write_resumable_kernel(module, facts, functions, code_, *this, step_, labels);
    code_.at(first_step).operands[1] = editor_.constant(32, first);

    code_.start_block(labels.suspended);
    const Id end = editor_.new_id();
    code_.add({spv::OpBranchConditional, {end_round(), next_round, end}});
    code_.start_block(end);
    code_.add({spv::OpReturn});
    return std::move(code_).finish();
  }

 private:
  bool suspends_at(const Instruction& instruction) const override { return wait_of(instruction, types_).has_value(); }

  void before_suspending(const Instruction& instruction) override {
    code_.store(wait_, name_of(*wait_of(instruction, types_)));
    if (instruction.op == spv::OpGroupIAdd) {
      code_.store(operand_, instruction.operands[4]);
    } else if (instruction.op != spv::OpControlBarrier) {
      code_.store(operand_, instruction.operands[2]);
      const Id source = widen(instruction.operands[3]);
      code_.store(source_,
                  instruction.op == spv::OpSubgroupShuffleINTEL ? source : u64(spv::OpBitwiseXor, source, lane_));
    }
  }

  Id after_resuming(const Instruction& instruction) override {
    if (instruction.op == spv::OpControlBarrier) return 0;
    const Id parity = u64(spv::OpBitwiseAnd, code_.load(round_), number(1));
    if (instruction.op != spv::OpGroupIAdd) {
      const Id source = u64(spv::OpUMod, code_.load(source_), number(kWarpSize));
      return code_.value(spv::OpUConvert, u32_, {code_.load(post(source, parity))});
    }
    const Id own_step = widen(code_.load(step_));
    Id sum = number(0);
    for (Word lane = 0; lane < kWarpSize; ++lane) {
      const Id posted = code_.load(post(number(lane), parity));
      const Id takes_part = equal(u64(spv::OpShiftRightLogical, posted, number(32)), own_step);
      sum = u64(spv::OpIAdd, sum, choose(takes_part, posted, number(0)));
    }
    return code_.value(spv::OpUConvert, u32_, {sum});
  }

  void before_ending() override { code_.store(wait_, name_of(Wait::nothing_more)); }

  // The lanes that a small block lacks must not seem to have posted.
  void clear_board() {
    const Id clear = editor_.new_id();
    const Id cleared = editor_.new_id();
    code_.add({spv::OpBranchConditional, {equal(lane_, number(0)), clear, cleared}});
    code_.start_block(clear);
    const Id row_pointer = editor_.pointer_type(spv::StorageClassWorkgroup, row_type_);
    const Id blank = editor_.add_global(spv::OpConstantNull, row_type_, {});
    for (const Id row : {warp_, number(kMostWarps)}) {
      code_.store({code_.value(spv::OpInBoundsPtrAccessChain, row_pointer, {board_, number(0), row})}, blank);
    }
    code_.branch(cleared);
    code_.start_block(cleared);
    barrier();
  }

  // Posts, waits for the block, and decides whether this thread runs. Returns whether any thread has more to do.
  Id end_round() {
    const Id round = u64(spv::OpIAdd, code_.load(round_), number(1));
    code_.store(round_, round);
    const Id parity = u64(spv::OpBitwiseAnd, round, number(1));
    const auto this_rounds = [&](Word entry) { return u64(spv::OpIAdd, number(entry), parity); };
    const auto of_block = [&](Id column) { return cell(number(kMostWarps), column); };
    const Id wait = code_.load(wait_);
    const Id at_warp = equal(wait, name_of(Wait::warp));
    const Id step = choose(at_warp, widen(code_.load(step_)), number(0));
    const Id claim = choose(at_warp, join(round, u64(spv::OpBitwiseXor, step, number(UINT32_MAX))), number(0));

    code_.store(post(lane_, parity), join(step, widen(code_.load(operand_))));
    const Local earliest = cell(warp_, this_rounds(kEarliest));
    code_.value(spv::OpAtomicUMax, u64_,
                {earliest.pointer, editor_.constant(32, spv::ScopeWorkgroup), editor_.constant(32, 0), claim});
    code_.store(of_block(choose(at_warp, this_rounds(kSomeWarpWaits), number(kUnread))), round);
    const Id has_ended = equal(wait, name_of(Wait::nothing_more));
    code_.store(of_block(choose(has_ended, number(kUnread), this_rounds(kSomeThreadLives))), round);
    barrier();

    const Id warps_idle =
        code_.value(spv::OpINotEqual, bool_, {code_.load(of_block(this_rounds(kSomeWarpWaits))), round});
    const Id barrier_opens = code_.value(spv::OpLogicalAnd, bool_, {equal(wait, name_of(Wait::block)), warps_idle});
    code_.store(may_run_,
                code_.value(spv::OpSelect, bool_, {at_warp, equal(code_.load(earliest), claim), barrier_opens}));
    return equal(code_.load(of_block(this_rounds(kSomeThreadLives))), round);
  }

  void barrier() {
    constexpr Word kAllMemory = Word{spv::MemorySemanticsSequentiallyConsistentMask} |
                                spv::MemorySemanticsWorkgroupMemoryMask | spv::MemorySemanticsCrossWorkgroupMemoryMask;
    const Id block = editor_.constant(32, spv::ScopeWorkgroup);
    code_.add({spv::OpControlBarrier, {block, block, editor_.constant(32, kAllMemory)}});
  }

  Local cell(Id row, Id column) {
    const Id pointer = editor_.pointer_type(spv::StorageClassWorkgroup, u64_);
    return {code_.value(spv::OpInBoundsPtrAccessChain, pointer, {board_, number(0), row, column}), u64_};
  }
  Local post(Id lane, Id parity) {
    return cell(warp_, u64(spv::OpIAdd, u64(spv::OpIMul, parity, number(kWarpSize)), lane));
  }

  Id number(std::uint64_t value) { return editor_.constant(64, value); }
  Id name_of(Wait wait) { return editor_.constant(32, static_cast<Word>(wait)); }
  Id u64(spv::Op op, Id left, Id right) { return code_.value(op, u64_, {left, right}); }
  Id widen(Id value) { return code_.value(spv::OpUConvert, u64_, {value}); }
  Id join(Id high, Id low) { return u64(spv::OpBitwiseOr, u64(spv::OpShiftLeftLogical, high, number(32)), low); }
  Id equal(Id left, Id right) { return code_.value(spv::OpIEqual, bool_, {left, right}); }
  Id choose(Id condition, Id yes, Id no) { return code_.value(spv::OpSelect, u64_, {condition, yes, no}); }

  Editor& editor_;
  const Types& types_;
  CodeWriter code_;
  Id bool_ = editor_.type(spv::OpTypeBool, {});
  Id u32_ = editor_.integer_type(32);
  Id u64_ = editor_.integer_type(64);
  Id row_type_ = editor_.type(spv::OpTypeArray, {u64_, number(kRowSize)});
  Id board_ =
      editor_.add_global(spv::OpVariable,
                         editor_.pointer_type(spv::StorageClassWorkgroup,
                                              editor_.type(spv::OpTypeArray, {row_type_, number(kMostWarps + 1)})),
                         {spv::StorageClassWorkgroup});
  Local step_ = code_.local(u32_);
  Local wait_ = code_.local(u32_);
  Local operand_ = code_.local(u32_);
  Local source_ = code_.local(u64_);
  Local round_ = code_.local(u64_);
  Local may_run_ = code_.local(bool_);
  Id warp_;
  Id lane_;
};

// Which functions, by themselves or through their calls, do each of three things.
struct CallGraph {
  CallGraph(const Module& module, const ModuleFacts& facts, Id u32) {
    const Types& types = facts.types;
    for (const Function& function : module.functions) {
      functions[function.id()] = &function;
      for (const Instruction& instruction : function.body) {
        if (instruction.op == spv::OpFunctionCall) callers[instruction.operands[2]].push_back(function.id());
        const std::optional<Wait> wait = wait_of(instruction, types);
        if (wait) waiting.insert(function.id());
        if (wait == Wait::warp) diverging.insert(function.id());
        if (is_beyond_us(instruction, types, u32)) beyond_us.insert(function.id());
      }
    }
    spread(waiting, callers);
    diverging.merge(find_divergent_barriers(module, facts, waiting));
    for (std::unordered_set<Id>* set : {&diverging, &beyond_us}) spread(*set, callers);
  }

  // The functions of a kernel that wait, callees first, so that lanes inside a call leave it before others go on.
  std::vector<const Function*> waiting_parts(Id kernel) const {
    std::vector<const Function*> parts{functions.at(kernel)};
    std::unordered_set<Id> seen{kernel};
    for (std::size_t next = 0; next < parts.size(); ++next) {
      for (const Instruction& instruction : parts[next]->body) {
        if (instruction.op != spv::OpFunctionCall) continue;
        const Id callee = instruction.operands[2];
        if (waiting.contains(callee) && seen.insert(callee).second) parts.push_back(functions.at(callee));
      }
    }
    std::ranges::reverse(parts);
    return parts;
  }

  std::unordered_map<Id, const Function*> functions;
  Edges callers;
  std::unordered_set<Id> waiting;
  std::unordered_set<Id> diverging;  // with a warp operation, or a barrier that some threads skip
  std::unordered_set<Id> beyond_us;
};

Id declare_thread_index(Module& module, Editor& editor) {
  for (const auto& [id, builtin] : find_decorated(module, spv::DecorationBuiltIn)) {
    if (builtin == spv::BuiltInLocalInvocationIndex) return id;
  }
  const Id type = editor.pointer_type(spv::StorageClassInput, editor.integer_type(64));
  const Id id = editor.add_global(spv::OpVariable, type, {spv::StorageClassInput});
  module.annotations.push_back({spv::OpDecorate, {id, spv::DecorationBuiltIn, spv::BuiltInLocalInvocationIndex}});
  return id;
}

}  // namespace

Status schedule_warps(Module& module) {
  const auto fixes_warp_size = [](const Instruction& mode) {
    return mode.operands[1] == spv::ExecutionModeSubgroupSize;
  };
  const auto has_barrier = [](const Function& function) {
    return std::ranges::count(function.body, spv::OpControlBarrier, &Instruction::op) != 0;
  };
  if (std::ranges::none_of(module.execution_modes, fixes_warp_size) &&
      std::ranges::none_of(module.functions, has_barrier)) {
    return {};
  }
  Editor editor(module);
  const ModuleFacts facts(module);
  const CallGraph graph(module, facts, editor.integer_type(32));

  std::unordered_map<Id, Instructions> bodies;
  Id thread_index = 0;
  for (Instruction& entry : module.entry_points) {
    const Id kernel = entry.operands[1];
    if (!graph.diverging.contains(kernel) || graph.beyond_us.contains(kernel)) continue;
    if (thread_index == 0) thread_index = declare_thread_index(module, editor);
    editor.require(spv::CapabilityInt64Atomics);
    Scheduler scheduler(editor, facts.types, thread_index);
    list_in_interface(module, entry, std::array{scheduler.board()});
    const auto interface = std::span(entry.operands).subspan(2 + entry.text(2).size() / sizeof(Word) + 1);
    if (std::ranges::find(interface, thread_index) == interface.end()) entry.operands.push_back(thread_index);
    bodies[kernel] = std::move(scheduler).write(module, facts, graph.waiting_parts(kernel));
  }

  std::unordered_set<Id> gone;
  for (Function& function : module.functions) {
    const auto body = bodies.find(function.id());
    if (body == bodies.end()) continue;
    for (const Instruction& instruction : function.body) gone.insert(instruction.result());
    function.body = std::move(body->second);
  }
  strip_annotations(module, gone);
  return {};
}

}  // namespace hfb::spirv
