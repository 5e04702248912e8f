#include "backends/spirv/loaded_module.h"
#include <set>
#include "backends/spirv/argument_block.h"
#include "runtime/base/text.h"

namespace hfb::spirv {

std::string quote_build_log(std::string_view log) {
  constexpr std::size_t kMostLines = 40;
  std::string quoted;
  std::set<std::string_view> seen;
  for (const std::string_view line : split(log.substr(0, log.find('\0')), '\n')) {
    if (line.empty() || !seen.insert(line).second) continue;
    if (seen.size() > kMostLines) return quoted + "\n    ...";
    quoted += concat("\n    ", printable(line));
  }
  return quoted;
}

Status check_whole_blocks(const Launch& launch) {
  for (std::size_t axis = 0; axis < launch.grid.size(); ++axis) {
    if (launch.grid[axis] % launch.block[axis] == 0) continue;
    return fail(Errc::invalid_configuration, "this device runs only whole blocks, and ", launch.grid[axis],
                " threads do not divide into blocks of ", launch.block[axis]);
  }
  return {};
}

Result<Kernel*> LoadedModule::kernel(const std::string& name) {
  if (const auto known = kernels_.find(name); known != kernels_.end()) return known->second.get();
  const auto signature = signatures_.find(name);
  if (signature == signatures_.end()) return fail(Errc::not_found, "the module has no kernel ", demangle(name));
  HFB_TRY(auto kernel, create_kernel({name, source_parameters(signature->second)}, signature->second));
  return kernels_.emplace(name, std::move(kernel)).first->second.get();
}

Result<MutableBytes> LoadedModule::variable(const std::string& name) {
  const auto variable = variables_.find(name);
  if (variable == variables_.end()) return fail(Errc::not_found, "the module has no variable ", demangle(name));
  return program_->variable(name, variable->second.size);
}

Result<std::vector<std::string>> LoadedModule::managed_variables() {
  std::vector<std::string> names;
  for (const auto& [name, variable] : variables_) {
    if (variables_.contains(concat(name, kManagedSuffix))) names.push_back(name);
  }
  return names;
}

LoadedModule::~LoadedModule() {
  struct Remains {
    std::shared_ptr<const void> program;
    Kernels kernels;
  };
  deferred_.release_later(std::make_shared<Remains>(Remains{std::move(program_), std::move(kernels_)}));
}

}  // namespace hfb::spirv
