// The files in which the driver describes the machine.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace hfb::sim::kfd {

// Whether the path is the driver's to answer for, even if it names nothing.
bool is_in_sysfs(std::string_view path);

std::optional<std::string_view> sysfs_text(const std::string& path);
std::set<std::string> sysfs_names(const std::string& folder);

}  // namespace hfb::sim::kfd
