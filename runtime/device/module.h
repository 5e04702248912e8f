// An image that is loaded on one device, and its kernels.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/base/bytes.h"
#include "runtime/device/native.h"

namespace hfb {

// A __managed__ variable `x` is two symbols in an image: a pointer `x`, and its first value in `x.managed`.
inline constexpr std::string_view kManagedSuffix = ".managed";

// One parameter as the kernel's source declares it, placed as it would be in a C struct of them all.
struct Parameter {
  std::uint32_t offset;
  std::uint32_t size;
};

struct KernelInfo {
  std::string name;
  std::vector<Parameter> parameters;
  std::uint32_t max_block_size = 0;
  std::uint32_t static_shared_size = 0;
  std::uint32_t private_size = 0;      // for each thread
  std::uint32_t registers = 0;         // for each thread; 0 if unknown
  std::uint32_t scalar_registers = 0;  // for each wave; 0 if unknown

  // To the end of the last parameter.
  std::size_t packed_size() const {
    std::size_t size = 0;
    for (const Parameter& parameter : parameters) size = std::max(size, std::size_t{parameter.offset} + parameter.size);
    return size;
  }
};

// Owned by its module. It may be launched from many threads at once, on any queue of its device.
class Kernel {
 public:
  explicit Kernel(KernelInfo info) : info_(std::move(info)) {}
  virtual ~Kernel() = default;

  const KernelInfo& info() const { return info_; }

 private:
  KernelInfo info_;
};

// Its methods are called by one thread at a time.
//
// Destroying it lets its launches finish, runs its device destructors, and frees it. That can happen inside `dlclose`,
// so it must not wait for a driver thread that may call `dlopen`, and it must not read the image. It never happens at
// exit, where modules are leaked.
class Module {
 public:
  virtual ~Module() = default;

  // Both fail with Errc::not_found. The same name always gives the same kernel.
  virtual Result<Kernel*> kernel(const std::string& name) = 0;
  virtual Result<MutableBytes> variable(const std::string& name) = 0;  // device memory

  // All that `kernel` knows, in any order.
  virtual std::vector<std::string> kernel_names() const = 0;

  // The __managed__ variables that the image itself names.
  // Only a module that no registration describes is asked.
  virtual Result<std::vector<std::string>> managed_variables() { return std::vector<std::string>(); }

  // Runs the device constructors and waits for them. Called once, after the managed variables are set.
  virtual Status initialize() = 0;

  // Safe from any thread.
  virtual NativeHandles native_handles() const { return {}; }

  // Keeps something that the module's code refers to alive until the module is gone.
  void retain(std::shared_ptr<const void> resource) { retained_.push_back(std::move(resource)); }

 private:
  std::vector<std::shared_ptr<const void>> retained_;
};

}  // namespace hfb
