// A code object in a ROCr executable of its own.
#include <ranges>
#include <unordered_map>
#include <unordered_set>
#include "backends/hsa/device.h"
#include "runtime/base/counters.h"
#include "runtime/base/log.h"
#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/amdgpu/code_object_symbols.h"
#include "runtime/format/amdgpu/processors.h"

namespace hfb::hsa {
namespace {

template <class T>
Result<T> symbol_info(hsa_executable_symbol_t symbol, hsa_executable_symbol_info_t attribute) {
  T value{};
  HFB_CHECK(check(api().executable_symbol_get_info(symbol, attribute, &value), "describe a symbol"));
  return value;
}

Result<std::string> symbol_name(hsa_executable_symbol_t symbol) {
  HFB_TRY(const auto length, symbol_info<std::uint32_t>(symbol, HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH));
  std::string name(length, '\0');
  HFB_CHECK(
      check(api().executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_NAME, name.data()), "name a symbol"));
  return name;
}

Error explain_refusal(hsa_status_t status, const CodeObjectHeader& header, const DeviceTargets& targets) {
  // A rejection stands for good, and these say nothing about the image.
  if (status == HSA_STATUS_ERROR_OUT_OF_RESOURCES || status == HSA_STATUS_ERROR_NOT_INITIALIZED) {
    return check(status, "load a code object").error();
  }
  if (header.version > targets.newest_code_object) return version_too_new(header);
  if (status == HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS) return target_differs(header);
  return fail(Errc::image_rejected, "the driver rejects it (", status_name(status), ")");
}

class HsaModule final : public Module {
 public:
  HsaModule(HsaDevice& device, Bytes code) : device_(device), code_(code) {}

  ~HsaModule() override {
    try {
      Status finished = device_.drain(state_.rings_used);
      if (finished) finished = run_all(destructors_);
      if (finished) return;
      log(LogLevel::info, "a module stays loaded: ", finished.error().message);
    } catch (const std::exception&) {
      log(LogLevel::info, "a module stays loaded for lack of host memory");
    }
    // The device may still be running this code.
    executable_.release();
    reader_.release();
  }

  // A kernel's metadata is read when it is first asked for, so it is copied if the code may have changed by then.
  Status index_kernels(bool may_change) {
    HFB_TRY(std::vector<Bytes> notes, find_metadata_notes(code_));
    if (may_change) {
      for (Bytes& note : notes) note = own_notes_.emplace_back(note.begin(), note.end());
    }
    HFB_TRY(MetadataIndex index, index_metadata(notes));
    if (!index.printf_formats.empty())
      state_.printf_formats = std::make_shared<const PrintfFormats>(index.printf_formats);
    entries_ = std::move(index.kernels);
    return {};
  }

  void relabel(std::string_view processor) {
    relabelled_ = relabel_code_object(code_, processor);
    code_ = relabelled_;
    counters().bytes_copied += code_.size();
  }

  Status load(const CodeObjectHeader& header) {
    HFB_CHECK(check(api().code_object_reader_create_from_memory(code_.data(), code_.size(), reader_.out()),
                    "read a code object"));
    HFB_CHECK(check(api().executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, nullptr,
                                                executable_.out()),
                    "create an executable"));
    const hsa_status_t status = api().executable_load_agent_code_object(executable_.get(), device_.gpu().agent,
                                                                        reader_.get(), nullptr, nullptr);
    if (status != HSA_STATUS_SUCCESS) return explain_refusal(status, header, device_.info().targets);
    // By now the image has been accepted, so a failure is no reason to give it up.
    return check(api().executable_freeze(executable_.get(), nullptr), "upload a code object");
  }

  Result<Kernel*> kernel(const std::string& name) override {
    const KernelEntry* entry = find_entry(name);
    if (!entry) return fail(Errc::not_found, "no kernel ", printable(name));
    HFB_TRY(HsaKernel * kernel, kernel_for(*entry, *entry));
    return kernel;
  }

  std::vector<std::string> kernel_names() const override {
    const auto names = std::views::transform(entries_, &KernelEntry::name);
    const std::unordered_set<std::string_view> distinct(names.begin(), names.end());
    return {distinct.begin(), distinct.end()};
  }

  Result<MutableBytes> variable(const std::string& name) override {
    HFB_TRY(const auto symbol, find_symbol(name, HSA_SYMBOL_KIND_VARIABLE));
    HFB_TRY(auto* address, symbol_info<std::byte*>(symbol, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS));
    HFB_TRY(const auto size, symbol_info<std::uint32_t>(symbol, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE));
    state_.rings_used = ~RingSet{0};  // any copy or kernel may use the address from now on
    return MutableBytes(address, size);
  }

  Result<std::vector<std::string>> managed_variables() override {
    HFB_TRY(const auto symbols, (collect<hsa_executable_symbol_t, hsa_executable_t, hsa_agent_t>(
                                    "list a module's symbols", api().executable_iterate_agent_symbols,
                                    executable_.get(), device_.gpu().agent)));
    std::vector<std::string> names;
    for (const hsa_executable_symbol_t symbol : symbols) {
      HFB_TRY(const std::string name, symbol_name(symbol));
      if (name.ends_with(kManagedSuffix)) names.push_back(name.substr(0, name.size() - kManagedSuffix.size()));
    }
    return names;
  }

