// A module whose kernels and variables are known from SPIR-V, and are fetched from the driver when first asked for.
#pragma once

#include "backends/common/deferred_release.h"
#include "runtime/device/module.h"
#include "runtime/format/spirv/interface.h"

namespace hfb::spirv {

class DescribedModule : public hfb::Module {
 public:
  DescribedModule(Signatures signatures, Variables variables)
      : signatures_(std::move(signatures)), variables_(std::move(variables)) {}

  Result<Kernel*> kernel(const std::string& name) final;
  std::size_t kernel_count() const final { return signatures_.size(); }
  Result<MutableBytes> variable(const std::string& name) final;
  Result<std::vector<std::string>> managed_variables() final;

  // The rewriting has refused any module with constructors.
  Status initialize() final { return {}; }

 protected:
  // `info` has the name and the parameters, and the rest is for the driver to fill in.
  virtual Result<std::unique_ptr<Kernel>> create_kernel(KernelInfo info, const Signature& signature) = 0;
  virtual Result<MutableBytes> locate(const std::string& variable, std::size_t size) = 0;

  // For the destructor. Once the queued work has finished, the kernels go, and then the `program` that they came from.
  void release_later(DeferredRelease& deferred, std::shared_ptr<const void> program);

 private:
  using Kernels = std::map<std::string, std::unique_ptr<Kernel>>;

  Signatures signatures_;
  Variables variables_;
  Kernels kernels_;
};

}  // namespace hfb::spirv
