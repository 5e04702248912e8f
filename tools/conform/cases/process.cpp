// Exit, fork and threads.
#include <algorithm>

#include "tools/conform/cases.h"
#include "tools/conform/module.h"

namespace hfb::tool::conform {
namespace {

// The library's exit handler is older than any that the runtime registers on first use, so it runs after them.
void exit_with_a_used_library(CaseContext& context) {
  expect_equal(Library(context.library(context.bundle(1))).read_mark(), 1, "the mark of the image that ran");
}

void exit_with_a_late_library(CaseContext& context) {
  expect_mark(context.embed(2), 2);
  exit_with_a_used_library(context);
}

void exit_without_any_use(CaseContext& context) {
  Module module(context.embed(1));
  expect(module.handle() != nullptr, "__hipRegisterFatBinary returned null");
  module.kernel("read_mark");
  module.variable("counter");
  module.unregister_at_exit();
}

void exit_with_launches_in_flight(CaseContext& context) {
  Module module(context.embed(1));
  Symbol churn = module.kernel("churn");
  module.unregister_at_exit();
  static const Cell& cell = *new Cell(1);  // freeing it would wait for the device
  for (int i = 0; i < 8; ++i) expect_success(cell.launch(churn, {20000}), "hipLaunchKernel");
}

// As from the destructor of a global that was constructed before the runtime started. The calls may fail.
void calls_from_an_exit_handler(CaseContext& context) {
  Symbol kernel = new_symbol();
  static const Cell* cell = nullptr;
  at_exit([kernel] {
    (void)cell->launch(kernel);
    (void)hip::synchronize();
    delete cell;
  });
  Module module(context.embed(1));
  module.kernel("read_mark", kernel);
  module.unregister_at_exit();
  cell = new Cell;
  expect_mark(kernel, 1);
}

void fork_before_first_use(CaseContext& context) {
  Module module(context.embed(1));
  Symbol count = module.kernel("count");
  module.unregister_at_exit();
  in_forked_child([&] { expect_equal(result_of(count), 101, "the child's counter"); });
  expect_equal(result_of(count), 101, "the parent's counter");
}

void fork_after_first_use(CaseContext& context, const std::function<void(Symbol, const Cell&)>& in_child) {
  Module module(context.embed(1));
  Symbol add = module.kernel("add");
  module.unregister_at_exit();
  const Cell cell;
  expect_equal(result_of(add, {1, 2}), 3, "1 + 2");
  in_forked_child([&] { in_child(add, cell); });
  expect_equal(result_of(add, {3, 4}), 7, "3 + 4, in the parent,");
}

void child_only_exits(CaseContext& context) {
  fork_after_first_use(context, [](Symbol, const Cell&) {});
}

void child_launches(CaseContext& context) {
  fork_after_first_use(context, [](Symbol add, const Cell& cell) {
    if (cell.launch(add, {5, 6}) == hipSuccess) expect_equal(cell.read(), 11, "5 + 6, in the child,");
  });
}

// A second load of the image would show as a counter that starts again.
void race_for_first_launch(CaseContext& context) {
  const Module module(context.embed(1));
  Symbol count = module.kernel("count");
  std::vector<int> counts(kThreads);
  on_threads([&](int thread) { counts.at(static_cast<std::size_t>(thread)) = result_of(count); });
  std::ranges::sort(counts);
  int expected = 100;
  for (const int found : counts) expect_equal(found, ++expected, "one thread's count");
}

void register_launch_and_unload(CaseContext& context) {
  std::vector<const hfb_wrapper*> wrappers(kThreads);
  int mark = 0;
  for (const hfb_wrapper*& wrapper : wrappers) wrapper = context.embed(++mark);
  on_threads([&](int thread) {
    for (int round = 0; round < 5; ++round) expect_mark(wrappers.at(static_cast<std::size_t>(thread)), thread + 1);
  });
}

void libraries_come_and_go(CaseContext& context) {
  const Module module(context.embed(1));
  Symbol add = module.kernel("add");
  const Path path = context.library(context.bundle(2));
  on_threads([&](int thread) {
    for (int round = 0; round < 10; ++round) {
      if (thread == 0) {
        Library library(path);
        expect_equal(library.read_mark(), 2, "the mark of the image that ran");
        library.close();
      } else {
        expect_equal(result_of(add, {thread, round}), thread + round, "a sum");
      }
    }
  });
}

}  // namespace

Cases process_cases() {
  return {
      {"exit/library-opened-before-first-use", "C21", exit_with_a_used_library},
      {"exit/library-opened-after-first-use", "C21", exit_with_a_late_library},
      {"exit/without-any-use", "C21", exit_without_any_use},
      {"exit/launches-in-flight", "R11", exit_with_launches_in_flight},
      {"exit/calls-from-a-handler", "R11", calls_from_an_exit_handler},
      {"fork/before-first-use", "R12", fork_before_first_use},
      {"fork/child-only-exits", "R12", child_only_exits},
      {"fork/child-launches", "R12", child_launches},
      {"threads/race-for-first-launch", "C22", race_for_first_launch},
      {"threads/libraries-come-and-go", "C22", libraries_come_and_go},
      {"threads/register-launch-and-unload", "R13", register_launch_and_unload},
  };
}

}  // namespace hfb::tool::conform
