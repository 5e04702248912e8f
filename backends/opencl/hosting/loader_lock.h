// Lets the driver use the dynamic loader while the thread that waits for the driver holds the loader's lock.
//
// A library's constructors and destructors run under that lock, and PoCL's workers load each kernel with dlopen. The
// lock is recursive, so the thread that holds it can load for them. Each of their calls is therefore offered both to a
// new thread, which gets the lock if it is free, and to any holder that waits. The first answer counts.
#pragma once

#include <dlfcn.h>

#include <functional>

#include "runtime/base/log.h"

namespace hfb::opencl {

// Whether the dynamic loader is among this thread's callers, or they cannot be told. It walks the stack.
bool may_hold_loader_lock();

// Makes the calls that are on offer, if this thread may hold the lock. It costs one load if there are none.
void serve_loader_calls();

// The wait of a thread that may hold the lock.
void serve_loader_calls_until(const std::function<bool()>& is_done);

// What the driver calls in place of dlopen, dlsym, dladdr and dlclose.
void* offer_dlopen(const char* path, int flags, LogLevel of_failure);
void* offer_dlsym(void* library, const char* name);
int offer_dladdr(const void* address, Dl_info* info);
int offer_dlclose(void* library);

}  // namespace hfb::opencl
