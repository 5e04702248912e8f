#include "backends/spirv/threads/block_kernel.h"

#include "backends/spirv/rewrite.h"
#include "backends/spirv/threads/kernel_parts.h"
#include "backends/spirv/threads/thread_storage.h"

namespace hfb::spirv {
namespace {

// In instructions. The limit keeps the code in proportion to the original.
constexpr unsigned kLongestRecomputation = 64;

constexpr Word kTurnsBetweenYields = 32;

bool is_pure(spv::Op op) {
  return derives_pointer(op) || op == spv::OpUndef || op == spv::OpCompositeExtract ||
         (op >= spv::OpConvertFToU && op <= spv::OpFMod) || (op >= spv::OpLogicalEqual && op <= spv::OpNot);
}

// These describe a shape that the code no longer has.
bool is_dropped(const Instruction& instruction, Id opencl_set) {
  switch (instruction.op) {
    case spv::OpLoopMerge:
    case spv::OpSelectionMerge:
    case spv::OpLifetimeStart:
    case spv::OpLifetimeStop:
    case spv::OpLine:
    case spv::OpNoLine: return true;
    case spv::OpExtInst: return instruction.operands[2] != opencl_set;  // debug information
    default: return false;
  }
}

class BlockKernelWriter {
 public:
  BlockKernelWriter(Module& module, Editor& editor, const ThreadAnalysis& analysis, const StopLabels& stops,
                    const Function& kernel)
      : module_(module),
        editor_(editor),
        analysis_(analysis),
        facts_(analysis.facts),
        stops_(stops),
        parts_(gather_parts(kernel, analysis, editor)),
        result_{{kernel.definition, kernel.parameters}},
        code_(editor),
        scheduler_(module, code_, result_.function) {}

  Result<BlockKernel> write() && {
    Step next_step = 1;
    for (Function& function : parts_.functions) {
      Part& part = parts_by_id_[function.id()];
      HFB_TRY(part.routine, cut_into_regions(function, analysis_, next_step));
      part.is_kernel = &function == &parts_.functions.back();
      part.is_recursive = analysis_.recursive.contains(function.id());
      if (part.is_kernel && analysis_.callers.contains(function.id())) return fail(Errc::damaged, "a kernel is called");
      declare(part);
    }
    const Part& kernel = parts_by_id_.at(parts_.functions.back().id());
    const std::vector<Scheduler::Region> regions = list_regions();
    scheduler_.write(state::at(kernel.routine.pieces.front().step), regions, needs_);
    result_.plan = scheduler_.plan();
    for (const Function& function : parts_.functions) {
      const Frame* frame = parts_by_id_.at(function.id()).own_frame();
      if (frame)
        result_.plan.largest_frame = std::max(result_.plan.largest_frame, storage_.declare_size(module_, *frame));
    }
    HFB_CHECK(status_);
    result_.function.body = std::move(code_).finish();
    return std::move(result_);
  }

 private:
  struct Region {
    std::vector<std::size_t> pieces;
    Thread thread;
    CodeWriter::Spot top{};
    Id room = 0;  // for a recursive function: the thread's room on the stack, and its frame
    Id frame = 0;
    std::unordered_map<Id, Id> fetched;  // the values that it has from elsewhere
  };

  struct Part {
    Routine routine;
    bool is_kernel = false;
    bool is_recursive = false;
    std::map<std::size_t, Region> regions;  // by first piece
    std::vector<Id> labels;                 // by piece
    std::vector<std::optional<CodeWriter::Spot>> piece_ends;
    std::unordered_map<Id, std::size_t> blocks;  // by label
    std::map<std::size_t, Home> turns;           // by the header of a loop that polls
    Home return_state;
    Home return_value;
    Frame frame;

    Frame* own_frame() { return is_recursive ? &frame : nullptr; }
  };

  struct Value {
    const Instruction* definition = nullptr;
    Part* part = nullptr;
    std::optional<std::size_t> piece;  // absent if it is not computed, but arrives in its home or is a variable
    unsigned cost = 0;                 // of computing it again; 0 if that cannot be done
    Id copy = 0;
    std::optional<Home> home;
  };

  // For each block and one of its successors, the phis of the second with the values that they take.
  using PhiInputs = std::vector<std::pair<Id, Id>>;

  void give_up(Error error) {
    if (status_) status_ = std::move(error);
  }

  // Finding a place for everything.

