// softmax(weights * rms_norm(input)) by ggml's own kernels and launchers. This file stands in for its backend, which
// needs hipBLAS.
#include <vector>

#include "ggml-cuda/mmvf.cuh"
#include "ggml-cuda/norm.cuh"
#include "ggml-cuda/softmax.cuh"
#include "tests/tools/cc/outside/results.h"

const ggml_cuda_device_info& ggml_cuda_info() {
  static const ggml_cuda_device_info info = [] {
    hipDeviceProp_t device;
    check(hipGetDeviceProperties(&device, 0));
    ggml_cuda_device_info found{};
    found.device_count = 1;
    found.devices[0].cc = GGML_CUDA_CC_VEGA20;
    found.devices[0].nsm = device.multiProcessorCount;
    found.devices[0].smpb = found.devices[0].smpbo = device.sharedMemPerBlock;
    found.devices[0].warp_size = device.warpSize;
    return found;
  }();
  return info;
}

int ggml_cuda_get_device() { return 0; }
void ggml_cuda_set_device(int) {}
std::unique_ptr<ggml_cuda_pool> ggml_backend_cuda_context::new_pool_for_device(int, int) { std::abort(); }

void ggml_cuda_error(const char* call, const char*, const char*, int, const char* message) {
  std::fprintf(stderr, "%s: %s\n", call, message);
  std::exit(1);
}

namespace {

constexpr int kWidth = 512, kRows = 96;
constexpr float kEpsilon = 1e-5F;

ggml_tensor matrix(int width, int rows) {
  ggml_tensor tensor{};
  tensor.type = GGML_TYPE_F32;
  const int64_t sizes[] = {width, rows, 1, 1};
  for (int axis = 0; axis < GGML_MAX_DIMS; ++axis) {
    tensor.ne[axis] = sizes[axis];
    tensor.nb[axis] = axis == 0 ? sizeof(float) : tensor.nb[axis - 1] * sizes[axis - 1];
  }
  tensor.data = shared_array<float>(width * rows);
  return tensor;
}

float* values_of(const ggml_tensor& tensor) { return static_cast<float*>(tensor.data); }

std::vector<double> on_host(const float* input, const float* weights) {
  double squares = 0, total = 0;
  for (int i = 0; i < kWidth; ++i) squares += double{input[i]} * input[i];
  std::vector<double> shares(kRows);
  for (int row = 0; row < kRows; ++row) {
    double product = 0;
    for (int i = 0; i < kWidth; ++i) product += double{weights[row * kWidth + i]} * input[i];
    total += shares[row] = std::exp(product / std::sqrt(squares / kWidth + kEpsilon));
  }
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace

int main() {
  ggml_tensor input = matrix(kWidth, 1), normed = matrix(kWidth, 1), weights = matrix(kWidth, kRows);
  ggml_tensor product = matrix(kRows, 1), shares = matrix(kRows, 1);
  for (int i = 0; i < kWidth; ++i) values_of(input)[i] = 3 * std::sin(i * 0.37F);
  for (int i = 0; i < kWidth * kRows; ++i) values_of(weights)[i] = (i * 7919 % 1009 - 504) / 5000.0F;
  const float scale = 1;
  std::memcpy(normed.op_params, &kEpsilon, sizeof kEpsilon);
  std::memcpy(shares.op_params, &scale, sizeof scale);
  normed.src[0] = &input;
  shares.src[0] = &product;

  ggml_backend_cuda_context& context = *new ggml_backend_cuda_context(0);  // its destructor needs hipBLAS
  ggml_cuda_op_rms_norm(context, &normed);
  ggml_cuda_mul_mat_vec_f(context, &weights, &normed, nullptr, &product);
  ggml_cuda_op_soft_max(context, &shares);
  const std::vector<double> expected = on_host(values_of(input), values_of(weights));
  tally("layer", kRows, [&](int row) { return std::abs(values_of(shares)[row] / expected[row] - 1) < 1e-4; });
}
