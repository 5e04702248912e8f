#include "backends/spirv/described_module.h"

#include "backends/spirv/argument_block.h"

namespace hfb::spirv {

Result<Kernel*> DescribedModule::kernel(const std::string& name) {
  if (const auto known = kernels_.find(name); known != kernels_.end()) return known->second.get();
  const auto signature = signatures_.find(name);
  if (signature == signatures_.end()) return fail(Errc::not_found, "the module has no kernel ", demangle(name));
  HFB_TRY(auto kernel, create_kernel({name, source_parameters(signature->second)}, signature->second));
  return kernels_.emplace(name, std::move(kernel)).first->second.get();
}

Result<MutableBytes> DescribedModule::variable(const std::string& name) {
  const auto variable = variables_.find(name);
  if (variable == variables_.end()) return fail(Errc::not_found, "the module has no variable ", demangle(name));
  return locate(name, variable->second.size);
}

Result<std::vector<std::string>> DescribedModule::managed_variables() {
  std::vector<std::string> names;
  for (const auto& [name, variable] : variables_) {
    if (variables_.contains(concat(name, kManagedSuffix))) names.push_back(name);
  }
  return names;
}

void DescribedModule::release_later(DeferredRelease& deferred, std::shared_ptr<const void> program) {
  struct Remains {
    std::shared_ptr<const void> program;
    Kernels kernels;
  };
  deferred.release_later(std::make_shared<Remains>(Remains{std::move(program), std::move(kernels_)}));
}

}  // namespace hfb::spirv
