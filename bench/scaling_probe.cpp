// scaling_probe allocations|streams|frees COUNT: makes that many, with the calls whose cost could grow with them, and
// prints the time and the memory that it all took.
#include <malloc.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "hip/hip_runtime_api.h"

namespace {

constexpr std::size_t kBlockSize = 4096;

void must(hipError_t result) {
  if (result == hipSuccess) return;
  std::fprintf(stderr, "%s\n", hipGetErrorName(result));
  std::exit(1);
}

// The heap's, since a simulated GPU's memory is the process's too.
double heap_mib() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
}

std::byte* allocate() {
  std::byte* memory = nullptr;
  must(hipMalloc(&memory, kBlockSize));
  return memory;
}

// Each returns the heap's size at its fullest.

double allocations(std::size_t count) {
  std::vector<std::byte*> all(count);
  for (std::byte*& memory : all) {
    std::size_t available = 0;
    hipPointerAttribute_t attributes{};
    must(hipMemGetInfo(&available, nullptr));
    memory = allocate();
    must(hipPointerGetAttributes(&attributes, memory));
  }
  const double fullest = heap_mib();
  for (std::byte* memory : all) must(hipFree(memory));
  return fullest;
}

double streams(std::size_t count) {
  std::vector<hipStream_t> all(count);
  hipEvent_t event = nullptr;
  must(hipEventCreate(&event));
  for (hipStream_t& stream : all) {
    must(hipStreamCreate(&stream));
    must(hipEventRecord(event, stream));
    must(hipEventRecord(event, nullptr));
    must(hipFree(allocate()));
    must(hipStreamQuery(nullptr));
  }
  const double fullest = heap_mib();
  for (hipStream_t stream : all) must(hipStreamDestroy(stream));
  return fullest;
}

double frees(std::size_t count) {
  std::atomic<bool> released = false;
  hipStream_t stream = nullptr;
  must(hipStreamCreate(&stream));
  must(hipLaunchHostFunc(stream, [](void* flag) { static_cast<std::atomic<bool>*>(flag)->wait(false); }, &released));
  for (std::size_t i = 0; i < count; ++i) must(hipFreeAsync(allocate(), stream));
  const double fullest = heap_mib();
  released = true;
  released.notify_one();
  must(hipDeviceSynchronize());
  must(hipStreamDestroy(stream));
  return fullest;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string what = argv[1];
  const auto work = what == "allocations" ? allocations : what == "streams" ? streams : frees;
  work(1);
  const double before = heap_mib();
  const auto start = std::chrono::steady_clock::now();
  const double fullest = work(std::stoul(argv[2]));
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  std::printf("time_ms %f\nheap_mib %f\n", taken.count(), fullest - before);
}