  void declare(Part& part) {
    const Routine& routine = part.routine;
    needs_.stacks |= part.is_recursive;
    if (part.is_recursive) part.frame.size_constant = editor_.new_id();
    if (!part.is_kernel) {
      for (const Instruction& parameter : routine.function->parameters) {
        values_[parameter.result()] = {
            .definition = &parameter, .part = &part, .home = add_home(part, parameter.operands[0])};
      }
      part.return_state = add_home(part, code_.word_type());
      const Id type = routine.function->definition.operands[0];
      if (facts_.types.layout(type)) part.return_value = storage_.add_value(type, nullptr);
    }
    for (std::size_t at = 0; at < routine.blocks.size(); ++at) {
      part.blocks[routine.blocks[at].label] = at;
      if (routine.loops[at].polls) part.turns[at] = add_home(part, code_.word_type());
      needs_.yields |= routine.loops[at].polls;
    }
    part.piece_ends.resize(routine.pieces.size());
    for (std::size_t at = 0; at < routine.pieces.size(); ++at) {
      const Piece& piece = routine.pieces[at];
      part.labels.push_back(editor_.new_id());
      part.regions[piece.region].pieces.push_back(at);
      needs_.warp_calls |= piece.pause == Pause::warp_call;
      for (const Instruction& instruction : piece.code) {
        if (has_result_type(instruction)) declare_value(part, at, instruction);
      }
    }
  }

  void declare_value(Part& part, std::size_t piece, const Instruction& definition) {
    Value value{&definition, &part, piece, cost_of(definition), editor_.new_id()};
    const Words& operands = definition.operands;
    if (definition.op == spv::OpVariable) {
      value.piece.reset();
      value.home = storage_.add_variable(layout_of_variable(definition), part.own_frame());
    } else if (definition.op == spv::OpPhi && part.routine.pieces[piece].region == piece) {
      value.piece.reset();
      value.home = add_home(part, operands[0]);
      const Id block = part.routine.blocks[part.routine.pieces[piece].block].label;
      for (std::size_t at = 2; at + 1 < operands.size(); at += 2) {
        phi_inputs_[{operands[at + 1], block}].emplace_back(definition.result(), operands[at]);
      }
    }
    values_[definition.result()] = value;
  }

  unsigned cost_of(Instruction instruction) const {
    if (instruction.op == spv::OpVariable || builtin_read_by(instruction)) return 1;
    if (!is_pure(instruction.op)) return 0;
    unsigned cost = 1;
    visit_inputs(instruction, facts_.opencl_set, [&](Id input) {
      const auto value = values_.find(input);
      if (value != values_.end()) cost += value->second.cost ? value->second.cost : kLongestRecomputation;
    });
    return cost <= kLongestRecomputation ? cost : 0;
  }

  std::optional<Word> builtin_read_by(const Instruction& instruction) const {
    if (instruction.op != spv::OpLoad) return std::nullopt;
    const auto builtin = analysis_.builtins.find(instruction.operands[2]);
    return builtin == analysis_.builtins.end() ? std::nullopt : std::optional(builtin->second);
  }

  Layout layout_of_variable(const Instruction& variable) {
    std::optional<Layout> layout = facts_.pointee_layout(variable.operands[0]);
    const auto original = parts_.copied_parameters.find(variable.result());
    const Id decorated = original == parts_.copied_parameters.end() ? variable.result() : original->second;
    for (const Instruction& note : facts_.decorations_of(decorated)) {
      if (!layout || !note.decorates_with(spv::DecorationAlignment)) continue;
      layout->alignment = std::max<std::uint64_t>(layout->alignment, note.operands.back());
    }
    return storage_.checked(layout);
  }

  Home add_home(Part& part, Id type) { return storage_.add_value(type, part.own_frame()); }

  // Reading and writing values.

  Id load(const Home& home) { return storage_.load(home, region_->thread, region_->frame); }
  void store(const Home& home, Id value) { storage_.store(home, value, region_->thread, region_->frame); }

  // The id that the current region has for a value of the original code.
  Id read(Id id) {
    const auto found = values_.find(id);
    if (found == values_.end()) return id;
    Value& value = found->second;
    if (value.part != part_) {
      give_up(fail(Errc::damaged, "a function uses a value of another"));
      return id;
    }
    if (value.piece && &region_of(*value.piece) == region_) return value.copy;
    const auto [known, is_new] = region_->fetched.try_emplace(id, id);
    Id& fetched = known->second;
    if (is_new) code_.insert_at(region_->top, [&] { fetched = fetch(value); });
    return fetched;
  }

