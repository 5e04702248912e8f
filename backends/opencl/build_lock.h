// Keeps two processes from building one module at the same time.
//
// PoCL lays out a module's variables in another order at each build, and caches the module and each of its kernels as
// separate files. Two builds that overlap leave a mixture there, which gives wrong answers from then on. A build that
// starts after another has ended takes that one's layout from the cache.
#pragma once

#include <memory>

#include "runtime/base/bytes.h"
#include "runtime/store/file_lock.h"

namespace hfb::opencl {

// Waits for the module's lock. Only once PoCL has started.
std::unique_ptr<FileLock> lock_build(Bytes module);

}  // namespace hfb::opencl
