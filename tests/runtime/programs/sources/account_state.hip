// Half of an account: a balance on the device, which a device constructor opens.
// NAMESPACE and OPENING come from the command line.
#include "prelude.h"

namespace NAMESPACE {

__device__ int balance;
__device__ volatile int opening = OPENING;  // volatile, so that the constructor cannot be folded into the data

// Clang 15 crashes on the first form, and clang 22 rejects the second.
#if __clang_major__ > 15
struct Opener {
  __device__ Opener() { balance += opening; }
};
__device__ Opener opener;
#elif defined(__HIP_DEVICE_COMPILE__)
__device__ __attribute__((constructor, used)) void open_account() { balance += opening; }
#endif

__device__ __attribute__((noinline)) int add_to_balance(int amount) { return balance += amount; }

int read_balance() { return read_symbol(balance); }

}  // namespace NAMESPACE
