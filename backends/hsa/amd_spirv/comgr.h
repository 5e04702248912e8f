// AMD's compiler library, which turns an amdgcnspirv image into a code object.
//
// All of this is safe from any thread. A failure is Errc::image_rejected, worded to stand beside the image's target,
// unless memory has run out.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runtime/base/bytes.h"
#include "runtime/format/target_id.h"

namespace hfb::comgr {

// The file that open() would try first. It loads nothing, so it is absent if only the system's own search can tell.
std::optional<std::filesystem::path> find_file();

// Safe to repeat. The functions below need it to have succeeded.
Status open();

// Where the open library came from.
std::optional<std::filesystem::path> loaded_file();

// Fails if the library does not know the target, or was built without SPIR-V, which only trying can tell.
Status check_takes_spirv(const TargetId& target);

// The bytes of a linked code object.
Result<std::string> compile(Bytes spirv, const TargetId& target);

}  // namespace hfb::comgr
