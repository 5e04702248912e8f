#include "runtime/format/amdgpu/code_object_constructors.h"

#include <algorithm>
#include <map>

#include "runtime/format/host/elf_file.h"

namespace hfb {
namespace {

constexpr std::string_view kWalker = "amdgcn.device.init";

Result<std::vector<Constructor>> follow_init_array(const ElfFile& elf, const KernelMetadata& walker,
                                                   const std::vector<Constructor>& initialisers) {
  const auto origin = elf.symbol_value(walker.descriptor_symbol);
  std::map<std::uint64_t, Constructor> by_entry;
  for (const Constructor& initialiser : initialisers) {
    const auto entry = elf.symbol_value(initialiser.kernel->name);
    const auto descriptor = elf.symbol_value(initialiser.kernel->descriptor_symbol);
    if (!origin || !entry || !descriptor) {
      if (elf.init_array().size() == 1) return std::vector<Constructor>{{&walker, &walker}};
      return fail(Errc::unsupported, "the code object has been stripped of the symbols of its initialisers");
    }
    by_entry[*entry] = {initialiser.kernel, &walker, static_cast<std::int64_t>(*descriptor - *origin)};
  }

  // An entry that is no kernel is an ordinary function. Only the walker can call one, and it stops in the first kernel.
  std::vector<Constructor> plan;
  bool walks = false;
  for (const std::uint64_t entry : elf.init_array()) {
    if (const auto found = by_entry.find(entry); found != by_entry.end()) {
      plan.push_back(walks && plan.empty() ? Constructor{&walker, &walker} : found->second);
    } else if (plan.empty()) {
      walks = true;
    } else {
      return fail(Errc::unsupported, "a constructor function follows an object's initialiser, and cannot be reached. ",
                  "Give it a lower priority number.");
    }
  }
  if (plan.empty()) plan.push_back({&walker, &walker});
  return plan;
}

}  // namespace

Result<std::vector<Constructor>> plan_constructors(Bytes code_object, std::span<const KernelMetadata> kernels) {
  std::vector<Constructor> initialisers;
  for (const KernelMetadata& kernel : kernels) {
    if (kernel.role == KernelRole::constructor && kernel.name != kWalker) initialisers.push_back({&kernel, &kernel});
  }
  const auto walker = std::ranges::find(kernels, kWalker, &KernelMetadata::name);
  if (walker == kernels.end()) return initialisers;
  if (initialisers.empty()) return std::vector<Constructor>{{&*walker, &*walker}};
  HFB_TRY(const ElfFile elf, ElfFile::open(code_object));
  return follow_init_array(elf, *walker, initialisers);
}

}  // namespace hfb
