#include "runtime/format/image_symbols.h"

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/amdgpu/code_object_symbols.h"
#include "runtime/format/host/archive.h"
#include "runtime/format/image.h"
#include "runtime/format/spirv/interface.h"
#include "runtime/format/spirv/ocloc_image.h"

namespace hfb {
namespace {

// The image itself, or what a native image for Intel was compiled from.
Result<spirv::Module> spirv_of(Bytes image) {
  std::vector<ArchiveMember> candidates = {{"", image}};
  const ImageFormat format = detect_format(image);
  if (format == ImageFormat::intel_archive) {
    HFB_TRY(candidates, read_archive(image));
  }
  for (const ArchiveMember& candidate : candidates) {
    if (detect_format(candidate.bytes) == ImageFormat::spirv) return spirv::parse(candidate.bytes);
    if (const Bytes inner = embedded_spirv(candidate.bytes); !inner.empty()) return spirv::parse(inner);
  }
  return fail(Errc::unsupported, "kernels cannot be read from this image, whose format is ", to_string(format));
}

}  // namespace

Result<std::vector<KernelSummary>> read_kernels(Bytes image) {
  if (is_code_object(image)) return code_object_kernels(image);
  HFB_TRY(const spirv::Module module, spirv_of(image));
  HFB_TRY(const spirv::Signatures signatures, spirv::read_signatures(module));
  std::vector<KernelSummary> kernels;
  for (const auto& [name, signature] : signatures) {
    std::uint64_t size = 0;
    for (const spirv::Argument& argument : signature.arguments) {
      if (argument.kind != spirv::ArgumentKind::dynamic_shared)
        size = align_up(size, argument.alignment) + argument.size;
    }
    kernels.push_back({name, static_cast<std::uint32_t>(size)});
  }
  return kernels;
}

Result<std::vector<VariableSummary>> read_device_variables(Bytes image) {
  if (is_code_object(image)) return code_object_variables(image);
  HFB_TRY(const spirv::Module module, spirv_of(image));
  HFB_TRY(const spirv::Variables all, spirv::read_variables(module));
  std::vector<VariableSummary> variables;
  for (const auto& [name, variable] : all) variables.push_back({name, variable.size, std::nullopt, variable.is_inline});
  return variables;
}

}  // namespace hfb
