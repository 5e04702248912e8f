// hip-fatbin wrap: images into a host object that registers them.
//
// Registration happens once in two senses. The object's sections are one COMDAT group, named after their content or by
// the user, so a linker keeps one copy however often it meets the object. And the constructor tests a guard word, as
// a compiler's does. Every symbol is hidden, so each shared library that links the object registers its own.
#include <algorithm>
#include <set>

#include "hip_fatbin.h"
#include "runtime/device/module.h"
#include "runtime/format/content_hash.h"
#include "runtime/format/image_symbols.h"
#include "runtime/format/offload_binary.h"
#include "tools/binaries/input_images.h"
#include "tools/binary_commands.h"
#include "tools/support/output_file.h"
#include "tools/wrap/guarded_function.h"

namespace hfb::tool {
namespace {

using RunsIf = GuardedFunction::RunsIf;

constexpr std::uint64_t kWord = sizeof(std::uint64_t);
constexpr std::uint64_t kManagedAlignment = 256;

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

std::string content_name(Bytes content, std::string_view settings) {
  return hex(hash_of(content).low ^ hash_of(as_bytes(settings)).high);
}

// As early as the new offload driver's, and so before the program's own constructors.
void run_at_start(Object& object, const std::vector<Place>& functions) {
  // Both Microsoft's C runtime and MinGW's run .CRT$XC*. A linker may drop a COMDAT that nothing refers to.
  const bool is_elf = object.format == ObjectFormat::elf;
  ObjectSection& list =
      object.add_section(is_elf ? ".init_array.00101" : ".CRT$XCT", SectionKind::constructors, kWord, is_elf);
  for (const Place& function : functions) list.add_pointer(function);
}

// A COFF linker would make a section of the image out of each name that it does not know.
std::string section_name(const Object& object, std::string_view elf, std::string_view coff) {
  return std::string(object.format == ObjectFormat::elf ? elf : coff);
}

class HipWrapper {
 public:
  HipWrapper(Object& object, std::string prefix)
      : object_(object),
        prefix_(std::move(prefix)),
        code_(object.add_section(section_name(object, ".text.hfb_wrap", ".text"), SectionKind::code, 16)),
        constants_(object.add_section(section_name(object, ".rodata.hfb_wrap", ".rdata"), SectionKind::constant,
                                      kManagedAlignment)),
        data_(object.add_section(section_name(object, ".data.hfb_wrap", ".data"), SectionKind::data, kWord)) {}

  // It calls only what a compiler's constructor would, so it works on AMD's runtime too.
  Status build(std::vector<std::byte> bundle, const Exports& exports) {
    ObjectSection& device_code = object_.add_section(".hip_fatbin", SectionKind::constant, kImageAlignment);
    device_code.bytes = std::move(bundle);
    const Place guard = data_.add(bytes_of(std::array{HFB_WRAPPER_MAGIC, HFB_WRAPPER_VERSION}));
    data_.add_pointer({&device_code});
    data_.add_zeros(sizeof(hfb_guard) - data_.bytes.size(), 1);
    object_.symbols[object_.signature] = {guard, sizeof(hfb_guard)};
    const Place handle = guard + offsetof(hfb_guard, handle);

    GuardedFunction stop(object_, code_, handle, RunsIf::set);
    stop.call("__hipUnregisterFatBinary", {GuardValue()});
    stop.set_guard(false);
    const Place destructor = stop.finish();

    // The guard may have been acquired already, through HFB_FAT_BINARY, and the symbols are needed either way.
    GuardedFunction acquire(object_, code_, handle, RunsIf::unset);
    acquire.call("__hipRegisterFatBinary", {guard});
    acquire.set_guard_to_result();
    const Place first = acquire.finish();

    GuardedFunction start(object_, code_, handle, RunsIf::set);
    for (const std::string& kernel : exports.kernels) HFB_CHECK(add_kernel(start, kernel));
    for (const auto& [name, variable] : exports.variables) HFB_CHECK(add_variable(start, variable, exports));
    start.call("atexit", {destructor});
    run_at_start(object_, {first, start.finish()});
    return {};
  }

