#include "backends/opencl/hosting/child_tools.h"

#include <sched.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "backends/opencl/hosting/threads.h"

namespace hfb::opencl {
namespace {

// As a shell reports them.
constexpr int kCannotRun = 127;
constexpr int kKilled = 128;

struct Tool {
  const char* path;
  const posix_spawn_file_actions_t* actions;
  char* const* arguments;
  char* const* environment;
};

// The keeper's whole life. Other threads' locks may be held for ever here, so it takes none.
[[noreturn]] void keep(const Tool& tool) {
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  signal(SIGCHLD, SIG_DFL);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  if (posix_spawn(&child, tool.path, tool.actions, &attributes, tool.arguments, tool.environment) != 0)
    _exit(kCannotRun);

  syscall(SYS_close_range, 0, ~0U, 0);  // what the host closes meanwhile must really close
  int status = 0;
  if (waitpid(child, &status, 0) != child) _exit(kCannotRun);
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : kKilled + WTERMSIG(status));
}

}  // namespace

// An emulator or a sandbox may allow only the usual kinds of child.
pid_t fork_keeper() {
  const auto child = static_cast<pid_t>(syscall(SYS_clone, 0, 0, 0, 0, 0));
  return child >= 0 ? child : fork();
}

int keep_tool(const char* path, char* const* arguments) { keep({path, nullptr, arguments, environ}); }

int spawn_kept_tool(pid_t* child, const char* path, const posix_spawn_file_actions_t* actions,
                    const posix_spawnattr_t* attributes, char* const* arguments, char* const* environment) {
  if (is_driver_thread() && !attributes) {
    // Like posix_spawn, it borrows the host's memory, which would be slow to copy.
    Tool tool{path, actions, arguments, environment};
    alignas(16) std::array<std::byte, std::size_t{64} << 10> stack;
    const auto start = [](void* kept) -> int { keep(*static_cast<const Tool*>(kept)); };
    *child = clone(start, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK, &tool);
    if (*child >= 0) return 0;
  }
  return posix_spawn(child, path, actions, attributes, arguments, environment);
}

pid_t waitpid_for_keeper(pid_t child, int* status, int options) {
  return wait4_for_keeper(child, status, options, nullptr);
}

pid_t wait4_for_keeper(pid_t child, int* status, int options, rusage* usage) {
  return wait4(child, status, child > 0 ? options | __WALL : options, usage);
}

}  // namespace hfb::opencl