  Region& region_of(std::size_t piece) { return part_->regions.at(part_->routine.pieces[piece].region); }

  Id fetch(Value& value) {
    const Instruction& definition = *value.definition;
    if (definition.op == spv::OpVariable) return address_of_variable(value);
    if (value.cost != 0 && depth_ < kLongestRecomputation) {
      ++depth_;
      const Id copy = editor_.new_id();
      copy_operation(definition, copy);
      --depth_;
      return copy;
    }
    if (!value.home) {
      value.home = add_home(*part_, definition.operands[0]);
      const Region& source = region_of(*value.piece);
      if (const std::optional<CodeWriter::Spot> end = part_->piece_ends[*value.piece]) {
        code_.insert_at(*end, [&] { storage_.store(*value.home, value.copy, source.thread, source.frame); });
      } else {
        give_up(fail(Errc::damaged, "a value is used before it is defined"));
      }
    }
    return load(*value.home);
  }

  Id address_of_variable(const Value& variable) {
    const Id address = storage_.variable_address(*variable.home, layout_of_variable(*variable.definition),
                                                 region_->thread, region_->frame);
    const std::optional<Pointer> pointer = facts_.types.pointer(variable.definition->operands[0]);
    return pointer ? scheduler_.as_cell(address, pointer->pointee).pointer : address;
  }

  // Copying the code.

  std::vector<Scheduler::Region> list_regions() {
    std::unordered_map<Id, std::vector<Word>> call_states;  // by callee
    for (const Function& function : parts_.functions) {
      for (const Piece& piece : parts_by_id_.at(function.id()).routine.pieces) {
        if (piece.pause == Pause::call)
          call_states[piece.code.front().operands[2]].push_back(state::at(piece.call_step));
      }
    }
    std::vector<Scheduler::Region> list;
    for (const Function& function : parts_.functions) {
      Part& part = parts_by_id_.at(function.id());
      for (auto& [first, region] : part.regions) {
        const Piece& piece = part.routine.pieces[first];
        std::vector<Word> states = first == 0 ? call_states[function.id()] : std::vector<Word>();
        states.push_back(state::at(piece.step) | (piece.pause == Pause::warp_call ? state::kInWarpCall : 0));
        if (first == part.routine.first_pieces[piece.block] && part.routine.blocks[piece.block].is_header()) {
          states.push_back(state::at(part.routine.loops[piece.block].repeat_step));
        }
        list.push_back(
            {states, [this, &part, own = &region](const Thread& thread) { copy_region(part, *own, thread); }});
      }
    }
    return list;
  }

  void copy_region(Part& part, Region& region, const Thread& thread) {
    part_ = &part;
    region_ = &region;
    region.thread = thread;
    if (part.is_recursive) {
      region.room = code_.load(scheduler_.stack_room(thread));
      region.frame = scheduler_.stack_address(region.room, thread);
    }
    code_.branch(part.labels[region.pieces.front()]);
    for (const std::size_t at : region.pieces) {
      const Piece& piece = part.routine.pieces[at];
      code_.start_block(part.labels[at]);
      if (at == piece.region) region.top = code_.mark();
      for (const Instruction& instruction : piece.code) copy_instruction(instruction, piece);
      part.piece_ends[at] = code_.mark();
      if (&piece == &part.routine.last_piece(piece.block)) {
        copy_terminator(piece.block);
      } else {
        pause_before(part.routine.pieces[at + 1]);
      }
    }
  }

  void copy_instruction(const Instruction& instruction, const Piece& piece) {
    if (is_dropped(instruction, facts_.opencl_set) || instruction.op == spv::OpControlBarrier) return;
    if (!has_result_type(instruction)) return copy_operation(instruction, 0);
    Value& value = values_.at(instruction.result());
    if (&instruction == piece.code.data() && piece.pause == Pause::warp_call) {
      value.copy = result_of_warp_call(instruction);
    } else if (&instruction == piece.code.data() && piece.pause == Pause::call) {
      const Home& returned = parts_by_id_.at(instruction.operands[2]).return_value;
      if (returned.type != 0) value.copy = load(returned);
    } else if (instruction.op == spv::OpVariable) {
      if (instruction.operands.size() > 3) code_.store({read(instruction.result())}, instruction.operands[3]);
    } else if (instruction.op == spv::OpPhi) {
      if (value.piece) copy_phi(instruction, value.copy, piece.block);
    } else {
      copy_operation(instruction, value.copy);
    }
  }

