// Runs code that may crash or hang in a process of its own, and tells how it ended.
#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "tools/support/files.h"

namespace hfb::tool::conform {

enum class Verdict {
  pass,
  not_applicable,
  wrong,  // a call failed that should succeed, or the reverse, or a value was wrong
  crash,  // a signal, or an exit that the case did not ask for
  hang,
};

constexpr bool is_failure(Verdict verdict) { return verdict >= Verdict::wrong; }

struct Ending {
  Verdict verdict = Verdict::pass;
  std::string message;
  std::string output;  // the last of what the process wrote
  std::chrono::duration<double> duration{};
};

// Forks, so the caller must have one thread. `body` gets a folder that is removed afterwards. When it returns, the
// child leaves through `exit`, and passes only if its exit handlers finish too.
Result<Ending> isolate(std::chrono::seconds limit, const std::function<void(Scratch&)>& body);

// The rest is for `body`, in any of its threads and exit handlers, and in a process that it forks.

// Ends the process at once.
[[noreturn]] void conclude(Verdict verdict, std::string_view message);

void expect(bool holds, const auto&... otherwise) {
  if (!holds) conclude(Verdict::wrong, concat(otherwise...));
}

// For the suite's own steps, whose failure says nothing about the runtime. It makes `isolate` fail.
void insist(bool holds, std::string_view otherwise);

void expect_equal(std::int64_t found, std::int64_t expected, std::string_view what);

// Runs `body` in a forked process that leaves through `exit`, and waits for it.
void in_forked_child(const std::function<void()>& body);

// Registers an exit handler, as `atexit` would.
void at_exit(std::function<void()> handler);

}  // namespace hfb::tool::conform
