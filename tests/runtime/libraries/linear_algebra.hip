// Computes with rocBLAS, and counts the results that differ from the host's by no more than rounding can explain.
#include <hip/hip_runtime_api.h>
#include <rocblas/rocblas.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <random>
#include <vector>

#include "tests/runtime/libraries/check.h"

namespace {

// It has 11 bits more than a double, so its own rounding does not count.
using Wide = long double;
static_assert(std::numeric_limits<Wide>::digits >= 64);

// Between 1/2 and 1 in size, with the last bit set, so that no narrower type can hold it.
template <typename Real>
Real random_real() {
  static std::mt19937_64 random(1);
  constexpr int kDigits = std::numeric_limits<Real>::digits;
  const std::uint64_t significand = (random() | 1ULL << 63) >> (64 - kDigits) | 1;
  return std::ldexp(static_cast<Real>(significand), -kDigits) * (random() % 2 == 0 ? 1 : -1);
}

// Random numbers, on the host and on the device.
template <typename Real>
class Numbers {
 public:
  explicit Numbers(int count) : host_(count) {
    for (Real& value : host_) value = random_real<Real>();
    check(hipMalloc(&device_, bytes()));
    check(hipMemcpy(device_, host_.data(), bytes(), hipMemcpyHostToDevice));
  }
  Numbers(const Numbers&) = delete;
  Numbers& operator=(const Numbers&) = delete;
  ~Numbers() { check(hipFree(device_)); }

  Wide operator[](int index) const { return host_[index]; }
  Real* device() const { return device_; }

  std::vector<Real> read_back() const {
    std::vector<Real> values(host_.size());
    check(hipMemcpy(values.data(), device_, bytes(), hipMemcpyDeviceToHost));
    return values;
  }

 private:
  std::size_t bytes() const { return host_.size() * sizeof(Real); }

  std::vector<Real> host_;
  Real* device_ = nullptr;
};

class Sum {
 public:
  void add(Wide term) {
    total_ += term;
    size_ += std::abs(term);
    ++terms_;
  }

  // In whatever order the terms are added, none is rounded more than this often, each time by half an epsilon at most.
  template <typename Real>
  bool rounds_to(Real result) const {
    const int roundings = terms_ + 2;
    return std::abs(result - total_) <= roundings * size_ * std::numeric_limits<Real>::epsilon() / 2;
  }

 private:
  Wide total_ = 0;
  Wide size_ = 0;
  int terms_ = 0;
};

struct Shape {
  int rows, columns, depth;
  bool transpose_a, transpose_b;
};

// Tensile has other kernels for each pair of transpositions, and other code for whole tiles than for edges.
constexpr Shape kShapes[] = {{100, 70, 33, false, false},
                             {100, 70, 33, false, true},
                             {100, 70, 33, true, false},
                             {100, 70, 33, true, true},
                             {128, 128, 64, false, false}};

rocblas_operation operation(bool transpose) { return transpose ? rocblas_operation_transpose : rocblas_operation_none; }

template <typename Real>
void multiply(const char* name, rocblas_handle handle, auto gemm) {
  int right = 0;
  int all = 0;
  for (const auto [m, n, k, transpose_a, transpose_b] : kShapes) {
    const Numbers<Real> a(m * k), b(k * n), c(m * n);
    const Real alpha = random_real<Real>(), beta = random_real<Real>();
    check(gemm(handle, operation(transpose_a), operation(transpose_b), m, n, k, &alpha, a.device(), transpose_a ? k : m,
               b.device(), transpose_b ? n : k, &beta, c.device(), m));
    const std::vector<Real> product = c.read_back();
    for (int element = 0; element < m * n; ++element) {
      const int row = element % m, column = element / m;
      Sum sum;
      sum.add(beta * c[element]);
      for (int i = 0; i < k; ++i) {
        sum.add(alpha * a[transpose_a ? i + row * k : row + i * m] * b[transpose_b ? column + i * n : i + column * k]);
      }
      right += sum.rounds_to(product[element]);
    }
    all += m * n;
  }
  std::printf("%s: %d of %d agree\n", name, right, all);
}

// A gemm needs no workspace. A dot product that is too long for one block does, for the blocks' sums.
void multiply_with_workspace(rocblas_handle handle) {
  constexpr int kLength = 50000;
  const Numbers<double> x(kLength), y(kLength);
  Sum sum;
  for (int i = 0; i < kLength; ++i) sum.add(x[i] * y[i]);

  hipMemPool_t pool = nullptr;
  std::uint64_t most_used = 0;
  check(hipDeviceGetDefaultMemPool(&pool, 0));
  check(hipMemPoolSetAttribute(pool, hipMemPoolAttrUsedMemHigh, &most_used));  // to forget what the handle took
  double product = 0;
  check(rocblas_ddot(handle, kLength, x.device(), 1, y.device(), 1, &product));
  check(hipMemPoolGetAttribute(pool, hipMemPoolAttrUsedMemHigh, &most_used));
  std::printf("ddot: %s, and %s the pool\n", sum.rounds_to(product) ? "agrees" : "differs",
              most_used > 0 ? "used" : "did not use");
}

}  // namespace

int main() {
  rocblas_handle handle = nullptr;
  check(rocblas_create_handle(&handle));
  multiply<float>("sgemm", handle, rocblas_sgemm);
  multiply<double>("dgemm", handle, rocblas_dgemm);
  multiply_with_workspace(handle);
  check(rocblas_destroy_handle(handle));
}