  void copy_operation(Instruction instruction, Id copy) {
    if (const std::optional<Word> kind = builtin_read_by(instruction)) {
      const Id value = scheduler_.builtin(*kind, instruction.operands[0], region_->thread);
      if (value == 0) give_up(fail(Errc::unsupported, "it reads the SPIR-V built-in ", *kind, ", which HIP lacks"));
      return code_.add(alias(instruction.operands[0], copy, value));
    }
    if (!visit_inputs(instruction, facts_.opencl_set, [&](Id& input) { input = read(input); })) {
      give_up(fail(Errc::unsupported, "it has an unknown instruction, opcode ", Word{instruction.op}));
    }
    if (copy != 0) {
      for (const Instruction& note : facts_.decorations_of(instruction.result())) {
        module_.annotations.emplace_back(note).operands[0] = copy;
      }
      instruction.operands[1] = copy;
    }
    code_.add(std::move(instruction));
  }

  // Within a region. An input is left out if its block cannot be reached, or never branches here.
  void copy_phi(const Instruction& phi, Id copy, std::size_t block) {
    const Routine& routine = part_->routine;
    Instruction kept{spv::OpPhi, {phi.operands[0], copy}};
    for (std::size_t at = 2; at + 1 < phi.operands.size(); at += 2) {
      const auto source = part_->blocks.find(phi.operands[at + 1]);
      if (source == part_->blocks.end()) continue;
      const std::vector<std::size_t>& successors = routine.blocks[source->second].successors;
      if (successors.size() == 1 && successors.front() != block) continue;
      const Id label = part_->labels[routine.first_pieces[source->second + 1] - 1];
      kept.operands.insert(kept.operands.end(), {read(phi.operands[at]), label});
    }
    code_.add(std::move(kept));
  }

  Id as_type(Id value, Id from, Id to) { return from == to ? value : code_.value(spv::OpBitcast, to, {value}); }

  Id result_of_warp_call(const Instruction& call) {
    const Thread& thread = region_->thread;
    if (call.op == spv::OpGroupIAdd) return scheduler_.sum_of_offers(thread);
    Id lane = read(call.operands[3]);
    if (call.op == spv::OpSubgroupShuffleXorINTEL)
      lane = code_.on_words(spv::OpBitwiseXor, lane, code_.narrow(thread.index));
    return as_type(scheduler_.offer_of(lane, thread), code_.word_type(), call.operands[0]);
  }

  // Leaving a region.

  void pause(Word state) { scheduler_.pause(code_.word(state), region_->thread); }

  void pause_before(const Piece& piece) {
    if (piece.pause == Pause::meeting) return pause(state::at(piece.step));
    if (piece.pause == Pause::barrier) return pause(state::at(piece.step) | state::kAtBarrier);
    const Instruction& call = piece.code.front();
    if (piece.pause == Pause::call) return enter(call, piece);
    if (call.op != spv::OpControlBarrier) {
      const Id offered = read(call.operands[call.op == spv::OpGroupIAdd ? 4 : 2]);
      scheduler_.offer(as_type(offered, call.operands[0], code_.word_type()), region_->thread);
    }
    pause(state::at(piece.step) | state::kInWarpCall);
  }

  void enter(const Instruction& call, const Piece& after) {
    const Part& callee = parts_by_id_.at(call.operands[2]);
    const Instructions& parameters = callee.routine.function->parameters;
    if (callee.is_kernel || parameters.size() + 3 != call.operands.size()) {
      return give_up(fail(Errc::damaged, "a call does not match its function"));
    }
    const Thread& thread = region_->thread;
    const Id frame = callee.is_recursive ? push_frame(callee) : 0;
    for (std::size_t at = 0; at < parameters.size(); ++at) {
      storage_.store(*values_.at(parameters[at].result()).home, read(call.operands[at + 3]), thread, frame);
    }
    storage_.store(callee.return_state, code_.word(state::at(after.step)), thread, frame);
    pause(state::at(after.call_step));
  }

  // A thread that has no room for it ends.
  Id push_frame(const Part& callee) {
    const Cell room = scheduler_.stack_room(region_->thread);
    const Id fits = editor_.new_id();
    code_.branch_if(code_.test(spv::OpUGreaterThanEqual, code_.load(room), callee.frame.size_constant), fits);
    scheduler_.report_overflow();
    pause(state::kEnded);
    code_.start_block(fits);
    code_.update(room, spv::OpISub, callee.frame.size_constant);
    return scheduler_.stack_address(code_.load(room), region_->thread);
  }

