// churn threads|modules FILE ROUNDS: loading and unloading, over and over.
#include <malloc.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include "check.h"

namespace {

// Every thread registers this one too, as each library does a template kernel, and any of them may end up serving it.
char shared_kernel;

void register_launch_unload(const std::vector<char>& bundle, int rounds) {
  int* value = nullptr;
  hipStream_t stream = nullptr;
  OK(hipHostMalloc(&value, sizeof *value));
  OK(hipStreamCreate(&stream));
  const hfb_wrapper wrapper = {HFB_WRAPPER_MAGIC, HFB_WRAPPER_VERSION, bundle.data(), nullptr};
  const char own_kernel = 0;
  int count = 1;
  std::array<void*, 2> arguments = {static_cast<void*>(&value), &count};
  for (int round = 0; round < rounds; ++round) {
    // On the heap, so that a use of a name after its fat binary has gone is caught.
    const std::vector<char> names(std::begin("square\0negate"), std::end("square\0negate"));
    void** handle = __hipRegisterFatBinary(&wrapper);
    __hipRegisterFunction(handle, &own_kernel, nullptr, &names[0], -1, nullptr, nullptr, nullptr, nullptr, nullptr);
    __hipRegisterFunction(handle, &shared_kernel, nullptr, &names[7], -1, nullptr, nullptr, nullptr, nullptr, nullptr);
    OK(hipLaunchKernel(&own_kernel, 1, 1, arguments.data(), 0, stream));
    OK(hipLaunchKernel(&shared_kernel, 1, 1, arguments.data(), 0, stream));
    __hipUnregisterFatBinary(handle);
    OK(hipStreamSynchronize(stream));
    CHECK(*value == -1000);
    *value = 0;
  }
  OK(hipStreamDestroy(stream));
  OK(hipHostFree(value));
}

void threads(const std::vector<char>& bundle, int rounds) {
  std::array<std::jthread, 8> workers;
  for (std::jthread& worker : workers) worker = std::jthread(register_launch_unload, bundle, rounds);
  workers = {};
  printf("%lu registered, %lu unregistered\n", counters().fat_binaries_registered,
         counters().fat_binaries_unregistered);
}

struct Footprint {
  long heap = static_cast<long>(mallinfo2().uordblks + mallinfo2().hblkhd);
  long descriptors = std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  long mappings = std::count(std::istreambuf_iterator<char>(std::ifstream("/proc/self/maps").rdbuf()), {}, '\n');
};

// From a file, from memory and by registration in turn.
void modules(const char* path, const std::vector<char>& bundle, int rounds) {
  const auto load_and_unload = [&](int count) {
    for (int round = 0; round < count; ++round) {
      hipModule_t module = nullptr;
      hipFunction_t function = nullptr;
      if (round % 3 == 2) {
        register_launch_unload(bundle, 1);
        continue;
      }
      OK(round % 3 == 0 ? hipModuleLoad(&module, path) : hipModuleLoadData(&module, bundle.data()));
      OK(hipModuleGetFunction(&function, module, "count_launch"));
      size_t size = 0;
      OK(hipModuleGetGlobal(nullptr, &size, module, "offset"));
      OK(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
      OK(hipModuleUnload(module));
    }
  };
  load_and_unload(1000);
  const Footprint before;
  load_and_unload(rounds);
  const Footprint after;
  printf("%ld %ld %ld\n", after.heap - before.heap, after.descriptors - before.descriptors,
         after.mappings - before.mappings);
}

}  // namespace

int main(int argc, char** argv) {
  CHECK(argc == 4);
  std::ifstream file(argv[2], std::ios::binary);
  const std::vector<char> bundle(std::istreambuf_iterator<char>(file), {});
  const int rounds = std::stoi(argv[3]);
  std::string(argv[1]) == "threads" ? threads(bundle, rounds) : modules(argv[2], bundle, rounds);
}
