// The GNU C library's list of exit handlers.
//
// No function reorders it, and no symbol names it. Its layout (stdlib/exit.h) has stood since glibc 2.1, and is checked
// here against an entry of our own before anything is written.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace hfb {

struct ExitHandler {
  enum class Kind : long { free = 0, cxa = 4 };

  Kind kind;
  std::uintptr_t function;  // scrambled, in a way that does not depend on its place
  const void* argument;
  const void* module;  // as given to __cxa_atexit; only for Kind::cxa

  bool operator==(const ExitHandler&) const = default;
};

// The handlers that have yet to run, oldest first. One of them must have been registered with `known_module`, and the
// result is empty if no list has it. The caller must be the thread that is exiting, since only that one frees parts
// of the list.
std::vector<ExitHandler*> pending_exit_handlers(const void* known_module);

// The last of those, without a walk through them all.
std::optional<ExitHandler> newest_exit_handler(const void* known_module);

}  // namespace hfb
