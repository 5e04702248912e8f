// The kernels and variables of an image, in the same terms for every format that tells them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/base/bytes.h"

namespace hfb {

// A figure is absent where the format leaves it to the driver.
struct KernelSummary {
  std::string name;
  std::uint32_t argument_size = 0;  // of the arguments that the source declares
  std::optional<std::uint32_t> scalar_registers;
  std::optional<std::uint32_t> vector_registers;
  std::optional<std::uint32_t> shared_size;   // static LDS
  std::optional<std::uint32_t> scratch_size;  // for each work-item
  bool is_launchable = true;                  // false for device constructors and destructors
};

struct VariableSummary {
  std::string name;
  std::uint64_t size = 0;
  std::optional<Bytes> first_value;  // borrowed from the image; empty for zeros, and absent if the format does not tell
  bool is_inline = false;            // or of a template, so that other files may define it too
};

// Both fail with Errc::unsupported for a format that cannot be asked, such as bitcode.
Result<std::vector<KernelSummary>> read_kernels(Bytes image);
Result<std::vector<VariableSummary>> read_device_variables(Bytes image);

}  // namespace hfb
