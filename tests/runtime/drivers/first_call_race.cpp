// Eight threads make the first HIP call together. Each pauses in the first allocation that ROCr makes on it, as if it
// had been preempted there. The allocator asks the loader about its caller, as a heap profiler does, which can deadlock
// inside `dl_iterate_phdr`, so allocations there are counted.
#include <dlfcn.h>
#include <link.h>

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
thread_local bool holds_loader_lock = false;
std::atomic<int> allocations_under_lock = 0;

bool is_in_rocr(const void* address) {
  Dl_info owner{};
  return dladdr(address, &owner) != 0 &&
         std::string_view(owner.dli_fname).find("libhsa-runtime64") != std::string_view::npos;
}

}  // namespace

int dl_iterate_phdr(int (*callback)(dl_phdr_info*, std::size_t, void*), void* data) {
  static const auto real = reinterpret_cast<decltype(&dl_iterate_phdr)>(dlsym(RTLD_NEXT, "dl_iterate_phdr"));
  // ROCr allocates in a callback of its own, which is not ours to change.
  if (is_in_rocr(reinterpret_cast<const void*>(callback))) return real(callback, data);
  const bool held = std::exchange(holds_loader_lock, true);
  const int result = real(callback, data);
  holds_loader_lock = held;
  return result;
}

void* operator new(std::size_t size) {
  allocations_under_lock += holds_loader_lock;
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
  std::printf("%d served, %d allocations under the loader's lock\n", served.load(), allocations_under_lock.load());
}
