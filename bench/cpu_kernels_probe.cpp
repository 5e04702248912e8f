// One sample of the kernels in cpu_kernels.*: hfb_cpu_kernels_probe hip BUNDLE, or hfb_cpu_kernels_probe opencl SOURCE
//
// It fails unless every result is right. The inputs are small integers, so any order of additions is exact.

#include <algorithm>
#include <array>
#include <iostream>
#include <vector>

#include "bench/probing.h"
#include "runtime/base/os/mapped_file.h"
#include "runtime/base/os/shared_library.h"

namespace hfb::bench {
namespace {

constexpr std::size_t kSide = 512;
constexpr std::size_t kElements = kSide * kSide;
constexpr std::size_t kTimedBatches = 5;

// Both kernels take (a, b, c, n).
struct KernelCase {
  const char* name;
  int n;
  std::array<std::size_t, 2> grid;  // in threads
  std::array<std::size_t, 2> block;
  int launches;  // in a batch
  float (*expected)(std::size_t index);
};

float a_at(std::size_t index) { return static_cast<float>(index % 7); }
float b_at(std::size_t index) { return static_cast<float>(index % 11); }

float product_at(std::size_t index) {
  float sum = 0;
  for (std::size_t k = 0; k < kSide; ++k) sum += a_at(index / kSide * kSide + k) * b_at(k * kSide + index % kSide);
  return sum;
}

float saxpy_at(std::size_t index) { return 3 * a_at(index) + b_at(index); }

constexpr std::array kKernelCases = {KernelCase{"product", kSide, {kSide, kSide}, {16, 16}, 1, product_at},
                                     KernelCase{"saxpy", kElements, {kElements, 1}, {256, 1}, 200, saxpy_at}};

// Ordinary memory, which a CPU engine shares, so that both routes get the same.
struct alignas(4096) Operands {
  std::array<float, kElements> a, b, c;
};

// The first batch only warms up.
Status time_kernel(const KernelCase& kernel, Operands& operands, const auto& launch, const auto& wait) {
  for (std::size_t index = 0; index < kElements; ++index) {
    operands.a[index] = a_at(index);
    operands.b[index] = b_at(index);
    operands.c[index] = -1;
  }
  std::vector<double> times;
  while (times.size() <= kTimedBatches) {
    const Clock::time_point start = Clock::now();
    for (int count = 0; count < kernel.launches; ++count) HFB_CHECK(launch());
    HFB_CHECK(wait());
    times.push_back(microseconds_since(start) / kernel.launches);
  }
  for (std::size_t index = 0; index < kElements; ++index) {
    if (operands.c[index] != kernel.expected(index)) return fail(Errc::driver, kernel.name, " is wrong at ", index);
  }
  std::sort(times.begin() + 1, times.end());
  std::cout << kernel.name << "_us " << times[1 + kTimedBatches / 2] << '\n';
  return {};
}

Status time_in_hip(Bytes bundle, Operands& operands) {
  hipModule_t module = nullptr;
  HFB_CHECK(check_hip(hipModuleLoadData(&module, bundle.data())));
  for (KernelCase kernel : kKernelCases) {
    hipFunction_t function = nullptr;
    HFB_CHECK(check_hip(hipModuleGetFunction(&function, module, kernel.name)));
    std::array pointers{operands.a.data(), operands.b.data(), operands.c.data()};
    std::array<void*, 4> arguments{&pointers[0], &pointers[1], &pointers[2], &kernel.n};
    const auto threads = [&](std::size_t axis) { return static_cast<unsigned>(kernel.block[axis]); };
    const auto blocks = [&](std::size_t axis) { return static_cast<unsigned>(kernel.grid[axis]) / threads(axis); };
    const auto launch = [&] {
      return check_hip(hipModuleLaunchKernel(function, blocks(0), blocks(1), 1, threads(0), threads(1), 1, 0, nullptr,
                                             arguments.data(), nullptr));
    };
    HFB_CHECK(time_kernel(kernel, operands, launch, [] { return check_hip(hipDeviceSynchronize()); }));
  }
  return {};
}

Status time_in_opencl(Bytes source, Operands& operands) {
  using namespace opencl;
  HFB_TRY(const BareEngine engine, BareEngine::open());
  HFB_TRY(const SharedLibrary loader, SharedLibrary::open("libOpenCL.so.1"));
  decltype(&clCreateProgramWithSource) create_program = nullptr;
  HFB_CHECK(loader.bind(create_program, "clCreateProgramWithSource"));
  const char* text = reinterpret_cast<const char*>(source.data());
  const std::size_t size = source.size();
  HFB_TRY(const auto program,
          create<ProgramHandle>("clCreateProgramWithSource", create_program, engine.context.get(), 1U, &text, &size));
  HFB_CHECK(HFB_CL(clBuildProgram, program.get(), 1, &engine.device, "", nullptr, nullptr));
  for (const KernelCase& kernel : kKernelCases) {
    HFB_TRY(const auto handle, HFB_CL_CREATE(KernelHandle, clCreateKernel, program.get(), kernel.name));
    cl_uint index = 0;
    for (const auto* operand : {&operands.a, &operands.b, &operands.c}) {
      HFB_CHECK(HFB_CL(clSetKernelArgSVMPointer, handle.get(), index++, operand->data()));
    }
    HFB_CHECK(HFB_CL(clSetKernelArg, handle.get(), index, sizeof kernel.n, &kernel.n));
    const auto launch = [&] {
      return HFB_CL(clEnqueueNDRangeKernel, engine.queue.get(), handle.get(), 2, nullptr, kernel.grid.data(),
                    kernel.block.data(), 0, nullptr, nullptr);
    };
    HFB_CHECK(time_kernel(kernel, operands, launch, [&] { return engine.wait(); }));
  }
  return {};
}

Status sample_kernels(std::string_view route, const char* path) {
  HFB_TRY(const auto file, MappedFile::open(path));
  const auto operands = std::make_unique<Operands>();
  return route == "hip" ? time_in_hip(file->bytes(), *operands) : time_in_opencl(file->bytes(), *operands);
}

}  // namespace
}  // namespace hfb::bench

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: hfb_cpu_kernels_probe hip|opencl FILE");
  const hfb::Status sampled = hfb::bench::sample_kernels(argv[1], argv[2]);
  if (!sampled) throw std::runtime_error(sampled.error().message);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
