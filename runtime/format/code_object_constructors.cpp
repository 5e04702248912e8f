#include "runtime/format/code_object_constructors.h"

#include <algorithm>

#include "runtime/format/elf_file.h"

namespace hfb {
namespace {

constexpr std::string_view kWalker = "amdgcn.device.init";

// Initialisers with an init_priority are named _GLOBAL__I_ and six digits, and come before all others.
std::string_view priority_of(const Constructor& constructor) {
  constexpr std::string_view kPrefix = "_GLOBAL__I_";
  const std::string_view name = constructor.kernel->name;
  return name.starts_with(kPrefix) ? name.substr(kPrefix.size(), 6) : "default";
}

}  // namespace

Result<std::vector<Constructor>> plan_constructors(Bytes code_object, std::span<const KernelMetadata> kernels) {
  const auto walker = std::ranges::find(kernels, kWalker, &KernelMetadata::name);
  std::vector<Constructor> plan;
  for (const KernelMetadata& kernel : kernels) {
    if (kernel.role == KernelRole::constructor && kernel.name != kWalker) plan.push_back({&kernel, &kernel});
  }
  if (walker == kernels.end()) return plan;
  const Constructor walk{&*walker, &*walker};
  if (plan.empty()) return std::vector{walk};

  HFB_TRY(const ElfFile elf, ElfFile::open(code_object));
  const auto origin = elf.symbol_value(walker->descriptor_symbol);
  for (Constructor& constructor : plan) {
    const auto descriptor = elf.symbol_value(constructor.kernel->descriptor_symbol);
    if (!origin || !descriptor) {
      if (plan.size() == 1) return std::vector{walk};
      return fail(Errc::unsupported, "the code object has been stripped of the symbols of its ", plan.size(),
                  " initialisers, and only the first could run");
    }
    constructor.anchor = walk.kernel;
    constructor.distance = static_cast<std::int64_t>(*descriptor - *origin);
  }
  std::ranges::stable_sort(plan, {}, priority_of);

  // Any other entries are ordinary functions, which only the walker can call. It gets as far as the first kernel.
  const std::uint64_t array_size =
      elf.symbol_value("__init_array_end").value_or(0) - elf.symbol_value("__init_array_start").value_or(0);
  if (array_size / sizeof(std::uint64_t) > plan.size()) plan.front() = walk;
  return plan;
}

}  // namespace hfb
