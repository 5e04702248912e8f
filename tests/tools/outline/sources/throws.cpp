// Prints "caught " before main if an exception can unwind through a frame.
#include <cstdio>

namespace {

__attribute__((noinline)) void fail() { throw 1; }

__attribute__((constructor)) void try_to_unwind() {
  try {
    fail();
  } catch (int) {
    std::fputs("caught ", stdout);
  }
}

}  // namespace