  void leave(const Instruction& terminator) {
    if (terminator.op == spv::OpReturnValue && part_->return_value.type != 0) {
      store(part_->return_value, read(terminator.operands[0]));
    }
    const Id state = load(part_->return_state);
    if (part_->is_recursive)
      code_.update(scheduler_.stack_room(region_->thread), spv::OpIAdd, part_->frame.size_constant);
    scheduler_.pause(state, region_->thread);
  }

  void copy_terminator(std::size_t block) {
    const Routine& routine = part_->routine;
    Instruction terminator = effective_terminator(routine.blocks[block], facts_);
    const std::vector<std::size_t> targets = facts_.targets_of(terminator);
    if (targets.empty()) {
      if (stops_.contains(routine.blocks[block].label)) scheduler_.report_failure();
      const bool returns = terminator.op == spv::OpReturn || terminator.op == spv::OpReturnValue;
      return returns && !part_->is_kernel ? leave(terminator) : pause(state::kEnded);
    }
    std::map<std::size_t, Id> exits;
    for (const std::size_t at : targets) {
      const std::size_t target = part_->blocks.at(terminator.operands[at]);
      const std::size_t piece = routine.first_pieces[target];
      if (routine.pieces[piece].pause == Pause::none) {
        terminator.operands[at] = part_->labels[piece];
      } else {
        if (!exits.contains(target)) exits[target] = editor_.new_id();
        terminator.operands[at] = exits[target];
      }
    }
    if (terminator.op != spv::OpBranch) terminator.operands[0] = read(terminator.operands[0]);
    code_.add(std::move(terminator));
    for (const auto& [target, label] : exits) {
      code_.start_block(label);
      go_to_region(block, target);
    }
  }

  void go_to_region(std::size_t from, std::size_t to) {
    const Routine& routine = part_->routine;
    // Every home that the region reads is read at its top, so one phi can feed another.
    for (const auto& [phi, input] : phi_inputs_[{routine.blocks[from].label, routine.blocks[to].label}]) {
      store(*values_.at(phi).home, read(input));
    }
    const Loop& loop = routine.loops[to];
    const std::size_t first = routine.first_pieces[to];
    if (from < to || from >= routine.blocks[to].loop_end) {
      if (loop.polls) store(part_->turns.at(to), code_.word(0));
      return pause(state::at(routine.pieces[first].step));
    }
    const Id goes_on = loop.pauses || !loop.polls ? editor_.new_id() : part_->labels[first];
    if (loop.polls) {
      const Home& turns = part_->turns.at(to);
      const Id turn = code_.on_words(spv::OpIAdd, load(turns), code_.word(1));
      store(turns, turn);
      const Id phase = code_.on_words(spv::OpUMod, turn, code_.word(kTurnsBetweenYields));
      code_.branch_if(code_.test(spv::OpINotEqual, phase, code_.word(0)), goes_on);
      pause(state::at(loop.repeat_step) | (loop.waits ? state::kWaiting : state::kYielded));
      if (!loop.pauses) return;
      code_.start_block(goes_on);
    }
    pause(state::at(loop.repeat_step));
  }

  Module& module_;
  Editor& editor_;
  const ThreadAnalysis& analysis_;
  const ModuleFacts& facts_;
  const StopLabels& stops_;
  KernelParts parts_;
  BlockKernel result_;
  CodeWriter code_;
  Scheduler scheduler_;

  Status status_;  // the first failure
  ThreadStorage storage_{facts_.types, code_, scheduler_, status_};
  Scheduler::Needs needs_;
  std::unordered_map<Id, Part> parts_by_id_;
  std::unordered_map<Id, Value> values_;
  std::map<std::pair<Id, Id>, PhiInputs> phi_inputs_;

  // What is being copied.
  Part* part_ = nullptr;
  Region* region_ = nullptr;
  unsigned depth_ = 0;  // of recomputation, which only a damaged module could take beyond its cost
};

}  // namespace

Result<BlockKernel> write_block_kernel(Module& module, Editor& editor, const ThreadAnalysis& analysis,
                                       const StopLabels& stops, const Function& kernel) {
  HFB_CHECK(analysis.check_schedulable(kernel.id()));
  return BlockKernelWriter(module, editor, analysis, stops, kernel).write();
}

}  // namespace hfb::spirv
