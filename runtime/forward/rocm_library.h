// Finding the rest of ROCm, as AMD's libamdhip64 would have.
//
// That library lies beside ROCr and hipRTC, and reaches them through $ORIGIN. Ours lies elsewhere, and the loader's own
// search would find nothing for an installation that is not in its cache, or else the distribution's older release.
#pragma once

#include <filesystem>
#include <optional>

#include "runtime/base/os/shared_library.h"

namespace hfb::forward {

// Opens libNAME.so.MAJOR. A copy that is loaded already comes first. Then come LD_LIBRARY_PATH, the run paths of what
// was linked to libamdhip64, the installation at ROCM_PATH or else /opt/rocm, and the system's libraries.
Result<SharedLibrary> open_rocm_library(std::string_view name, int major);

// The file that it would try first. It loads nothing, so it does not find the system's libraries.
std::optional<std::filesystem::path> find_rocm_library(std::string_view name, int major);

}  // namespace hfb::forward
