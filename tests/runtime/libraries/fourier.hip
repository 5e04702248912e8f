// fourier LENGTH...: transforms signals of each length with rocFFT, and counts the values that a plain DFT agrees with.
#include <hip/hip_runtime_api.h>
#include <rocfft/rocfft.h>

#include <complex>
#include <cstdio>
#include <cstdlib>
#include <numbers>
#include <random>
#include <span>
#include <vector>

#include "tests/runtime/libraries/check.h"

namespace {

using Complex = std::complex<float>;

constexpr std::size_t kBatch = 3;

std::vector<Complex> transform(std::vector<Complex> signals, std::size_t length) {
  const std::size_t size = signals.size() * sizeof(Complex);
  void* on_device = nullptr;
  rocfft_plan plan = nullptr;
  check(hipMalloc(&on_device, size));
  check(hipMemcpy(on_device, signals.data(), size, hipMemcpyHostToDevice));
  check(rocfft_plan_create(&plan, rocfft_placement_inplace, rocfft_transform_type_complex_forward,
                           rocfft_precision_single, 1, &length, kBatch, nullptr));
  check(rocfft_execute(plan, &on_device, nullptr, nullptr));
  check(hipMemcpy(signals.data(), on_device, size, hipMemcpyDeviceToHost));
  check(rocfft_plan_destroy(plan));
  check(hipFree(on_device));
  return signals;
}

std::complex<double> coefficient(std::span<const Complex> signal, std::size_t frequency) {
  const double step = -2 * std::numbers::pi / static_cast<double>(signal.size());
  std::complex<double> sum;
  for (std::size_t i = 0; i < signal.size(); ++i) {
    sum += std::complex<double>(signal[i]) * std::polar(1.0, step * static_cast<double>(i * frequency));
  }
  return sum;
}

}  // namespace

int main(int argc, char** argv) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> sample(-1, 1);
  check(rocfft_setup());
  for (int argument = 1; argument < argc; ++argument) {
    const std::size_t length = std::strtoul(argv[argument], nullptr, 10);
    std::vector<Complex> signals(kBatch * length);
    for (Complex& value : signals) value = {sample(random), sample(random)};
    const std::vector<Complex> spectra = transform(signals, length);
    std::size_t right = 0;
    for (std::size_t i = 0; i < spectra.size(); ++i) {
      const std::complex<double> expected = coefficient(std::span(signals).subspan(i - i % length, length), i % length);
      right += std::abs(std::complex<double>(spectra[i]) - expected) < 1e-4;
    }
    std::printf("length %zu: %zu of %zu agree\n", length, right, spectra.size());
  }
  check(rocfft_cleanup());
}
