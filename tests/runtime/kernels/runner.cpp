// runner MODULE [KERNEL BLOCKS X Y Z SHARED_BYTES]...
// Launches each kernel on the same input, and prints a line with a digest of each buffer.
#include <hip/hip_runtime_api.h>

#include <cstdlib>
#include <iostream>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "tests/runtime/kernels/memory.h"
#include "tests/runtime/kernels/runner.h"

namespace {

using namespace hfb::test::kernels;

void check(hipError_t error, int status = EXIT_FAILURE) {
  if (error == hipSuccess) return;
  std::cerr << hipGetErrorName(error) << '\n';
  std::exit(status);
}

std::string initial_content(const Buffer& buffer) {
  std::string content(buffer.bytes, '\0');
  std::mt19937 random(static_cast<unsigned>(buffer.bytes));
  if (!buffer.starts_as_zeros) {
    for (char& byte : content) byte = static_cast<char>(random());
  }
  return content;
}

}  // namespace

int main(int count, char** words) {
  if (count < 2) return EXIT_FAILURE;
  hipModule_t module = nullptr;
  check(hipModuleLoad(&module, words[1]), kModuleRefused);

  std::array<void*, kBuffers.size()> addresses{};
  std::vector<void*> arguments;
  for (std::size_t i = 0; i < kBuffers.size(); ++i) {
    check(hipMalloc(&addresses[i], kBuffers[i].bytes));
    arguments.push_back(&addresses[i]);
  }
  unsigned one = 1;
  arguments.push_back(&one);

  constexpr std::size_t kWordsOfLaunch = 6;
  for (auto rest = std::span(words, words + count).subspan(2); rest.size() >= kWordsOfLaunch;
       rest = rest.subspan(kWordsOfLaunch)) {
    const auto number = [&](std::size_t at) { return static_cast<unsigned>(std::stoul(rest[at])); };
    hipFunction_t kernel = nullptr;
    check(hipModuleGetFunction(&kernel, module, rest[0]), kModuleRefused);
    for (std::size_t i = 0; i < kBuffers.size(); ++i) {
      check(hipMemcpy(addresses[i], initial_content(kBuffers[i]).data(), kBuffers[i].bytes, hipMemcpyHostToDevice));
    }
    check(hipModuleLaunchKernel(kernel, number(1), 1, 1, number(2), number(3), number(4), number(5), nullptr,
                                arguments.data(), nullptr));
    check(hipDeviceSynchronize());
    for (std::size_t i = 0; i < kBuffers.size(); ++i) {
      std::string content(kBuffers[i].bytes, '\0');
      check(hipMemcpy(content.data(), addresses[i], content.size(), hipMemcpyDeviceToHost));
      std::cout << kBuffers[i].name << '=' << std::hex << std::hash<std::string>()(content) << ' ';
    }
    std::cout << '\n' << std::flush;  // the next kernel may end the process
  }
}
