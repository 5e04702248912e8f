// The environment as PoCL sees it. Its own variables are read once, some are ours, and the host's is never changed.
#pragma once

#include <filesystem>

#include "runtime/base/result.h"

namespace hfb::opencl {

// The first of these in which code can be written and then run: POCL_CACHE_DIR, PoCL's usual folder, and one of this
// user's below TMPDIR, /tmp, /var/tmp or /dev/shm. PoCL does not start without one.
const Result<std::filesystem::path>& pocl_cache_folder();

// Call it before PoCL can call the two below, which cannot fail.
void read_pocl_settings();

// What PoCL calls in place of getenv and setenv.
const char* get_pocl_setting(const char* name);
int ignore_pocl_setting(const char* name, const char* value, int overwrite);

}  // namespace hfb::opencl