 private:
  // Programs name a kernel or a variable by the address of a word on the host.
  Result<Place> add_host_word(const std::string& name) {
    Place word = data_.add_zeros(kWord, kWord);
    const std::string symbol = prefix_ + name;
    if (symbol.empty() || symbol.find('\0') != symbol.npos || symbol == "atexit" ||
        symbol.starts_with("__hipRegister") || symbol.starts_with("__hipUnregister") ||
        !object_.symbols.try_emplace(symbol, word, kWord).second) {
      return fail(Errc::invalid_argument, "the device symbol '", printable(name), "' cannot be a host symbol too");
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
    const auto& [name, size, first_value] = managed->second;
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

Status wrap_for_hip(Object& object, const InputImages& inputs, const WrapOptions& options) {
  HFB_TRY(const Exports exports, read_exports(inputs));
  HFB_TRY(std::vector<std::byte> bundle, inputs.to_bundle(kImageAlignment, options.compress));
  object.signature = "hfb_guard_of_" + (options.name.empty() ? content_name(bundle, options.prefix) : options.name);
  return HipWrapper(object, options.prefix).build(std::move(bundle), exports);
}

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

// The entries are the host compiler's: the linker gathers them from every object of the module.
void wrap_for_openmp(Object& object, const InputImages& inputs, const std::string& entries) {
  ObjectSection& code = object.add_section(".text.hfb_wrap", SectionKind::code, 16);
  ObjectSection& data = object.add_section(".data.hfb_wrap", SectionKind::data, kWord);
  ObjectSection& device_code = object.add_section(".llvm.offloading", SectionKind::constant, kImageAlignment);
  // With it, the linker defines the bounds even if there are no entries.
  object.add_section(entries, SectionKind::data, kWord, false);
  const auto add_entry_table = [&] {
    data.add_pointer({.symbol = "__start_" + entries});
    data.add_pointer({.symbol = "__stop_" + entries});
  };

  const Place rows = data.end();
  for (const InputImage& image : inputs.images()) {
    device_code.add(offload_header(image), kImageAlignment);
    const Place start = device_code.add(image.code);
    device_code.add_zeros(0, kWord);
    data.add_pointer(start);
    data.add_pointer(start + image.code.size());
    add_entry_table();
  }
  const Place descriptor = data.add(bytes_of(std::uint64_t{inputs.images().size()}));
  data.add_pointer(rows);
  add_entry_table();

  const Place guard = data.add_zeros(kWord, kWord);
  object.signature = "hfb_openmp_guard_of_" + content_name(device_code.bytes, entries);
  object.symbols[object.signature] = {guard, kWord};

  GuardedFunction stop(object, code, guard, RunsIf::set);
  stop.call("__tgt_unregister_lib", {descriptor});
  stop.set_guard(false);
  const Place destructor = stop.finish();

  GuardedFunction start(object, code, guard, RunsIf::unset);
  start.set_guard(true);
  start.call("__tgt_register_lib", {descriptor});
  start.call("atexit", {destructor});
  run_at_start(object, {start.finish()});
}

Status require_identifier(std::string_view option, const std::string& text) {
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  if (std::ranges::all_of(text, is_letter)) return {};
  return fail(Errc::invalid_argument, option, " takes letters, digits and underscores, not '", printable(text), "'");
}

}  // namespace

Result<int> wrap(const WrapOptions& options) {
  HFB_CHECK(require_identifier("--name", options.name));
  HFB_CHECK(require_identifier("--prefix", options.prefix));
  HFB_CHECK(require_identifier("--entries", options.entries_section));
  if (options.entries_section.empty()) return fail(Errc::invalid_argument, "--entries takes the name of a section");
  const bool is_hip = options.kind == "hip";
  if (!is_hip && (options.compress || !options.name.empty() || !options.prefix.empty())) {
    return fail(Errc::invalid_argument, "--compress, --name and --prefix are for --kind hip");
  }
  const bool is_coff = options.format == "coff";
  if (is_coff && !is_hip) return fail(Errc::unsupported, "--format coff is for --kind hip");
  HFB_TRY(const InputImages inputs, InputImages::read(options.inputs));
  Object object{is_coff ? ObjectFormat::coff : ObjectFormat::elf};
  if (is_hip) {
    HFB_CHECK(wrap_for_hip(object, inputs, options));
  } else {
    wrap_for_openmp(object, inputs, options.entries_section);
  }
  HFB_TRY(const Path output, behind_links(options.output));
  if (is_coff) add_unwind_tables(object);
  HFB_CHECK(is_coff ? write_coff_object(object, output) : write_elf_object(object, output));
  return 0;
}

}  // namespace hfb::tool
