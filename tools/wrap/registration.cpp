#include "tools/wrap/registration.h"

#include <set>

#include "hip_fatbin.h"
#include "runtime/base/os/shared_library.h"
#include "runtime/device/module.h"
#include "runtime/format/bundle/offload_binary.h"
#include "runtime/format/image_symbols.h"
#include "tools/wrap/guarded_function.h"

namespace hfb::tool {
namespace {

constexpr std::uint64_t kManagedAlignment = 256;
constexpr std::string_view kGuardPrefix = "hfb_guard_of_";

// What the images define between them.
struct Exports {
  std::set<std::string> kernels;
  std::map<std::string, VariableSummary> variables;
};

Result<Exports> read_exports(const InputImages& inputs) {
  Exports exports;
  bool is_described = false;
  for (const InputImage& image : inputs.images()) {
    const Result<std::vector<KernelSummary>> kernels = read_kernels(image.code);
    if (!kernels && kernels.error().code != Errc::damaged) continue;  // another image may tell
    const Result<std::vector<VariableSummary>> variables =
        kernels ? read_device_variables(image.code) : kernels.error();
    if (!variables) return about(shown(image.origin), variables.error());
    is_described = true;
    for (const KernelSummary& kernel : *kernels) {
      if (kernel.is_launchable) exports.kernels.insert(kernel.name);
    }
    for (const VariableSummary& variable : *variables) {
      VariableSummary& known = exports.variables[variable.name];
      if (!known.first_value) known = variable;
    }
  }
  if (!is_described)
    return fail(Errc::unsupported, "no image is a code object or SPIR-V, so there is no kernel to register");
  return exports;
}

// A COFF linker would make a section of the image out of each name that it does not know.
std::string section_name(const Object& object, std::string_view elf, std::string_view coff) {
  return std::string(object.format == ObjectFormat::elf ? elf : coff);
}

// A host symbol of such a name would take the place of the C library's in all of the code that links the object.
bool belongs_to_c_library(const std::string& symbol) {
  static const Result<SharedLibrary> maths = SharedLibrary::open("libm.so.6");  // a look-up there covers libc too
  void (*definition)() = nullptr;
  if (maths) maths->bind_optional(definition, symbol.c_str());
  return definition != nullptr;
}

// It calls `unregister` if the guard is set, and clears that.
Place add_destructor(Object& object, ObjectSection& code, const Place& guard, const std::string& unregister,
                     const CallArgument& argument) {
  GuardedFunction stop(object, code, guard, GuardedFunction::RunsIf::set);
  stop.call(unregister, {argument});
  stop.set_guard(false);
  return stop.finish();
}

class HipWrapper {
 public:
  HipWrapper(Object& object, std::string prefix)
      : object_(object),
        prefix_(std::move(prefix)),
        code_(object.add_section(section_name(object, ".text.hfb_wrap", ".text"), SectionKind::code, 16)),
        constants_(object.add_section(section_name(object, ".rodata.hfb_wrap", ".rdata"), SectionKind::constant,
                                      kManagedAlignment)),
        data_(object.add_section(section_name(object, ".data.hfb_wrap", ".data"), SectionKind::data, kPointerBytes)) {}

  // It calls only what a compiler's constructor would, so it works on AMD's runtime too.
  Status build(std::vector<std::byte> bundle, const Exports& exports, const std::string& name) {
    ObjectSection& device_code = object_.add_section(".hip_fatbin", SectionKind::constant, kImageAlignment);
    device_code.bytes = std::move(bundle);
    const Place guard = data_.add(bytes_of(std::array{HFB_WRAPPER_MAGIC, HFB_WRAPPER_VERSION}));
    data_.add_pointer({&device_code});
    data_.add_zeros(sizeof(hfb_guard) - data_.bytes.size(), 1);
    object_.symbols[object_.signature] = {guard, sizeof(hfb_guard)};
    if (!name.empty()) object_.symbols[concat(kGuardPrefix, name)] = {guard, sizeof(hfb_guard)};
    const Place handle = guard + offsetof(hfb_guard, handle);

    const Place destructor = add_destructor(object_, code_, handle, "__hipUnregisterFatBinary", GuardValue());

    // The guard may have been acquired already, through HFB_FAT_BINARY, and the symbols are needed either way.
    GuardedFunction acquire(object_, code_, handle, GuardedFunction::RunsIf::unset);
    acquire.call("__hipRegisterFatBinary", {guard});
    acquire.set_guard_to_result();
    const Place first = acquire.finish();

    GuardedFunction start(object_, code_, handle, GuardedFunction::RunsIf::set);
    for (const std::string& kernel : exports.kernels) HFB_CHECK(add_kernel(start, kernel));
    for (const auto& [symbol, variable] : exports.variables) HFB_CHECK(add_variable(start, variable, exports));
    start.call("atexit", {destructor});
    run_at_start(object_, {first, start.finish()});
    return {};
  }

