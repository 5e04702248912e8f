// Device variables of every kind, and the constructors and destructors that run on the device.
#include <array>

#include "tools/conform/cases.h"
#include "tools/conform/module.h"

namespace hfb::tool::conform {
namespace {

void write_variable(Symbol variable, const auto& value, std::size_t offset = 0) {
  hip::copy_to_symbol.must(variable, &value, sizeof value, offset, hipMemcpyHostToDevice);
}

void shared_with_kernels(CaseContext& context) {
  const Module module(context.embed(1));
  Symbol count = module.kernel("count");
  Symbol counter = module.variable("counter");
  expect_equal(read_variable(counter), 100, "the counter's first value");
  write_variable(counter, 500);
  expect_equal(result_of(count), 501, "the counter, after the host set it,");
  expect_equal(read_variable(counter), 501, "the counter, after the kernel set it,");
}

void address_and_size(CaseContext& context) {
  const Module module(context.embed(1));
  Symbol table = module.constant("table", 4 * sizeof(int));
  std::size_t size = 0;
  hip::get_symbol_size.must(&size, table);
  expect(size == 4 * sizeof(int), "the size of an int[4] is given as ", size);
  int* address = nullptr;
  hip::get_symbol_address.must(&address, table);
  int last = 0;
  hip::copy.must(&last, address + 3, sizeof last, hipMemcpyDeviceToHost);
  expect_equal(last, 4, "the table's last element");
}

void constant_written_by_host(CaseContext& context) {
  const Module module(context.embed(1));
  Symbol sum = module.kernel("sum_table");
  write_variable(module.constant("table", 4 * sizeof(int)), std::array{20, 30}, sizeof(int));
  expect_equal(result_of(sum), 55, "the sum of the table");
}

void one_copy_per_device(CaseContext& context) {
  context.need_two_devices();
  const Module module(context.embed(1));
  Symbol count = module.kernel("count");
  write_variable(module.variable("counter"), 500);
  hip::set_device.must(1);
  expect_equal(result_of(count), 101, "the second device's counter");
  hip::set_device.must(0);
  expect_equal(result_of(count), 501, "the first device's counter");
}

// The pointer is a static, as in generated code. Each case has a process of its own.
int& register_managed(const Module& module, unsigned alignment = alignof(int)) {
  static void* pointer = nullptr;
  static int first_value = 21;
  hip::register_managed_variable(module.handle(), &pointer, &first_value, "managed", sizeof(int), alignment);
  expect(pointer != nullptr, "the host's pointer is still null when __hipRegisterManagedVar returns");
  return *static_cast<int*>(pointer);
}

void managed_usable_at_once(CaseContext& context) {
  constexpr unsigned kAlignment = 256;
  const Module module(context.embed(1));
  const int& managed = register_managed(module, kAlignment);
  expect_equal(managed, 21, "the managed variable's first value");
  expect(is_aligned(&managed, kAlignment), "the managed variable is not aligned to ", kAlignment);
}

void expect_managed_shared(const Module& module) {
  Symbol kernel = module.kernel("double_managed");
  int& managed = register_managed(module);
  managed = 50;
  expect_equal(result_of(kernel), 100, "the managed variable, doubled by a kernel,");
  expect_equal(managed, 100, "the managed variable, read by the host,");
}

void managed_shared_with_kernels(CaseContext& context) { expect_managed_shared(Module(context.embed(1))); }

void managed_after_a_launch(CaseContext& context) {
  const Module module(context.embed(1));
  expect_mark(module.kernel("read_mark"), 1);
  expect_managed_shared(module);
}

void textures_and_surfaces(CaseContext& context) {
  const Module module(context.embed(1));
  Symbol kernel = module.kernel("read_mark");
  hip::register_texture(module.handle(), new_symbol(), "texture_state", "texture_state", 2, 0, 0);
  hip::register_surface(module.handle(), new_symbol(), "surface_state", "surface_state", 2, 0);
  expect_mark(kernel, 1);
}

// The constructor adds 1000 to the counter, and the destructor adds the counter to *farewell.
const hfb_wrapper* with_constructor(CaseContext& context) {
  context.need_amd();
  return context.embed(context.bundle({context.entry(1, "constructor")}));
}

void constructor_runs_once(CaseContext& context) {
  const Module module(with_constructor(context));
  Symbol count = module.kernel("count");
  Symbol other = module.kernel("read_mark");
  expect_equal(result_of(count), 1101, "the counter");
  expect_mark(other, 1);
  expect_equal(result_of(count), 1102, "the counter");
}

void constructor_before_a_read(CaseContext& context) {
  const Module module(with_constructor(context));
  expect_equal(read_variable(module.variable("counter")), 1100, "the counter");
}

void destructor_runs_at_unload(CaseContext& context) {
  Module module(with_constructor(context));
  Symbol count = module.kernel("count");
  Symbol pointer = module.variable("farewell", sizeof(int*));
  int* farewell = nullptr;
  hip::allocate_on_host.must(&farewell, sizeof(int), 0);
  *farewell = 0;
  write_variable(pointer, farewell);
  const int last_count = result_of(count);
  module.unregister();
  expect_equal(*farewell, last_count, "what the device destructor wrote");
}

}  // namespace

Cases variable_cases() {
  return {
      {"variable/shared-with-kernels", "C15", shared_with_kernels},
      {"variable/address-and-size", "C15", address_and_size},
      {"variable/constant-written-by-host", "C15", constant_written_by_host},
      {"variable/one-copy-per-device", "C15", one_copy_per_device},
      {"variable/managed-usable-at-once", "C16", managed_usable_at_once},
      {"variable/managed-shared-with-kernels", "C16", managed_shared_with_kernels},
      {"variable/managed-after-a-launch", "C16", managed_after_a_launch},
      {"variable/textures-and-surfaces", "C17", textures_and_surfaces},
      {"constructor/runs-once", "C18", constructor_runs_once},
      {"constructor/before-a-read", "C18", constructor_before_a_read},
      {"constructor/destructor-at-unload", "C18", destructor_runs_at_unload},
  };
}

}  // namespace hfb::tool::conform
