// Draws numbers from rocRAND's engines on the GPU, and counts those that rocRAND's host code agrees with.
#include <hip/hip_runtime_api.h>
#include <rocrand/rocrand.h>

#include <cmath>
#include <cstdio>
#include <set>
#include <vector>

#include "tests/runtime/libraries/check.h"

namespace {

constexpr std::size_t kCount = 4096;

template <class T, class Draw>
void compare(const char* name, rocrand_rng_type engine, double tolerance, Draw draw) {
  const auto fill = [&](auto create, T* numbers, hipStream_t stream) {
    rocrand_generator generator = nullptr;
    check(create(&generator, engine));
    check(rocrand_set_stream(generator, stream));
    // The second call carries on from the state that the first has left.
    check(draw(generator, numbers, kCount / 2));
    check(draw(generator, numbers + kCount / 2, kCount / 2));
    check(hipStreamSynchronize(stream));
    check(rocrand_destroy_generator(generator));
  };
  hipStream_t stream = nullptr;
  T* on_device = nullptr;
  std::vector<T> actual(kCount);
  std::vector<T> expected(kCount);
  check(hipStreamCreate(&stream));
  check(hipMalloc(&on_device, kCount * sizeof(T)));
  fill(rocrand_create_generator, on_device, stream);
  check(hipMemcpy(actual.data(), on_device, kCount * sizeof(T), hipMemcpyDeviceToHost));
  fill(rocrand_create_generator_host_blocking, expected.data(), stream);
  check(hipFree(on_device));
  check(hipStreamDestroy(stream));

  std::size_t equal = 0;
  for (std::size_t i = 0; i < kCount; ++i) {
    equal += std::abs(static_cast<long double>(actual[i]) - expected[i]) <= tolerance;
  }
  const bool vary = std::set(actual.begin(), actual.end()).size() > kCount / 2;
  std::printf("%s: %zu of %zu agree%s\n", name, equal, kCount, vary ? "" : ", but they repeat");
}

}  // namespace

int main() {
  compare<unsigned>("philox", ROCRAND_RNG_PSEUDO_PHILOX4_32_10, 0, rocrand_generate);
  compare<unsigned long long>("threefry", ROCRAND_RNG_PSEUDO_THREEFRY4_64_20, 0, rocrand_generate_long_long);
  compare<unsigned>("mtgp32", ROCRAND_RNG_PSEUDO_MTGP32, 0, rocrand_generate);
  compare<float>("sobol", ROCRAND_RNG_QUASI_SOBOL32, 1e-7, rocrand_generate_uniform);
  compare<double>("normal", ROCRAND_RNG_PSEUDO_PHILOX4_32_10, 1e-12,
                  [](rocrand_generator generator, double* numbers, std::size_t count) {
                    return rocrand_generate_normal_double(generator, numbers, count, 3, 2);
                  });
}
