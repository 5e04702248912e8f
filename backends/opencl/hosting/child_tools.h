// Runs the driver's translator and linker out of the host's sight.
//
// A host that ignores SIGCHLD, or reaps all its children, takes their exit status from the driver. A child that sends
// no signal when it ends is spared both, but exec makes it an ordinary child again. So such a child stays behind as the
// tool's keeper: it starts the tool, waits for it, and ends with its status.
#pragma once

#include <spawn.h>
#include <sys/resource.h>
#include <sys/types.h>

namespace hfb::opencl {

// What PoCL calls in place of fork, and then of execv.
pid_t fork_keeper();
[[noreturn]] int keep_tool(const char* path, char* const* arguments);

// What LLVM calls in place of posix_spawn. On a driver thread it returns when the tool has ended. The host may use
// the same LLVM, so on any other it changes nothing.
int spawn_kept_tool(pid_t* child, const char* path, const posix_spawn_file_actions_t* actions,
                    const posix_spawnattr_t* attributes, char* const* arguments, char* const* environment);

// In place of waitpid and wait4, which overlook a keeper.
pid_t waitpid_for_keeper(pid_t child, int* status, int options);
pid_t wait4_for_keeper(pid_t child, int* status, int options, rusage* usage);

}  // namespace hfb::opencl
