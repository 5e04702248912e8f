// Eight threads make the first HIP call together. Each pauses in the first allocation that ROCr makes on it, as if it
// had been preempted there.
#include <dlfcn.h>

#include <atomic>
#include <barrier>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "hip/hip_runtime_api.h"

namespace {

thread_local bool has_paused = false;

bool is_in_rocr(const void* address) {
  Dl_info owner{};
  return dladdr(address, &owner) != 0 &&
         std::string_view(owner.dli_fname).find("libhsa-runtime64") != std::string_view::npos;
}

}  // namespace

void* operator new(std::size_t size) {
  if (!has_paused && is_in_rocr(__builtin_return_address(0))) {
    has_paused = true;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return std::malloc(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

int main() {
  constexpr int kThreads = 8;
  // Loaded beforehand, so that the loader's lock does not line the threads up.
  if (!dlopen("libhsa-runtime64.so.1", RTLD_LAZY)) return 2;
  std::barrier start(kThreads);
  std::atomic<int> served = 0;
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int i = 0; i < kThreads; ++i) {
    threads.emplace_back([&] {
      start.arrive_and_wait();
      void* memory = nullptr;
      served += hipMalloc(&memory, 4096) == hipSuccess;
    });
  }
  threads.clear();
  std::printf("%d served\n", served.load());
}
