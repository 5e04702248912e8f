// Eight threads make the first use of two libraries that are built from the same guarded files.
#include <dlfcn.h>

#include <array>
#include <barrier>
#include <thread>

#include "check.h"

int main() {
  const std::array libraries = {dlopen("./libfirst.so", RTLD_NOW | RTLD_GLOBAL), dlopen("./libsecond.so", RTLD_NOW)};
  CHECK(libraries[0] && libraries[1] && counters().register_calls == 0);
  std::array<std::thread, 8> threads;
  int* values = nullptr;
  OK(hipHostMalloc(&values, threads.size() * sizeof *values));

  std::barrier start(threads.size());
  for (size_t index = 0; index < threads.size(); ++index) {
    threads[index] = std::thread([&, index] {
      const auto launch = [&](const char* name) {
        reinterpret_cast<void (*)(int*)>(dlsym(libraries[index % 2], name))(values + index);
      };
      start.arrive_and_wait();
      launch("launch_square");
      launch("launch_negate");
    });
  }
  for (std::thread& thread : threads) thread.join();
  OK(hipDeviceSynchronize());
  for (size_t index = 0; index < threads.size(); ++index) CHECK(values[index] == -1000);

  dlclose(libraries[1]);
  const hfb_counters totals = counters();
  printf("%lu registrations, %lu loads, %lu unregistered\n", totals.register_calls, totals.modules_loaded,
         totals.fat_binaries_unregistered);
}
