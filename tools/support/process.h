// Running other programs, with no shell, and putting off signals meanwhile.
#pragma once

#include <csignal>
#include <optional>
#include <string>
#include <vector>

#include "tools/support/files.h"

namespace hfb::tool {

// The signals that cut a command short, less those that it was told to ignore, as by nohup.
inline sigset_t interrupts() {
  sigset_t set;
  sigemptyset(&set);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&set, number);
  }
  return set;
}

// While one exists, signals wait. One that came meanwhile takes effect in the destructor.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before_);
  }
  explicit SignalsHeld(const sigset_t& only) { sigprocmask(SIG_BLOCK, &only, &before_); }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  ~SignalsHeld() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

// A program and its arguments, or a part of that.
using Arguments = std::vector<std::string>;
Arguments operator+(Arguments left, const Arguments& right);
Arguments& operator+=(Arguments& left, const Arguments& right);

// An executable file in one of `folders`, or failing that on PATH. A name with a slash is looked for only as it is.
std::optional<Path> find_program(const std::string& name, const std::vector<Path>& folders = {});

// Both wait for it, and fail unless it exits with 0. If one of the interrupts() comes while the caller holds it, the
// program and all that it started are ended first. The signal stays pending.
Status run_program(const Arguments& command, const Path& standard_input = {});
Result<std::string> output_of(const Arguments& command);

// To a pipe or a device, or "-" for the standard output. It may wait long, so a held interrupt ends it too.
Status write_to_stream(const Path& path, Bytes content);

// For execv and its kin. It borrows the words, and ends with a null.
std::vector<char*> to_argv(Arguments& words);

// As one would type it into a shell.
std::string quoted(const Arguments& command);

}  // namespace hfb::tool
