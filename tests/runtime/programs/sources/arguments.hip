// Launches with awkward sizes and arguments, on AMD's own headers. No argument is an address, so that two runs agree.
#include <hip/hip_runtime.h>

struct Mixed {
  char tag[8];
  double scale;
  short bias[4];
};
struct alignas(32) Wide {
  int lanes[8];
};

__device__ double sink;

__global__ void scalars(char a, short b, int c, long d, float e, double f, bool g) {
  sink += a + b + c + d + e + f + g;
}
__global__ void structs(char before, Mixed mixed, Wide wide, char after) {
  sink += before + mixed.tag[1] + mixed.scale + mixed.bias[2] + wide.lanes[7] + after;
}
__global__ void shared(int count) {
  __shared__ int fixed[100];
  extern __shared__ int dynamic[];
  fixed[threadIdx.x] = dynamic[threadIdx.x] = count;
  __syncthreads();
  if (threadIdx.x == 0) sink += fixed[count] + dynamic[count];
}
__global__ void scratch(int index) {
  volatile int stack[64];
  stack[index] = index;
  sink += stack[index & 7];
}
__global__ void nothing() {}

int main() {
  scalars<<<1, 1>>>(-1, -2, 3, 1L << 40, 0.5F, 0.25, true);
  structs<<<1, 1>>>('a', {{1, 2, 3}, 1.5, {4, 5, 6, 7}}, {{1, 2, 3, 4, 5, 6, 7, 8}}, 'z');
  shared<<<1, 100, 1234>>>(9);
  scratch<<<1, 1>>>(5);
  nothing<<<dim3(3, 5, 7), dim3(8, 4, 2)>>>();
  hipLaunchKernelGGL(nothing, dim3(2), dim3(1024), 16, nullptr);
  double sum = 0;
  if (hipMemcpyFromSymbol(&sum, HIP_SYMBOL(sink), sizeof sum) != hipSuccess) return 1;
  printf("%.2f\n", sum);
}
