#include "runtime/hip/device_version.h"

#include <charconv>

namespace hfb::hip {

// The last two characters are hexadecimal digits.
std::array<int, 3> version_of(const DeviceInfo& info) {
  const TargetId& target = main_target(info);
  std::array<int, 3> version{};
  const std::string& name = target.processor;
  if (target.architecture != Architecture::amdgcn || name.size() < std::size("gfx90")) return version;
  const char* last_two = name.data() + name.size() - 2;
  std::from_chars(name.data() + 3, last_two, version[0]);
  std::from_chars(last_two, last_two + 1, version[1], 16);
  std::from_chars(last_two + 1, last_two + 2, version[2], 16);
  return version;
}

const TargetId& main_target(const DeviceInfo& info) {
  const TargetId& first = info.targets.accepted.front();
  return first.processor.empty() ? info.targets.accepted.back() : first;
}

}  // namespace hfb::hip
