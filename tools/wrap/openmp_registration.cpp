#include "runtime/format/bundle/offload_binary.h"
#include "tools/wrap/guarded_function.h"
#include "tools/wrap/registration.h"

namespace hfb::tool {
namespace {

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

  GuardedFunction stop(object, code, guard, GuardedFunction::RunsIf::set);
  stop.call("__tgt_unregister_lib", {descriptor});
  stop.set_guard(false);
  const Place destructor = stop.finish();

  GuardedFunction start(object, code, guard, GuardedFunction::RunsIf::unset);
  start.set_guard(true);
  start.call("__tgt_register_lib", {descriptor});
  start.call("atexit", {destructor});
  run_at_start(object, {start.finish()});
}

}  // namespace hfb::tool
