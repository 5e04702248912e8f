// rocRAND's engines are the same code on both sides, so the host says what each thread should draw.
#include <rocrand/rocrand_kernel.h>

#include "tests/tools/cc/outside/results.h"

struct Draws {
  unsigned whole;
  float normal;
};

__host__ __device__ Draws draw(unsigned sequence) {
  rocrand_state_philox4x32_10 state;
  rocrand_init(0x1234567890ULL, sequence, 5, &state);
  return {rocrand(&state), rocrand_normal(&state)};
}

__global__ void draw_all(Draws* out) { out[threadIdx.x] = draw(threadIdx.x); }

int main() {
  constexpr int kCount = 256;
  Draws* out = shared_array<Draws>(kCount);
  draw_all<<<1, kCount>>>(out);
  tally("philox", kCount, [&](int i) { return out[i].whole == draw(i).whole && out[i].whole != out[i ^ 1].whole; });
  tally("normal", kCount, [&](int i) { return std::abs(out[i].normal - draw(i).normal) < 1e-3F; });
}
