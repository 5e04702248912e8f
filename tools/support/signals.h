// Putting off signals.
#pragma once

#include <csignal>

namespace hfb::tool {

// While one exists, signals wait. One that came meanwhile takes effect in the destructor.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before_);
  }
  explicit SignalsHeld(int only) {
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, only);
    sigprocmask(SIG_BLOCK, &one, &before_);
  }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  ~SignalsHeld() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace hfb::tool
