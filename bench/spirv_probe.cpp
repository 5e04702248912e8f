// One sample of launching spirv_kernel.hip: hfb_spirv_probe runtime|opencl|level-zero BUNDLE
//
// The last two make the calls that the runtime ends up making, with nothing in between.

#include <iostream>

#include "backends/level_zero/newer_api.h"
#include "backends/level_zero/signal_pool.h"
#include "backends/spirv/rewrite.h"
#include "bench/probing.h"
#include "runtime/base/os/mapped_file.h"
#include "runtime/format/fat_binary.h"

namespace hfb::bench {
namespace {

constexpr std::uint32_t kThreads = 32;
constexpr std::uint32_t kBatch = 500;
constexpr int kBatches = 10;
constexpr int kAmount = 1;

// Queues launches in batches, and waits after each. The first batch only warms up.
Status time_launches(const auto& launch, const auto& wait) {
  Clock::time_point start;
  for (int batch = 0; batch <= kBatches; ++batch) {
    if (batch == 1) start = Clock::now();
    for (std::uint32_t index = 0; index < kBatch; ++index) HFB_CHECK(launch(index));
    HFB_CHECK(wait());
  }
  std::cout << "launch_us " << microseconds_since(start) / (kBatch * kBatches) << '\n';
  return {};
}

Status through_runtime(Bytes bundle) {
  static const hfb_wrapper wrapper{HFB_WRAPPER_MAGIC, HFB_WRAPPER_VERSION, bundle.data()};
  static const char kernel = 0;
  __hipRegisterFunction(__hipRegisterFatBinary(&wrapper), &kernel, nullptr, "add", -1, nullptr, nullptr, nullptr,
                        nullptr, nullptr);
  void* values = nullptr;
  int amount = kAmount;
  HFB_CHECK(check_hip(hipMalloc(&values, kThreads * sizeof(int))));
  std::array<void*, 2> arguments{&values, &amount};
  const auto launch = [&](std::uint32_t) {
    return check_hip(hipLaunchKernel(&kernel, dim3(1), dim3(kThreads), arguments.data(), 0, nullptr));
  };
  const auto wait = [] { return check_hip(hipDeviceSynchronize()); };

  const Clock::time_point start = Clock::now();
  HFB_CHECK(launch(0));
  HFB_CHECK(wait());
  std::cout << "first_launch_ms " << microseconds_since(start) / 1000 << '\n';
  hfb_counters counters{sizeof counters};
  hfb_get_counters(&counters);
  std::cout << "built " << counters.modules_built << '\n';
  return time_launches(launch, wait);
}

Status on_opencl(Bytes spirv) {
  using namespace opencl;
  HFB_TRY(const BareEngine engine, BareEngine::open());
  HFB_TRY(const auto program,
          HFB_CL_CREATE(ProgramHandle, clCreateProgramWithIL, engine.context.get(), spirv.data(), spirv.size()));
  HFB_CHECK(HFB_CL(clBuildProgram, program.get(), 1, &engine.device, "-cl-std=CL3.0", nullptr, nullptr));
  HFB_TRY(const auto kernel, HFB_CL_CREATE(KernelHandle, clCreateKernel, program.get(), "add"));

  std::vector<int> values(kThreads);
  const std::array<std::size_t, 3> size{kThreads, 1, 1};
  const auto launch = [&](std::uint32_t) -> Status {
    HFB_CHECK(HFB_CL(clSetKernelArgSVMPointer, kernel.get(), 0, values.data()));
    HFB_CHECK(HFB_CL(clSetKernelArg, kernel.get(), 1, sizeof kAmount, &kAmount));
    return HFB_CL(clEnqueueNDRangeKernel, engine.queue.get(), kernel.get(), 3, nullptr, size.data(), size.data(), 0,
                  nullptr, nullptr);
  };
  return time_launches(launch, [&] { return engine.wait(); });
}

// The list keeps the launches in order, as a HIP stream must.
Status time_ordered_launches(ze_context_handle_t context, ze_command_list_handle_t list, ze_kernel_handle_t kernel,
                             void* values) {
  using namespace level_zero;
  SignalPool signals(context, Visibility::host);
  const ze_group_count_t groups{1, 1, 1};
  const auto launch = [&](std::uint32_t) -> Status {
    HFB_CHECK(HFB_ZE(zeKernelSetArgumentValue, kernel, 0, sizeof values, &values));
    HFB_CHECK(HFB_ZE(zeKernelSetArgumentValue, kernel, 1, sizeof kAmount, &kAmount));
    return HFB_ZE(zeCommandListAppendLaunchKernel, list, kernel, &groups, nullptr, 0, nullptr);
  };
  return time_launches(launch, [&]() -> Status {
    HFB_TRY(const SignalPtr finished, signals.take());
    HFB_CHECK(HFB_ZE(zeCommandListAppendBarrier, list, finished->handle(), 0, nullptr));
    return finished->wait();
  });
}

Status on_level_zero(Bytes spirv) {
  using namespace level_zero;
  HFB_CHECK(load_api());
  HFB_CHECK(HFB_ZE(zeInit, ZE_INIT_FLAG_GPU_ONLY));
  HFB_TRY(const auto drivers, HFB_ZE_LIST(ze_driver_handle_t{}, zeDriverGet));
  HFB_TRY(const auto devices, HFB_ZE_LIST(ze_device_handle_t{}, zeDeviceGet, drivers.at(0)));
  ze_device_handle_t device = devices.at(0);
  const ze_context_desc_t context_kind{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  HFB_TRY(const auto context, HFB_ZE_CREATE(ContextHandle, zeContextCreate, drivers[0], &context_kind));

  const ze_command_queue_group_properties_t blank{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES};
  HFB_TRY(const auto engines, HFB_ZE_LIST(blank, zeDeviceGetCommandQueueGroupProperties, device));
  ze_command_queue_desc_t queue{
      .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, .flags = kInOrderFlag, .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
  while (!(engines.at(queue.ordinal).flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE)) ++queue.ordinal;
  HFB_TRY(const auto commands,
          HFB_ZE_CREATE(CommandListHandle, zeCommandListCreateImmediate, context.get(), device, &queue));

  const ze_module_desc_t source{ZE_STRUCTURE_TYPE_MODULE_DESC,
                                nullptr,
                                ZE_MODULE_FORMAT_IL_SPIRV,
                                spirv.size(),
                                reinterpret_cast<const std::uint8_t*>(spirv.data()),
                                spirv::kIntelBuildFlags};
  ze_module_handle_t built = nullptr;
  HFB_CHECK(HFB_ZE(zeModuleCreate, context.get(), device, &source, &built, nullptr));
  const ModuleHandle module(built);
  const ze_kernel_desc_t name{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, "add"};
  HFB_TRY(const auto kernel, HFB_ZE_CREATE(KernelHandle, zeKernelCreate, built, &name));
  HFB_CHECK(HFB_ZE(zeKernelSetGroupSize, kernel.get(), kThreads, 1, 1));
  HFB_CHECK(HFB_ZE(zeKernelSetIndirectAccess, kernel.get(),
                   ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                       ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED));

  const ze_device_mem_alloc_desc_t memory_kind{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
  void* values = nullptr;
  HFB_CHECK(HFB_ZE(zeMemAllocDevice, context.get(), &memory_kind, kThreads * sizeof(int), 0, device, &values));
  const MemoryHandle memory(values, {context.get()});
  return time_ordered_launches(context.get(), commands.get(), kernel.get(), values);
}

Status sample(std::string_view route, const char* path) {
  HFB_TRY(static const auto file, MappedFile::open(path));
  if (route == "runtime") return through_runtime(file->bytes());
  HFB_TRY(const Bundle bundle, parse_bundle(file->bytes()));
  const spirv::Flavour flavour = route == "opencl" ? spirv::Flavour::opencl_cpu : spirv::Flavour::portable;
  HFB_TRY(const spirv::Rewritten module, spirv::rewrite(bundle.images.at(0).stored, flavour));
  return route == "opencl" ? on_opencl(module.bytes()) : on_level_zero(module.bytes());
}

}  // namespace
}  // namespace hfb::bench

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: hfb_spirv_probe runtime|opencl|level-zero BUNDLE");
  const hfb::Status sampled = hfb::bench::sample(argv[1], argv[2]);
  if (!sampled) throw std::runtime_error(sampled.error().message);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