  // No registration call mentions these kernels, and ROCr does not run them.
  Status initialize() override {
    std::vector<const HsaKernel*> constructors;
    HFB_TRY(const auto plan, plan_constructors(code_, entries_));
    for (const Constructor& step : plan) {
      HFB_TRY(constructors.emplace_back(), kernel_for(*step.kernel, *step.anchor, step.distance));
    }
    std::vector<const HsaKernel*> destructors;
    for (const KernelEntry& kernel : entries_) {
      if (kernel.role != KernelRole::destructor) continue;
      HFB_TRY(destructors.emplace_back(), kernel_for(kernel, kernel));
    }
    HFB_CHECK(run_all(constructors));
    destructors_ = std::move(destructors);
    return {};
  }

  NativeHandles native_handles() const override { return {executable_.get().handle, device_.gpu().agent.handle}; }

 private:
  // Most modules are asked for a few kernels, which are found sooner than a table is made.
  const KernelEntry* find_entry(std::string_view name) {
    constexpr std::size_t kSearchesWithoutTable = 16;
    if (++searches_ <= kSearchesWithoutTable) {
      const auto found = std::ranges::find(entries_, name, &KernelEntry::name);
      return found == entries_.end() ? nullptr : &*found;
    }
    if (by_name_.empty()) {
      decltype(by_name_) table;
      for (const KernelEntry& entry : entries_) table.emplace(entry.name, &entry);
      by_name_.swap(table);
    }
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second;
  }

  Result<hsa_executable_symbol_t> find_symbol(const std::string& name, hsa_symbol_kind_t kind) {
    hsa_executable_symbol_t symbol{};
    const hsa_status_t status =
        api().executable_get_symbol_by_name(executable_.get(), name.c_str(), &device_.gpu().agent, &symbol);
    if (status != HSA_STATUS_ERROR_INVALID_SYMBOL_NAME) {
      HFB_CHECK(check(status, "look up a symbol"));
      HFB_TRY(const auto actual, symbol_info<hsa_symbol_kind_t>(symbol, HSA_EXECUTABLE_SYMBOL_INFO_TYPE));
      if (actual == kind) return symbol;
    }
    return fail(Errc::not_found, kind == HSA_SYMBOL_KIND_KERNEL ? "no kernel " : "no variable ", printable(name));
  }

  // The kernel's descriptor lies `distance` from that of `anchor`.
  Result<HsaKernel*> kernel_for(const KernelEntry& entry, const KernelEntry& anchor, std::int64_t distance = 0) {
    std::unique_ptr<HsaKernel>& kernel = kernels_[&entry];
    if (!kernel) {
      HFB_TRY(const KernelMetadata metadata, read_kernel_metadata(entry));
      HFB_TRY(const auto symbol, find_symbol(std::string(anchor.descriptor_symbol), HSA_SYMBOL_KIND_KERNEL));
      HFB_TRY(const auto address, symbol_info<std::uint64_t>(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT));
      HFB_TRY(kernel, HsaKernel::create(metadata, address + static_cast<std::uint64_t>(distance), state_));
    }
    return kernel.get();
  }

  Status run_all(const std::vector<const HsaKernel*>& kernels) {
    for (const HsaKernel* kernel : kernels) {
      if (!kernel->info().parameters.empty()) {
        return fail(Errc::damaged, printable(kernel->info().name), " takes arguments");
      }
      HFB_TRY(Ring * ring, device_.ring_for(RingUse::service));
      HFB_CHECK(ring->dispatch(*kernel, Launch{{1, 1, 1}, {1, 1, 1}}));
      HFB_CHECK(ring->synchronize());
    }
    return {};
  }

  HsaDevice& device_;
  Bytes code_;
  std::vector<std::byte> relabelled_;
  std::vector<std::vector<std::byte>> own_notes_;
  std::vector<KernelEntry> entries_;  // their text is in the source's code, or in own_notes_
  std::unordered_map<std::string_view, const KernelEntry*> by_name_;
  std::size_t searches_ = 0;
  Owned<hsa_code_object_reader_t, &Api::code_object_reader_destroy> reader_;
  Owned<hsa_executable_t, &Api::executable_destroy> executable_;  // goes before its reader
  ModuleState state_;
  std::unordered_map<const KernelEntry*, std::unique_ptr<HsaKernel>> kernels_;
  std::vector<const HsaKernel*> destructors_;
};

}  // namespace

// The code goes to ROCr where it lies. ROCr keeps the pointer for debuggers and profilers.
Result<std::unique_ptr<Module>> HsaDevice::load(const ModuleSource& source) {
  // ROCr uploads code with a kernel of its own, and would wait for ever on a lost device.
  HFB_CHECK(status_.check());
  if (source.architecture == Architecture::amd_spirv) return load_spirv(source.code);
  // ROCr also trusts the file's tables, so we read them first.
  HFB_TRY(const CodeObjectHeader header, check_code_object_header(source.code));
  HFB_CHECK(check_code_object_tables(source.code));
  auto module = std::make_unique<HsaModule>(*this, source.code);
  HFB_CHECK(module->index_kernels(source.may_change));
  const std::string& processor = info().targets.accepted.front().processor;
  if (are_siblings(header.target.processor, processor)) module->relabel(processor);
  HFB_CHECK(module->load(header));
  return module;
}

}  // namespace hfb::hsa
