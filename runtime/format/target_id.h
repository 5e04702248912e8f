// What an image was built for, or what a device runs.
#pragma once

#include <string>
#include <string_view>

namespace hfb {

enum class Architecture {
  unknown,
  host,       // the empty first entry of a bundle
  amdgcn,     // an AMD code object
  amd_spirv,  // SPIR-V that only AMD's own compiler library can finish
  spirv,      // portable SPIR-V
  intel_gpu,  // a native image from ocloc
};

// An image says `any` if it runs either way. A device says `unsupported` if it has no such switch.
enum class Feature { any, off, on, unsupported };

struct TargetId {
  Architecture architecture = Architecture::unknown;
  std::string processor;  // empty where only the driver can tell; for an unknown architecture, the whole text
  Feature sramecc = Feature::any;
  Feature xnack = Feature::any;

  bool operator==(const TargetId&) const = default;
  bool is_generic() const { return architecture == Architecture::amdgcn && processor.ends_with("-generic"); }
};

// The bare form: "gfx906:sramecc+:xnack-", "spirv", "tgllp".
std::string to_string(const TargetId& target);

// Whether the text starts with amdgcn, or with one of LLVM's later names for it, such as amdgpu9.06.
bool is_amd_triple(std::string_view text);

// Reads a triple with its processor, however many dashes part them: "amdgcn-amd-amdhsa--gfx906:xnack-".
// It cannot fail: a target that we do not know is one more that no device runs.
TargetId parse_target(std::string_view text);

// The same for a bundle's entry ID, which starts with an offload kind: "hipv4-amdgcn-amd-amdhsa--gfx906".
TargetId parse_entry_id(std::string_view id);

// The same for a device's name for itself, where a feature that is left out does not exist.
TargetId parse_device_target(std::string_view text);

}  // namespace hfb
