// What the Level Zero and OpenCL backends share of a loaded module. Its kernels and variables are known from the
// SPIR-V, and are fetched from the driver when first asked for.
#pragma once

#include <ranges>
#include <string>
#include <string_view>
#include "backends/common/assert_flag.h"
#include "backends/common/deferred_release.h"
#include "runtime/device/module.h"
#include "runtime/device/queue.h"
#include "runtime/format/spirv/interface.h"

namespace hfb::spirv {

// What a driver's compiler said, as the tail of a message: printable, indented, with no line twice, and cut to a
// readable length.
std::string quote_build_log(std::string_view log);

// Neither driver can run a last block that is smaller than the others.
Status check_whole_blocks(const Launch& launch);

// Both drivers refuse a size of 0.
inline std::uint32_t shared_size_to_ask(const Launch& launch) { return std::max(launch.dynamic_shared_size, 1U); }

// Its arguments go to the driver one by one.
class LoadedKernel : public Kernel {
 public:
  LoadedKernel(KernelInfo info, Signature signature, std::shared_ptr<AssertFlag> flag)
      : Kernel(std::move(info)), signature_(std::move(signature)), assert_flag_(std::move(flag)) {}

  // Null unless the module asserts.
  const std::shared_ptr<AssertFlag>& assert_flag() const { return assert_flag_; }

 protected:
  const Signature& signature() const { return signature_; }

  // Calls set_pointer(index, pointer) or set_bytes(index, size, bytes) for each. Shared memory has no bytes.
  Status for_each_argument(const Launch& launch, const auto& set_pointer, const auto& set_bytes) const {
    for (std::uint32_t index = 0; index < signature_.arguments.size(); ++index) {
      const Argument& argument = signature_.arguments[index];
      if (argument.kind == ArgumentKind::value) {
        HFB_CHECK(set_bytes(index, argument.size, launch.arguments[index]));
      } else if (argument.kind == ArgumentKind::pointer) {
        const void* pointer = nullptr;  // it need not be aligned in a buffer that the program packed
        std::memcpy(static_cast<void*>(&pointer), launch.arguments[index], sizeof pointer);
        HFB_CHECK(set_pointer(index, pointer));
      } else {
        HFB_CHECK(set_bytes(index, shared_size_to_ask(launch), nullptr));
      }
    }
    return {};
  }

 private:
  Signature signature_;
  std::shared_ptr<AssertFlag> assert_flag_;  // it owns the driver's module, and so outlives a subclass's handle
};

// The driver's own module, with the storage of its variables. Safe from any thread.
class DriverModule : public AssertFlag {
 public:
  virtual Result<MutableBytes> variable(const std::string& name, std::size_t size) = 0;
};

class LoadedModule : public hfb::Module {
 public:
  LoadedModule(std::shared_ptr<DriverModule> program, Signatures signatures, Variables variables,
               DeferredRelease& deferred)
      : program_(std::move(program)),
        signatures_(std::move(signatures)),
        variables_(std::move(variables)),
        deferred_(deferred) {}

  // Once the queued work has finished, the kernels go, and then the driver's module.
  ~LoadedModule() override;

  Result<Kernel*> kernel(const std::string& name) final;
  std::vector<std::string> kernel_names() const final {
    const auto names = std::views::keys(signatures_);
    return {names.begin(), names.end()};
  }
  Result<MutableBytes> variable(const std::string& name) final;
  Result<std::vector<std::string>> managed_variables() final;

  // The rewriting has refused any module with constructors.
  Status initialize() final { return {}; }

 protected:
  // `info` has the name and the parameters, and the rest is for the driver to fill in.
  virtual Result<std::unique_ptr<Kernel>> create_kernel(KernelInfo info, const Signature& signature) = 0;

  // Null unless the module asserts.
  std::shared_ptr<AssertFlag> assert_flag() const { return variables_.contains(kAssertVariable) ? program_ : nullptr; }

 private:
  using Kernels = std::map<std::string, std::unique_ptr<Kernel>>;

  std::shared_ptr<DriverModule> program_;
  Signatures signatures_;
  Variables variables_;
  DeferredRelease& deferred_;
  Kernels kernels_;
};

}  // namespace hfb::spirv
