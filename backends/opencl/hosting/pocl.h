// Makes PoCL a good guest in somebody else's process.
//
// Left alone, it replaces fifteen signal handlers, writes to the environment, needs HOME, PATH and SIGCHLD to be as a
// shell leaves them, gives its workers whatever stack `ulimit` says, and has them wait for the dynamic loader's lock.
// OpenCL has no word for any of that, and changing the process to suit it would disturb the host. So the few C library
// functions through which PoCL does these things are rebound, in its own libraries only, to the ones in this folder.
// Nothing here depends on PoCL's data structures, and no other driver is touched.
#pragma once

#include <string_view>

#include "runtime/base/result.h"

namespace hfb::opencl {

// All releases share it, so one would start another's plug-ins and corrupt the heap.
inline constexpr const char* kPoclSoname = "libpocl.so.2";

// Whether a library's name or path is that of some release.
bool names_pocl(std::string_view library);

// Adopts the PoCL that is loaded, if one is. It is best done before PoCL starts. Safe from any thread, and to repeat.
void adopt_pocl();

bool has_adopted_pocl();

}  // namespace hfb::opencl
