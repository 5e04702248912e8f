// The device code of every case. It includes no header, so that it owes nothing to any one runtime and compiles fast.
// Its host side becomes the library that the cases open and close.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))

extern "C" {

// A case overwrites this value in its copy of an image, to learn later which image ran.
__device__ int mark = 0x4b52414d;
__device__ int counter = 100;
__constant__ int table[4] = {1, 2, 3, 4};

__global__ void read_mark(int* out) { *out = mark; }
__global__ void count(int* out) { *out = ++counter; }
__global__ void sum_table(int* out) { *out = table[0] + table[1] + table[2] + table[3]; }
__global__ void add(int* out, int a, int b) { *out = a + b; }

__global__ void churn(unsigned* value, int rounds) {
  unsigned state = *value;
  for (int i = 0; i < rounds; ++i) state = (state ^ state >> 15) * 1664525 + 1013904223;
  *value = state;
}

#ifdef __HIP_DEVICE_COMPILE__

__managed__ int managed = 21;
__global__ void double_managed(int* out) { *out = managed *= 2; }

// To registration, a texture or a surface is a named block of device memory.
__attribute__((used)) __device__ long texture_state[16];
__attribute__((used)) __device__ long surface_state[16];

#ifdef __AMDGCN__
// Version 4 reads this from the dispatch packet, and later versions from the hidden arguments.
__global__ void block_width(int* out) { *out = __builtin_amdgcn_workgroup_size_x(); }
#endif

#ifdef WITH_CONSTRUCTOR
struct Starter {
  __device__ Starter() { counter += 1000; }
};
__device__ Starter starter;

// A class's destructor would need __cxa_atexit, which devices lack.
__device__ int* farewell;
__device__ __attribute__((destructor, used)) void finish() {
  if (farewell) *farewell += counter;
}
#endif

#else

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned width) : x(width), y(1), z(1) {}
};
struct ihipStream_t;
int __hipPushCallConfiguration(dim3 grid, dim3 block, unsigned long shared_size = 0, ihipStream_t* stream = nullptr);
int hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, unsigned long shared_size,
                    ihipStream_t* stream);

void launch_read_mark(int* out) { read_mark<<<1, 1>>>(out); }
void launch_count(int* out) { count<<<1, 1>>>(out); }

#endif
}
