#include "tools/conform/module.h"

#include <array>
#include <atomic>
#include <latch>
#include <thread>
#include <utility>

namespace hfb::tool::conform {

// As large as the largest variable in kernels.hip, though no runtime has reason to read it.
struct Shadow {
  alignas(16) std::array<std::byte, 128> bytes;
};

Symbol new_symbol() {
  static std::array<Shadow, 1024> shadows;
  static std::atomic<std::size_t> used;
  return &shadows.at(used++);
}

Module::Module(const hfb_wrapper* wrapper) : handle_(hip::register_fat_binary(wrapper)) {}

void Module::unregister() {
  if (handle_) hip::unregister_fat_binary(std::exchange(handle_, nullptr));
}

void Module::unregister_at_exit() {
  at_exit([handle = std::exchange(handle_, nullptr)] {
    if (handle) hip::unregister_fat_binary(handle);
  });
}

Symbol Module::kernel(const char* name, Symbol symbol) const {
  hip::register_function(handle_, symbol, name, name, -1, nullptr, nullptr, nullptr, nullptr, nullptr);
  return symbol;
}

Symbol Module::variable(const char* name, std::size_t size, Symbol symbol) const {
  hip::register_variable(handle_, symbol, name, name, 0, size, 0, 0);
  return symbol;
}

Symbol Module::constant(const char* name, std::size_t size) const {
  Symbol symbol = new_symbol();
  hip::register_variable(handle_, symbol, name, name, 0, size, 1, 0);
  return symbol;
}

Cell::Cell(int value) {
  hip::allocate.must(&address_, sizeof value);
  hip::copy.must(address_, &value, sizeof value, hipMemcpyHostToDevice);
}

int Cell::read() const {
  int value = 0;
  hip::synchronize.must();
  hip::copy.must(&value, address_, sizeof value, hipMemcpyDeviceToHost);
  return value;
}

hipError_t Cell::launch(Symbol kernel, std::vector<int> arguments, unsigned block_width) const {
  int* out = address_;
  std::vector<void*> pointers = {static_cast<void*>(&out)};
  for (int& argument : arguments) pointers.push_back(&argument);
  return hip::launch(kernel, 1, block_width, pointers.data(), 0, nullptr);
}

int result_of(Symbol kernel, std::vector<int> arguments) {
  const Cell cell;
  expect_success(cell.launch(kernel, std::move(arguments)), "hipLaunchKernel");
  return cell.read();
}

int read_variable(Symbol variable) {
  int value = 0;
  hip::copy_from_symbol.must(&value, variable, sizeof value, 0, hipMemcpyDeviceToHost);
  return value;
}

void expect_mark(const hfb_wrapper* wrapper, int mark) { expect_mark(Module(wrapper).kernel("read_mark"), mark); }

void expect_mark(Symbol read_mark, int mark) {
  expect_equal(result_of(read_mark), mark, "the mark of the image that ran");
}

void expect_refusal(Symbol kernel, std::string_view what) {
  expect(Cell().launch(kernel) != hipSuccess, "hipLaunchKernel accepted ", what);
}

void expect_to_fail_alone(CaseContext& context, const hfb_wrapper* wrapper) {
  const Module before(context.embed(10));
  Symbol earlier = before.kernel("read_mark");
  const Module bad(wrapper);
  Symbol refused = bad.kernel("read_mark");
  expect_mark(earlier, 10);
  expect_refusal(refused, "a kernel that has no usable code");
  expect_mark(earlier, 10);
  expect_mark(context.embed(11), 11);
}

void on_threads(const std::function<void(int)>& body) {
  std::latch start(kThreads);
  std::array<std::jthread, kThreads> threads;
  int number = 0;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&, own = number++] {
      start.arrive_and_wait();
      body(own);
    });
  }
}

}  // namespace hfb::tool::conform
