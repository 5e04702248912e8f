// Built with -fno-hip-new-launch-api, so that each argument goes through hipSetupArgument.
#include "prelude.h"

struct Pair {
  char tag;
  double value;
};

__global__ void combine(char small, Pair pair, double* out, short last) {
  out[blockIdx.x] = small + pair.tag + pair.value + last + blockIdx.x;
}

int main() {
  DeviceArray<double> out(2);
  combine<<<2, 1>>>(1, {20, 0.5}, out.data, 300);
  OK(hipGetLastError());
  CHECK(hipLaunchByPtr(reinterpret_cast<const void*>(combine)) == hipErrorMissingConfiguration);
  printf("%.1f %.1f\n", out[0], out[1]);
}
