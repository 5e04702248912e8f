// The sequences of calls that each link mode makes, and the duplicates that linking brings.

#include "tools/conform/cases.h"
#include "tools/conform/module.h"

namespace hfb::tool::conform {
namespace {

// Without -fgpu-rdc each file has a bundle, and so a copy of every variable.
void file_by_file(CaseContext& context) {
  Module first(context.embed(1));
  Symbol first_count = first.kernel("count");
  first.variable("counter");
  first.unregister_at_exit();
  Module second(context.embed(2));
  Symbol second_count = second.kernel("count");
  Symbol second_counter = second.variable("counter");
  second.unregister_at_exit();

  expect_equal(result_of(first_count), 101, "the first file's counter");
  expect_equal(result_of(first_count), 102, "the first file's counter");
  expect_equal(result_of(second_count), 101, "the second file's counter");
  expect_equal(read_variable(second_counter), 101, "the second file's counter, read by the host,");
}

// With -fgpu-rdc the files share a handle, and others' constructors may run between theirs.
void shared_handle(CaseContext& context) {
  Module shared(context.embed(1));
  Symbol count = shared.kernel("count");
  const Module between(context.embed(2));
  Symbol between_mark = between.kernel("read_mark");
  Symbol shared_mark = shared.kernel("read_mark");
  Symbol counter = shared.variable("counter");
  shared.unregister_at_exit();

  expect_mark(shared_mark, 1);
  expect_mark(between_mark, 2);
  expect_equal(result_of(count), 101, "the counter");
  expect_equal(read_variable(counter), 101, "the counter, as the second file reads it,");
}

void more_files_after_a_launch(CaseContext& context) {
  const Module shared(context.embed(1));
  expect_equal(result_of(shared.kernel("count")), 101, "the counter");
  expect_mark(shared.kernel("read_mark"), 1);
  expect_equal(read_variable(shared.variable("counter")), 101, "the counter, as a later file reads it,");
}

// The new driver walks one table, in which kernels and variables are mixed, and aligns its bundle to only 16.
void entry_table(CaseContext& context) {
  Module module(CaseContext::wrap(context.map(context.bundle(1), 16)));
  Symbol counter = module.variable("counter");
  Symbol count = module.kernel("count");
  module.constant("table", 4 * sizeof(int));
  Symbol sum = module.kernel("sum_table");
  module.unregister_at_exit();

  expect_equal(result_of(count), 101, "the counter");
  expect_equal(read_variable(counter), 101, "the counter, read by the host,");
  expect_equal(result_of(sum), 10, "the sum of the table");
}

void kernel_twice_on_one_handle(CaseContext& context) {
  const Module module(context.embed(1));
  expect_mark(module.kernel("read_mark", module.kernel("read_mark")), 1);
}

// Either may run, since the language makes them the same.
void kernel_in_two_fat_binaries(CaseContext& context) {
  const Module first(context.embed(1));
  Symbol kernel = first.kernel("add");
  const Module second(context.embed(2));
  second.kernel("add", kernel);
  expect_equal(result_of(kernel, {1, 2}), 3, "1 + 2");
}

void variable_in_two_fat_binaries(CaseContext& context) {
  const Module first(context.embed(1));
  Symbol counter = first.variable("counter");
  const Module second(context.embed(2));
  second.variable("counter", sizeof(int), counter);
  expect_equal(read_variable(counter), 100, "the counter");
}

void one_name_for_two_kernels(CaseContext& context) {
  const Module first(context.embed(1));
  Symbol first_kernel = first.kernel("read_mark");
  const Module second(context.embed(2));
  expect_mark(second.kernel("read_mark"), 2);
  expect_mark(first_kernel, 1);
}

void two_wrappers_for_one_bundle(CaseContext& context) {
  const auto bundle = context.map(context.bundle(1));
  Module first(CaseContext::wrap(bundle));
  Symbol first_kernel = first.kernel("read_mark");
  const Module second(CaseContext::wrap(bundle));
  Symbol second_kernel = second.kernel("add");
  expect_mark(first_kernel, 1);
  first.unregister();
  expect_equal(result_of(second_kernel, {1, 2}), 3, "1 + 2");
}

void duplicate_outlives_the_first(CaseContext& context) {
  const auto bundle = context.map(context.bundle(1));
  Module first(CaseContext::wrap(bundle));
  Symbol kernel = first.kernel("read_mark");
  expect_mark(kernel, 1);
  const Module second(context.embed(2));
  second.kernel("read_mark", kernel);
  first.unregister();
  CaseContext::hide(bundle);
  expect_mark(kernel, 2);
}

void first_outlives_the_duplicate(CaseContext& context) {
  const Module first(context.embed(1));
  Symbol kernel = first.kernel("read_mark");
  Module(context.embed(2)).kernel("read_mark", kernel);
  expect_mark(kernel, 1);
}

void duplicate_has_the_only_code(CaseContext& context) {
  const Module first(context.embed(context.bundle(context.foreign_entries())));
  Symbol kernel = first.kernel("read_mark");
  const Module second(context.embed(2));
  expect_mark(second.kernel("read_mark", kernel), 2);
}

}  // namespace

Cases linking_cases() {
  return {
      {"link/file-by-file", "C12", file_by_file},
      {"link/rdc-shared-handle", "C13", shared_handle},
      {"link/rdc-more-files-after-a-launch", "C13", more_files_after_a_launch},
      {"link/rdc-entry-table", "C13", entry_table},
      {"duplicate/kernel-twice-on-one-handle", "C14", kernel_twice_on_one_handle},
      {"duplicate/kernel-in-two-fat-binaries", "C14", kernel_in_two_fat_binaries},
      {"duplicate/variable-in-two-fat-binaries", "C14", variable_in_two_fat_binaries},
      {"duplicate/two-wrappers-for-one-bundle", "C14", two_wrappers_for_one_bundle},
      {"duplicate/one-name-for-two-kernels", "C12", one_name_for_two_kernels},
      {"duplicate/first-outlives-second", "C20", first_outlives_the_duplicate},
      {"duplicate/second-outlives-first", "R7", duplicate_outlives_the_first},
      {"duplicate/second-has-the-only-code", "R7", duplicate_has_the_only_code},
  };
}

}  // namespace hfb::tool::conform
