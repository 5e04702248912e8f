// What dlclose does to a fat binary.

#include "tools/conform/cases.h"
#include "tools/conform/module.h"

namespace hfb::tool::conform {
namespace {

void reopened_library_starts_afresh(CaseContext& context) {
  const Path path = context.library(context.bundle(1));
  for (int round = 0; round < 3; ++round) {
    Library library(path);
    expect_equal(library.count(), 101, "the counter of a newly opened library");
    expect_equal(library.count(), 102, "the counter");
    library.close();
  }
}

// The loader tends to put the next library where the last one was.
void another_library_takes_its_place(CaseContext& context) {
  for (const int mark : {1, 2, 3}) {
    Library library(context.library(context.bundle(mark)));
    expect_equal(library.read_mark(), mark, "the mark of the image that ran");
    library.close();
  }
}

void other_libraries_keep_their_state(CaseContext& context) {
  Library first(context.library(context.bundle(1)));
  const Library second(context.library(context.bundle(2)));
  expect_equal(second.count(), 101, "the counter");
  expect_equal(first.read_mark(), 1, "the mark of the image that ran");
  first.close();
  expect_equal(second.count(), 102, "the counter, after another library was closed,");
}

void closed_before_first_use(CaseContext& context) {
  const Path other = context.library(context.bundle(2));
  Library unused(context.library(context.bundle(1)));
  const Library used(other);
  unused.close();
  expect_equal(used.read_mark(), 2, "the mark of the image that ran");
}

void new_bundle_at_the_same_addresses(CaseContext& context) {
  const auto bundle = context.map(context.bundle(1));
  const hfb_wrapper* wrapper = CaseContext::wrap(bundle);
  Symbol kernel = new_symbol();
  expect_mark(Module(wrapper).kernel("read_mark", kernel), 1);
  context.map(context.bundle(2), 0, bundle);
  expect_mark(Module(wrapper).kernel("read_mark", kernel), 2);
}

void new_names_at_the_same_addresses(CaseContext& context) {
  Symbol kernel = new_symbol();
  Symbol variable = new_symbol();
  Module first(context.embed(1));
  expect_equal(read_variable(first.variable("counter", sizeof(int), variable)), 100, "the counter");
  expect_equal(result_of(first.kernel("count", kernel)), 101, "the counter");
  first.unregister();

  const Module second(context.embed(2));
  expect_equal(result_of(second.kernel("sum_table", kernel)), 10, "the result of the kernel now at that address");
  expect_equal(read_variable(second.variable("mark", sizeof(int), variable)), 2, "the variable now at that address");
}

void launch_after_unload(CaseContext& context) {
  Module module(context.embed(1));
  Symbol kernel = module.kernel("read_mark");
  Symbol variable = module.variable("counter");
  expect_mark(kernel, 1);
  module.unregister();
  expect_refusal(kernel, "a kernel that has been unregistered");
  int* address = nullptr;
  expect(hip::get_symbol_address(&address, variable) != hipSuccess, "an unregistered variable still has an address");
}

void launches_in_flight(CaseContext& context) {
  constexpr int kLaunches = 8;
  constexpr int kRounds = 20000;
  const auto bundle = context.map(context.bundle(1));
  Module module(CaseContext::wrap(bundle));
  Symbol churn = module.kernel("churn");
  const Cell cell(1);
  for (int i = 0; i < kLaunches; ++i) expect_success(cell.launch(churn, {kRounds}), "hipLaunchKernel");
  module.unregister();
  CaseContext::hide(bundle);

  unsigned state = 1;
  for (int i = 0; i < kLaunches * kRounds; ++i) state = (state ^ state >> 15) * 1664525 + 1013904223;
  expect_equal(cell.read(), static_cast<int>(state), "the result of the launches");
}

void null_handle(CaseContext& context) {
  hip::unregister_fat_binary(nullptr);
  expect_mark(context.embed(1), 1);
}

void unregistered_twice(CaseContext& context) {
  const Module other(context.embed(2));
  Symbol other_kernel = other.kernel("read_mark");
  const Module module(context.embed(1));
  expect_mark(module.kernel("read_mark"), 1);
  hip::unregister_fat_binary(module.handle());
  hip::unregister_fat_binary(module.handle());
  expect_mark(other_kernel, 2);
}

}  // namespace

Cases unload_cases() {
  return {
      {"unload/reopened-library-starts-afresh", "C19", reopened_library_starts_afresh},
      {"unload/another-library-takes-its-place", "C19", another_library_takes_its_place},
      {"unload/new-bundle-at-the-same-addresses", "C19", new_bundle_at_the_same_addresses},
      {"unload/new-names-at-the-same-addresses", "C19", new_names_at_the_same_addresses},
      {"unload/before-first-use", "C19", closed_before_first_use},
      {"unload/other-libraries-keep-their-state", "C20", other_libraries_keep_their_state},
      {"unload/launch-afterwards", "R8", launch_after_unload},
      {"unload/launches-in-flight", "R9", launches_in_flight},
      {"unload/null-handle", "R10", null_handle},
      {"unload/twice", "R10", unregistered_twice},
  };
}

}  // namespace hfb::tool::conform
