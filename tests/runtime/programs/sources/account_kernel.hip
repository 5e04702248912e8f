// The other half: a kernel that calls into the first, and the C function ENTRY, which returns the new balance.
#include "prelude.h"

namespace NAMESPACE {

__device__ int add_to_balance(int amount);
int read_balance();

__global__ void deposit(int amount, int* result) { *result = add_to_balance(amount); }

extern "C" int ENTRY(int amount) {
  DeviceArray<int> result;
  deposit<<<1, 1>>>(amount, result.data);
  OK(hipGetLastError());
  CHECK(result[0] == read_balance());
  return result[0];
}

}  // namespace NAMESPACE
