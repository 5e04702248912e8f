#include "backends/spirv/threads/scheduler.h"

#include <cstddef>

#include "backends/spirv/rewrite.h"

namespace hfb::spirv {
namespace {

// Lanes of one warp that wait for each other hang an AMD GPU. Here they are let apart, except at warp calls, once lanes
// have been held for this many yields of waiting ones in one block.
constexpr std::uint64_t kMostStalls = 1 << 19;

constexpr Word kParked = state::kHeld | state::kYielded | state::kWaiting;

// It changes no index in a block, but tells the driver's optimiser that arithmetic on one cannot overflow.
constexpr std::uint64_t kIndexMask = 2 * kLargestCpuBlock - 1;

}  // namespace

Scheduler::Scheduler(Module& module, CodeWriter& code, Function& kernel) : code_(code) {
  Editor& editor = code.editor();
  editor.require(spv::CapabilityInt64Atomics);
  editor.require(spv::CapabilityGenericPointer);
  bytes_ = code.private_pointer(editor.integer_type(8));
  const Id memory = editor.pointer_type(spv::StorageClassCrossWorkgroup, editor.integer_type(8));
  counters_ = add_parameter(kernel, editor.pointer_type(spv::StorageClassCrossWorkgroup, number_));
  const Id values = add_parameter(kernel, memory);
  const Id variables = add_parameter(kernel, memory);
  for (const Id own : {values, variables}) {
    module.annotations.push_back(
        {spv::OpDecorate, {own, spv::DecorationFuncParamAttr, spv::FunctionParameterAttributeNoAlias}});
  }
  workers_ = add_parameter(kernel, number_);
  batch_ = add_parameter(kernel, number_);
  const Id value_share = add_parameter(kernel, number_);
  const Id variable_share = add_parameter(kernel, number_);
  stack_size_ = add_parameter(kernel, number_);
  for (Id& size : block_)
    size = code.on_numbers(spv::OpBitwiseAnd, add_parameter(kernel, number_), code.number(kIndexMask));
  for (Id& size : blocks_) size = add_parameter(kernel, number_);
  editor.update_type(kernel);

  const Id worker = increment(offsetof(Workers, started));
  values_ = own_share(values, value_share, worker);
  variables_ = own_share(variables, variable_share, worker);
  threads_ = code.on_numbers(spv::OpIMul, block_[0], code.on_numbers(spv::OpIMul, block_[1], block_[2]));
  warps_ = code.on_numbers(spv::OpUDiv, code.on_numbers(spv::OpIAdd, threads_, code.number(kWarpSize - 1)),
                           code.number(kWarpSize));
  const Id all_stacks = code.on_numbers(spv::OpIMul, threads_, stack_size_);
  stacks_ = offset_by(variables_, code.on_numbers(spv::OpISub, variable_share, all_stacks));
  states_ = add_column(word_, {sizeof(Word), sizeof(Word)});
  next_state_ = code.local(word_, code.word(0));
  stalls_ = code.local(number_, code.number(0));
}

Id Scheduler::add_parameter(Function& kernel, Id type) {
  return kernel.parameters.emplace_back(Instruction{spv::OpFunctionParameter, {type, code_.editor().new_id()}})
      .result();
}

// On a CPU all storage classes are one memory, so this can stand in for the threads' private memory.
Id Scheduler::own_share(Id memory, Id share, Id worker) {
  Editor& editor = code_.editor();
  const Id generic = editor.pointer_type(spv::StorageClassGeneric, editor.integer_type(8));
  const Id start =
      code_.value(spv::OpGenericCastToPtr, bytes_, {code_.value(spv::OpPtrCastToGeneric, generic, {memory})});
  return offset_by(start, code_.on_numbers(spv::OpIMul, worker, share));
}

Id Scheduler::counter(std::size_t offset) {
  const Id type = code_.editor().pointer_type(spv::StorageClassCrossWorkgroup, number_);
  return code_.value(spv::OpInBoundsPtrAccessChain, type, {counters_, code_.number(offset / sizeof(std::uint64_t))});
}

Id Scheduler::increment(std::size_t offset, std::uint64_t by) {
  constexpr Word kOrder =
      Word{spv::MemorySemanticsSequentiallyConsistentMask} | spv::MemorySemanticsCrossWorkgroupMemoryMask;
  return code_.value(spv::OpAtomicIAdd, number_,
                     {counter(offset), code_.word(spv::ScopeDevice), code_.word(kOrder), code_.number(by)});
}

Id Scheduler::has(Id state, Word flags) {
  return code_.test(spv::OpINotEqual, code_.on_words(spv::OpBitwiseAnd, state, code_.word(flags)), code_.word(0));
}

Id Scheduler::offset_by(Id address, Id bytes) {
  return code_.value(spv::OpInBoundsPtrAccessChain, bytes_, {address, bytes});
}

Cell Scheduler::as_cell(Id address, Id type) {
  const Id pointer = code_.private_pointer(type);
  return {pointer == bytes_ ? address : code_.value(spv::OpBitcast, pointer, {address}), type};
}

Column Scheduler::add_column(Id type, Layout layout) {
  const Column column{type, align_up(plan_.value_size, layout.alignment)};
  plan_.value_size = column.offset + layout.size;
  return column;
}

Cell Scheduler::cell(Column column, Id thread) {
  const Cell first = as_cell(offset_by(values_, code_.number(column.offset * kValueArrayLength)), column.type);
  return {code_.value(spv::OpInBoundsPtrAccessChain, code_.private_pointer(column.type), {first.pointer, thread}),
          column.type};
}

std::uint64_t Scheduler::add_variable(Layout layout) {
  const std::uint64_t offset = align_up(plan_.variable_size, layout.alignment);
  plan_.variable_size = offset + align_up(layout.size, layout.alignment);
  return offset;
}

Id Scheduler::variable_address(std::uint64_t offset, Layout layout, const Thread& thread) {
  const Id first = offset_by(variables_, code_.on_numbers(spv::OpIMul, threads_, code_.number(offset)));
  const Id stride = code_.number(align_up(layout.size, layout.alignment));
  return offset_by(first, code_.on_numbers(spv::OpIMul, thread.index, stride));
}

Id Scheduler::stack_address(Id room, const Thread& thread) {
  return offset_by(offset_by(stacks_, code_.on_numbers(spv::OpIMul, thread.index, stack_size_)), room);
}

void Scheduler::report_overflow() {
  increment(offsetof(Workers, stack_overflowed));
  report_failure();
}

void Scheduler::report_failure() {
  increment(offsetof(Workers, failures));
  may_fail_ = true;
}

Id Scheduler::builtin(Word kind, Id type, const Thread& thread) {
  const auto vector = [&](const auto& component) {
    Id whole = code_.value(spv::OpUndef, type, {});
    for (Word axis = 0; axis < 3; ++axis)
      whole = code_.value(spv::OpCompositeInsert, type, {component(axis), whole, axis});
    return whole;
  };
  const auto scalar = [&](Id number) {
    return type == number_ ? number : code_.value(spv::OpUConvert, type, {number});
  };
  const auto in_threads = [&](Id blocks, Word axis) { return code_.on_numbers(spv::OpIMul, blocks, block_[axis]); };
  switch (kind) {
    case spv::BuiltInLocalInvocationId: return vector([&](Word axis) { return thread.place[axis]; });
    case spv::BuiltInWorkgroupId: return vector([&](Word axis) { return block_place_[axis]; });
    case spv::BuiltInWorkgroupSize: return vector([&](Word axis) { return block_[axis]; });
    case spv::BuiltInNumWorkgroups: return vector([&](Word axis) { return blocks_[axis]; });
    case spv::BuiltInGlobalSize: return vector([&](Word axis) { return in_threads(blocks_[axis], axis); });
    case spv::BuiltInGlobalInvocationId:
      return vector([&](Word axis) {
        return code_.on_numbers(spv::OpIAdd, in_threads(block_place_[axis], axis), thread.place[axis]);
      });
    case spv::BuiltInLocalInvocationIndex: return scalar(thread.index);
    case spv::BuiltInSubgroupMaxSize: return scalar(code_.number(kWarpSize));
    case spv::BuiltInNumSubgroups: return scalar(warps_);
    case spv::BuiltInSubgroupId: return scalar(code_.on_numbers(spv::OpUDiv, thread.index, code_.number(kWarpSize)));
    case spv::BuiltInSubgroupLocalInvocationId:
      return scalar(code_.on_numbers(spv::OpUMod, thread.index, code_.number(kWarpSize)));
    default: return 0;
  }
}

void Scheduler::pause(Id state, const Thread& thread) {
  code_.store(next_state_, state);
  code_.branch(thread.paused);
}

Id Scheduler::offer_of(Id lane, const Thread& thread) {
  const Id first = code_.on_numbers(spv::OpBitwiseAnd, thread.index, code_.number(~std::uint64_t{kWarpSize - 1}));
  const Id within = code_.widen(code_.on_words(spv::OpUMod, lane, code_.word(kWarpSize)));
  return code_.load(cell(exchanged_, code_.on_numbers(spv::OpIAdd, first, within)));
}

Id Scheduler::sum_of_offers(const Thread& thread) {
  return code_.load(cell(sums_, code_.on_numbers(spv::OpUDiv, thread.index, code_.number(kWarpSize))));
}

void Scheduler::write(Word first_state, const std::vector<Region>& regions, Needs needs) {
  needs_ = needs;
  if (needs.warp_calls) {
    for (Column* column : {&offered_, &exchanged_, &sums_}) *column = add_column(word_, {sizeof(Word), sizeof(Word)});
  }
  if (needs.stacks) stack_room_ = add_column(number_, {sizeof(std::uint64_t), sizeof(std::uint64_t)});

  const Id blocks = code_.on_numbers(spv::OpIMul, blocks_[0], code_.on_numbers(spv::OpIMul, blocks_[1], blocks_[2]));
  has_pauses_ = regions.size() > 1;
  Id first = 0;
  const auto take_batch = [&] {
    first = code_.on_numbers(spv::OpIMul, increment(offsetof(Workers, batches_taken)), batch_);
    return code_.test(spv::OpULessThan, first, blocks);
  };
  code_.repeat_while(take_batch, [&] {
    code_.count(first, code_.least(number_, code_.on_numbers(spv::OpIAdd, first, batch_), blocks), [&](Id block) {
      locate_block(block);
      if (!has_pauses_) return run_without_pause(regions.front());
      start_threads(first_state);
      run_rounds(regions);
    });
  });

  const Id finished = code_.on_numbers(spv::OpIAdd, increment(offsetof(Workers, finished)), code_.number(1));
  code_.when(code_.test(spv::OpIEqual, finished, workers_), [&] {
    for (const std::size_t offset : {offsetof(Workers, started), offsetof(Workers, finished),
                                     offsetof(Workers, batches_taken), offsetof(Workers, failures)}) {
      code_.store({counter(offset)}, code_.number(0));
    }
  });
  code_.add({spv::OpReturn});
}

void Scheduler::for_each_warp(const std::function<void(Id, Id, Id)>& write_body) {
  code_.count(code_.number(0), warps_, [&](Id warp) {
    const Id first = code_.on_numbers(spv::OpIMul, warp, code_.number(kWarpSize));
    write_body(warp, first, code_.on_numbers(spv::OpIAdd, first, code_.number(kWarpSize)));
  });
}

void Scheduler::locate_block(Id number) {
  for (std::size_t axis = 0; axis < block_place_.size(); ++axis) {
    block_place_[axis] = code_.on_numbers(spv::OpUMod, number, blocks_[axis]);
    number = code_.on_numbers(spv::OpUDiv, number, blocks_[axis]);
  }
}

void Scheduler::run_without_pause(const Region& region) {
  code_.count(code_.number(0), block_[2], [&](Id z) {
    code_.count(code_.number(0), block_[1], [&](Id y) {
      const Id row = code_.on_numbers(spv::OpIAdd, code_.on_numbers(spv::OpIMul, z, block_[1]), y);
      run_region(region, code_.on_numbers(spv::OpIMul, row, block_[0]), code_.number(0), block_[0],
                 {.place = {0, y, z}});
    });
  });
}

void Scheduler::start_threads(Word first_state) {
  code_.count(code_.number(0), threads_, [&](Id thread) {
    code_.store(cell(states_, thread), code_.word(first_state));
    if (needs_.stacks) code_.store(cell(stack_room_, thread), stack_size_);
  });
  if (needs_.warp_calls || needs_.yields) {
    // The lanes that the last warp lacks.
    code_.count(threads_, code_.on_numbers(spv::OpIMul, warps_, code_.number(kWarpSize)),
                [&](Id thread) { code_.store(cell(states_, thread), code_.word(state::kEnded)); });
  }
  if (!needs_.yields) return;
  // Once patience has run out, the other blocks of the launch are spared the delay.
  code_.when(code_.test(spv::OpULessThan, code_.load(stalls_), code_.number(kMostStalls)),
             [&] { code_.store(stalls_, code_.number(0)); });
}

void Scheduler::run_rounds(const std::vector<Region>& regions) {
  const Id round = code_.editor().new_id();
  const Id end = code_.editor().new_id();
  code_.continue_at(round);
  Census census = take_census(code_.number(0), threads_);
  if (needs_.yields) {
    code_.when(has(census.combined, state::kYielded | state::kWaiting), [&] { hold_warps_that_yielded(); });
    census = take_census(code_.number(0), threads_);
  }
  code_.branch_if(has(census.lowest, state::kEnded), end);

  // If every thread is at one place, as is usual, there is no need to look at their states again.
  const Id is_unanimous = code_.test(spv::OpIEqual, census.lowest, census.combined);
  const Id is_split = code_.test(spv::OpINotEqual, census.lowest, census.combined);
  const Id none_can_run = code_.test(spv::OpLogicalAnd, is_split, has(census.lowest, kParked | state::kAtBarrier));
  const Id releasing = code_.editor().new_id();
  const Id round_end = code_.editor().new_id();
  code_.branch_if(none_can_run, releasing);

  const Id chosen = code_.on_words(spv::OpBitwiseAnd, census.lowest, code_.word(state::kHeld - 1));
  if (needs_.warp_calls) code_.when(has(chosen, state::kInWarpCall), [&] { exchange_offers(chosen); });
  run_rows(chosen, is_unanimous, regions);
  code_.branch(round_end);

  code_.start_block(releasing);
  release(census);
  code_.continue_at(round_end);
  if (needs_.yields && may_fail_) {
    code_.when(has(census.lowest, kParked), [&] {
      code_.branch_if(code_.test(spv::OpINotEqual, increment(offsetof(Workers, failures), 0), code_.number(0)), end);
    });
  }
  code_.branch(round);
  code_.start_block(end);
}

Scheduler::Census Scheduler::take_census(Id first, Id end) {
  const Cell lowest = code_.local(word_, code_.word(state::kEnded));
  const Cell combined = code_.local(word_, code_.word(0));
  code_.count(first, end, [&](Id thread) {
    const Id state = state_of(thread);
    code_.store(lowest, code_.least(word_, code_.load(lowest), state));
    code_.update(combined, spv::OpBitwiseOr, state);
  });
  return {code_.load(lowest), code_.load(combined)};
}

void Scheduler::hold_warps_that_yielded() {
  const Id is_patient = code_.test(spv::OpULessThan, code_.load(stalls_), code_.number(kMostStalls));
  for_each_warp([&](Id, Id first, Id end) {
    const Id combined = take_census(first, end).combined;
    code_.when(has(combined, state::kYielded | state::kWaiting), [&] {
      const Id holds_all = code_.test(spv::OpLogicalOr, is_patient, has(combined, state::kYielded));
      code_.count(first, end, [&](Id thread) {
        const Id state = state_of(thread);
        const Id could_run = code_.test(spv::OpULessThan, state, code_.word(state::kHeld));
        const Id must_stay = code_.test(spv::OpLogicalOr, holds_all, has(state, state::kInWarpCall));
        const Id held = code_.on_words(spv::OpBitwiseOr, state, code_.word(state::kHeld));
        code_.store(cell(states_, thread),
                    code_.choose(word_, code_.test(spv::OpLogicalAnd, could_run, must_stay), held, state));
      });
    });
  });
}

// Lets the parked threads go on, or if there are none, those at barriers.
void Scheduler::release(Census census) {
  const Id kept =
      code_.choose(word_, has(census.lowest, kParked), code_.word(~kParked), code_.word(~state::kAtBarrier));
  const Cell waiting = code_.local(word_, code_.word(0));
  code_.count(code_.number(0), threads_, [&](Id thread) {
    const Id state = state_of(thread);
    code_.update(waiting, spv::OpIAdd, code_.choose(word_, has(state, state::kWaiting), code_.word(1), code_.word(0)));
    code_.store(cell(states_, thread), code_.on_words(spv::OpBitwiseAnd, state, kept));
  });
  if (!needs_.yields) return;
  code_.when(has(census.combined, state::kHeld),
             [&] { code_.update(stalls_, spv::OpIAdd, code_.widen(code_.load(waiting))); });
}

// The offers are copied, since a lane may make its next one before the lanes after it have read this one.
void Scheduler::exchange_offers(Id state) {
  for_each_warp([&](Id warp, Id first, Id end) {
    const Cell sum = code_.local(word_, code_.word(0));
    code_.count(first, end, [&](Id thread) {
      const Id takes_part = code_.test(spv::OpIEqual, state_of(thread), state);
      const Id word = code_.choose(word_, takes_part, code_.load(cell(offered_, thread)), code_.word(0));
      code_.store(cell(exchanged_, thread), word);
      code_.update(sum, spv::OpIAdd, word);
    });
    code_.store(cell(sums_, warp), code_.load(sum));
  });
}

// Finds the runs of neighbours that are in `state`. A run ends with its row, so that only x changes within it.
void Scheduler::run_rows(Id state, Id is_unanimous, const std::vector<Region>& regions) {
  const Id is_split = code_.value(spv::OpLogicalNot, code_.bool_type(), {is_unanimous});
  const auto takes_part = [&](Id thread) { return code_.test(spv::OpIEqual, state_of(thread), state); };
  const Id all = code_.narrow(threads_);
  const Cell lowest = code_.local(word_, code_.choose(word_, is_split, all, code_.word(0)));
  const Cell beyond = code_.local(word_, code_.choose(word_, is_split, code_.word(0), all));
  code_.count(code_.number(0), code_.choose(number_, is_split, threads_, code_.number(0)), [&](Id thread) {
    const Id is_in = takes_part(thread);
    const Id index = code_.narrow(thread);
    const Id after = code_.on_words(spv::OpIAdd, index, code_.word(1));
    code_.store(lowest, code_.least(word_, code_.load(lowest), code_.choose(word_, is_in, index, all)));
    code_.store(beyond, code_.greatest(word_, code_.load(beyond), code_.choose(word_, is_in, after, code_.word(0))));
  });

  const Id end = code_.widen(code_.load(beyond));
  const Cell next = code_.local(number_, code_.widen(code_.load(lowest)));
  const Id first_row = code_.on_numbers(spv::OpUDiv, code_.load(next), block_[0]);
  const Cell row_start = code_.local(number_, code_.on_numbers(spv::OpIMul, first_row, block_[0]));
  const Cell y = code_.local(number_, code_.on_numbers(spv::OpUMod, first_row, block_[1]));
  const Cell z = code_.local(number_, code_.on_numbers(spv::OpUDiv, first_row, block_[1]));
  const auto is_below = [&](Id limit) { return code_.test(spv::OpULessThan, code_.load(next), limit); };
  const auto run_some = [&] {
    const Id start = code_.load(row_start);
    const Id row_end = code_.on_numbers(spv::OpIAdd, start, block_[0]);
    const Cell first = code_.local(number_, code_.load(next));
    code_.store(next, row_end);
    code_.when(is_split, [&] {
      const Id limit = code_.least(number_, row_end, end);
      const auto skip = [&](spv::Op comparison) {
        code_.repeat_while(
            [&] {
              const Id goes_on = code_.test(comparison, state_of(code_.load(next)), state);
              return code_.test(spv::OpLogicalAnd, is_below(limit), goes_on);
            },
            [&] { code_.update(next, spv::OpIAdd, code_.number(1)); });
      };
      code_.store(next, code_.load(first));
      skip(spv::OpINotEqual);
      code_.store(first, code_.load(next));
      skip(spv::OpIEqual);
    });
    run_threads(state, start, code_.load(first), code_.load(next), {.place = {0, code_.load(y), code_.load(z)}},
                regions);
    code_.when(code_.test(spv::OpIEqual, code_.load(next), row_end), [&] {
      code_.store(row_start, row_end);
      code_.update(y, spv::OpIAdd, code_.number(1));
      code_.when(code_.test(spv::OpIEqual, code_.load(y), block_[1]), [&] {
        code_.store(y, code_.number(0));
        code_.update(z, spv::OpIAdd, code_.number(1));
      });
    });
  };
  code_.repeat_while([&] { return is_below(end); }, run_some);
}

void Scheduler::run_threads(Id state, Id row_start, Id first, Id end, Thread thread,
                            const std::vector<Region>& regions) {
  Editor& editor = code_.editor();
  const auto bounded = [&](Id index) { return code_.on_numbers(spv::OpBitwiseAnd, index, code_.number(kIndexMask)); };
  const Id first_x = bounded(code_.on_numbers(spv::OpISub, first, row_start));
  const Id end_x = bounded(code_.on_numbers(spv::OpISub, end, row_start));
  for (Id& index : std::span(thread.place).subspan(1)) index = bounded(index);

  const Id done = editor.new_id();
  Instruction dispatch{spv::OpSwitch, {state, done}};
  std::vector<Id> labels;
  for (const Region& region : regions) {
    labels.push_back(editor.new_id());
    for (const Word entry : region.states) dispatch.operands.insert(dispatch.operands.end(), {entry, labels.back()});
  }
  code_.add(std::move(dispatch));
  for (std::size_t at = 0; at < regions.size(); ++at) {
    code_.start_block(labels[at]);
    run_region(regions[at], row_start, first_x, end_x, thread);
    code_.branch(done);
  }
  code_.start_block(done);
}

void Scheduler::run_region(const Region& region, Id row_start, Id first_x, Id end_x, Thread thread) {
  code_.count(first_x, end_x, [&](Id x) {
    thread.place[0] = x;
    thread.index = code_.on_numbers(spv::OpIAdd, row_start, x);
    thread.paused = code_.editor().new_id();
    region.write(thread);
    code_.start_block(thread.paused);
    if (has_pauses_) code_.store(cell(states_, thread.index), code_.load(next_state_));
  });
}

}  // namespace hfb::spirv
