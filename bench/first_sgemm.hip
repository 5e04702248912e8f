// rocBLAS's first product, from the handle to the result on the host.
#include <hip/hip_runtime_api.h>
#include <rocblas/rocblas.h>

#include <vector>

#include "tests/runtime/libraries/check.h"

int main() {
  constexpr int kSide = 128;
  std::vector<float> host(kSide * kSide, 1);
  const std::size_t size = host.size() * sizeof(float);
  float *factor = nullptr, *product = nullptr;
  check(hipMalloc(&factor, size));
  check(hipMalloc(&product, size));
  check(hipMemcpy(factor, host.data(), size, hipMemcpyHostToDevice));

  rocblas_handle handle = nullptr;
  const float one = 1, zero = 0;
  check(rocblas_create_handle(&handle));
  check(rocblas_sgemm(handle, rocblas_operation_none, rocblas_operation_none, kSide, kSide, kSide, &one, factor, kSide,
                      factor, kSide, &zero, product, kSide));
  check(hipMemcpy(host.data(), product, size, hipMemcpyDeviceToHost));
}
