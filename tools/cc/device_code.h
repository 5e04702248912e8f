// From a HIP source to device images, and from those to a fat binary.
//
// Clang cannot build for AMD and for SPIR-V in one command, so each target gets a run of its own.
#pragma once

#include "tools/cc/build.h"

namespace hfb::tool::cc {

// A file of one target's code: a finished image, or bitcode under -fgpu-rdc.
struct DeviceFile {
  TargetId target;
  Path path;
};

// One run of clang that makes no image, such as with -E. `flags` say what it does.
Status run_device_pass(const Build& build, const Input& source, const TargetId& target, const Arguments& flags);

// `extra` goes to clang. Not for an Intel target, which is made from the finished SPIR-V.
Result<DeviceFile> compile_device_code(const Build& build, const Input& source, const TargetId& target,
                                       const Arguments& extra);

// Links the bitcode of several sources into an image.
Result<DeviceFile> link_device_code(const Build& build, const TargetId& target, const Arguments& bitcode);

// Adds the images of the build's Intel targets, and writes the bundle.
Status write_fat_binary(const Build& build, std::vector<DeviceFile> images, const Path& output);

// A processor that we do not know may be newer than this release, so it is questioned only after a failure.
Error with_unknown_processors(const Build& build, Error error);

// The folder of ROCm's device libraries, if code for this target is linked with them.
std::optional<Path> device_libraries_for(const Build& build, const TargetId& target);

}  // namespace hfb::tool::cc