 private:
  // Programs name a kernel or a variable by the address of a word on the host.
  Result<Place> add_host_word(const std::string& name) {
    Place word = data_.add_zeros(kPointerBytes, kPointerBytes);
    const std::string symbol = prefix_ + name;
    if (symbol.empty() || symbol.find('\0') != symbol.npos || symbol == "atexit" ||
        symbol.starts_with("__hipRegister") || symbol.starts_with("__hipUnregister") ||
        !object_.symbols.try_emplace(symbol, word, kPointerBytes).second) {
      return fail(Errc::invalid_argument, "the device symbol '", printable(name), "' cannot be a host symbol too");
    }
    if (belongs_to_c_library(symbol)) {
      return fail(Errc::invalid_argument, "the host symbol '", printable(symbol),
                  "' would hide the C library's; give the device symbols a --prefix");
    }
    return word;
  }

  Status add_kernel(GuardedFunction& start, const std::string& name) {
    HFB_TRY(const Place word, add_host_word(name));
    const Place text = constants_.add_string(name);
    constexpr std::uint64_t kNoThreadLimit = UINT32_MAX;
    start.call("__hipRegisterFunction", {GuardValue(), word, text, text, kNoThreadLimit, 0U, 0U, 0U, 0U, 0U});
    return {};
  }

  Status add_variable(GuardedFunction& start, const VariableSummary& variable, const Exports& exports) {
    if (variable.name.ends_with(kManagedSuffix)) return {};
    HFB_TRY(const Place word, add_host_word(variable.name));
    const Place text = constants_.add_string(variable.name);
    const auto managed = exports.variables.find(concat(variable.name, kManagedSuffix));
    if (managed == exports.variables.end()) {
      start.call("__hipRegisterVar", {GuardValue(), word, text, text, 0U, variable.size, 0U, 0U});
      return {};
    }
    const auto& [name, size, first_value, is_inline] = managed->second;
    if (!first_value || size > INT32_MAX) {
      return fail(Errc::unsupported, "the managed variable ", demangle(variable.name),
                  first_value ? " is too large to wrap" : " needs an AMD code object to give its first value");
    }
    const Place value = constants_.add(*first_value, kManagedAlignment);
    constants_.add_zeros(size - first_value->size(), 1);
    start.call("__hipRegisterManagedVar", {GuardValue(), word, value, text, size, kManagedAlignment});
    return {};
  }

  Object& object_;
  std::string prefix_;
  ObjectSection& code_;
  ObjectSection& constants_;
  ObjectSection& data_;
};

std::vector<std::byte> offload_header(const InputImage& image) {
  const std::string name = to_string(image.target);
  const std::uint64_t size = image.code.size();
  switch (image.target.architecture) {
    case Architecture::amdgcn: return write_offload_header("amdgcn-amd-amdhsa", name, size);
    case Architecture::amd_spirv: return write_offload_header("spirv64-amd-amdhsa", name, size);
    case Architecture::spirv: return write_offload_header("spirv64-intel", "", size);
    case Architecture::intel_gpu:
      return write_offload_header("spir64_gen-unknown-unknown", image.target.processor, size);
    case Architecture::host:
    case Architecture::unknown: break;
  }
  return write_offload_header(name, "", size);
}

}  // namespace

Status wrap_for_hip(Object& object, const InputImages& inputs, const WrapOptions& options) {
  HFB_TRY(const Exports exports, read_exports(inputs));
  HFB_TRY(std::vector<std::byte> bundle, inputs.to_bundle(kImageAlignment, options.compress));
  // It depends on the content even with a name. A linker would otherwise drop one of two objects of that name in
  // silence, where now it reports that both define the guard.
  const std::string settings = options.name.empty() ? options.prefix : concat(options.prefix, ' ', options.name);
  object.signature = concat(kGuardPrefix, content_name(bundle, settings));
  return HipWrapper(object, options.prefix).build(std::move(bundle), exports, options.name);
}

void wrap_for_openmp(Object& object, const InputImages& inputs, const std::string& entries) {
  ObjectSection& code = object.add_section(".text.hfb_wrap", SectionKind::code, 16);
  ObjectSection& data = object.add_section(".data.hfb_wrap", SectionKind::data, kPointerBytes);
  ObjectSection& device_code = object.add_section(".llvm.offloading", SectionKind::constant, kImageAlignment);
  // With it, the linker defines the bounds even if there are no entries.
  object.add_section(entries, SectionKind::data, kPointerBytes, false);
  const auto add_entry_table = [&] {
    data.add_pointer({.symbol = "__start_" + entries});
    data.add_pointer({.symbol = "__stop_" + entries});
  };

  const Place rows = data.end();
  for (const InputImage& image : inputs.images()) {
    device_code.add(offload_header(image), kImageAlignment);
    const Place start = device_code.add(image.code);
    device_code.add_zeros(0, kPointerBytes);
    data.add_pointer(start);
    data.add_pointer(start + image.code.size());
    add_entry_table();
  }
  const Place descriptor = data.add(bytes_of(std::uint64_t{inputs.images().size()}));
  data.add_pointer(rows);
  add_entry_table();

  const Place guard = data.add_zeros(kPointerBytes, kPointerBytes);
  object.signature = "hfb_openmp_guard_of_" + content_name(device_code.bytes, entries);
  object.symbols[object.signature] = {guard, kPointerBytes};

  const Place destructor = add_destructor(object, code, guard, "__tgt_unregister_lib", descriptor);
  GuardedFunction start(object, code, guard, GuardedFunction::RunsIf::unset);
  start.set_guard(true);
  start.call("__tgt_register_lib", {descriptor});
  start.call("atexit", {destructor});
  run_at_start(object, {start.finish()});
}

}  // namespace hfb::tool
