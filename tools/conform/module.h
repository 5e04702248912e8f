// Makes the calls that generated code makes, with the arguments that it passes. A call that fails ends the case.
#pragma once

#include <dlfcn.h>

#include "tools/conform/case_context.h"

namespace hfb::tool::conform {

// The host address that stands for a kernel or a variable.
using Symbol = struct Shadow*;

// One that has not been given out before. Safe from any thread.
Symbol new_symbol();

// One call of __hipRegisterFatBinary. It unregisters when it goes, unless that has been done.
class Module {
 public:
  explicit Module(const hfb_wrapper* wrapper);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module() { unregister(); }

  void** handle() const { return handle_; }
  void unregister();

  // Leaves the unregistration to an exit handler, as a compiler does.
  void unregister_at_exit();

  // Each registers `name` and returns `symbol`.
  Symbol kernel(const char* name, Symbol symbol = new_symbol()) const;
  Symbol variable(const char* name, std::size_t size = sizeof(int), Symbol symbol = new_symbol()) const;
  Symbol constant(const char* name, std::size_t size) const;

 private:
  void** handle_;
};

// An int in device memory, for a kernel to write.
class Cell {
 public:
  explicit Cell(int value = 0);
  Cell(const Cell&) = delete;
  Cell& operator=(const Cell&) = delete;
  ~Cell() { (void)hip::free(address_); }

  int* address() const { return address_; }
  int read() const;  // waits for the device

  // Passes the cell and then `arguments`. It does not wait.
  hipError_t launch(Symbol kernel, std::vector<int> arguments = {}, unsigned block_width = 1) const;

 private:
  int* address_ = nullptr;
};

// What a kernel writes through its first argument.
int result_of(Symbol kernel, std::vector<int> arguments = {});

int read_variable(Symbol variable);

// Registers the wrapper, and expects the image with this mark to run.
void expect_mark(const hfb_wrapper* wrapper, int mark);
void expect_mark(Symbol read_mark, int mark);

void expect_refusal(Symbol kernel, std::string_view what);

// Expects launches from this wrapper to fail, and fat binaries that are registered before and after it to work.
void expect_to_fail_alone(CaseContext& context, const hfb_wrapper* wrapper);

// Runs `body` on several threads, which start together, and waits for them. It is given the number of its thread.
inline constexpr int kThreads = 8;
void on_threads(const std::function<void(int)>& body);

// The library that clang built from kernels.hip, opened and closed for real. It stays open until `close`, or else until
// the process ends.
class Library {
 public:
  explicit Library(const Path& path) : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (!handle_) conclude(Verdict::wrong, dlerror());
  }

  int read_mark() const { return call("launch_read_mark"); }
  int count() const { return call("launch_count"); }
  void close() { dlclose(handle_); }

 private:
  int call(const char* launcher) const {
    const Cell cell;
    reinterpret_cast<void (*)(int*)>(dlsym(handle_, launcher))(cell.address());
    return cell.read();
  }

  void* handle_;
};

}  // namespace hfb::tool::conform
