// Every way to launch: its misuse, and launches whose packets the test reads from the simulator's trace.

#include <vector>

#include "probe.h"

// hip_ext.h declares these, but needs the whole device library. They once had C++ linkage, and AMD exports both.
#define EXTENDED_LAUNCH                                                                                           \
  hipFunction_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, size_t, hipStream_t, void**, void**, \
      hipEvent_t, hipEvent_t
#define MANGLED_EXT _Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j
#define MANGLED_HCC _Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_
extern "C" {
hipError_t hipExtModuleLaunchKernel(EXTENDED_LAUNCH, uint32_t);
hipError_t hipHccModuleLaunchKernel(EXTENDED_LAUNCH);
hipError_t MANGLED_EXT(EXTENDED_LAUNCH, uint32_t);
hipError_t MANGLED_HCC(EXTENDED_LAUNCH);
}

namespace {

struct Kernel {
  const void* address;
  hipFunction_t function;
};

struct Launch {
  Kernel kernel;
  dim3 grid = 1;
  dim3 block = 1;
  unsigned shared = 0;
  hipStream_t stream = nullptr;
  bool has_arguments = true;
  void** arguments = nullptr;  // a Label, if this is left null
};

struct LaunchCall {
  const char* name;
  hipError_t (*make)(Launch);
};

hipError_t launch_by_pointer(Launch l) {
  must(hipConfigureCall(l.grid, l.block, l.shared, l.stream));
  must(hipSetupArgument(l.arguments ? l.arguments[0] : ignored<Label>(), sizeof(Label), 0));
  return hipLaunchByPtr(l.kernel.address);
}

#define TEXT(name) #name
#define LAUNCH(function, ...) {TEXT(function), [](Launch l) { return function(__VA_ARGS__); }}
#define BY_ADDRESS l.kernel.address, l.grid, l.block, l.arguments, l.shared, l.stream
#define BLOCK l.block.x, l.block.y, l.block.z
#define IN_BLOCKS l.grid.x, l.grid.y, l.grid.z, BLOCK, l.shared, l.stream
#define IN_THREADS                                                                                             \
  l.kernel.function, l.grid.x *l.block.x, l.grid.y *l.block.y, l.grid.z *l.block.z, BLOCK, l.shared, l.stream, \
      l.arguments, nullptr, nullptr, nullptr
const LaunchCall kCalls[] = {
    LAUNCH(hipLaunchKernel, BY_ADDRESS),
    LAUNCH(hipLaunchKernel_spt, BY_ADDRESS),
    LAUNCH(hipExtLaunchKernel, BY_ADDRESS, nullptr, nullptr, 0),
    LAUNCH(hipLaunchKernelExC, new hipLaunchConfig_t{l.grid, l.block, l.shared, l.stream}, l.kernel.address,
           l.arguments),
    {"hipLaunchByPtr", launch_by_pointer},
    LAUNCH(hipModuleLaunchKernel, l.kernel.function, IN_BLOCKS, l.arguments, nullptr),
    LAUNCH(hipDrvLaunchKernelEx, new HIP_LAUNCH_CONFIG{IN_BLOCKS}, l.kernel.function, l.arguments, nullptr),
    LAUNCH(hipExtModuleLaunchKernel, IN_THREADS, 0),
    LAUNCH(hipHccModuleLaunchKernel, IN_THREADS),
};
const LaunchCall kAliases[] = {LAUNCH(MANGLED_EXT, IN_THREADS, 0), LAUNCH(MANGLED_HCC, IN_THREADS)};

Kernel kernel_named(const Fixtures& with, const char* name, const void* address) {
  Kernel kernel{address};
  must(hipModuleGetFunction(&kernel.function, with.module, name));
  return kernel;
}
#define KERNEL(name) kernel_named(with, #name, reinterpret_cast<const void*>(name))

// The arguments of a kernel that takes only a label.
void** labelled(const std::string& text) {
  auto* label = new Label{};
  text.copy(label->text, sizeof label->text - 1);
  return new void* [] { label };
}

void probe(const LaunchCall& call, const std::string& what, Launch launch) {
  if (launch.has_arguments) launch.arguments = labelled(call.name + (", " + what));
  if (!begin(call.name, what)) return;
  const hipError_t result = call.make(launch);
  // A launch that costs the device is as fatal as a crash.
  must(hipDeviceSynchronize());
  finish(result);
}

void probe_misuse(const Fixtures& with, const LaunchCall& call) {
  const Kernel kernel = KERNEL(plain);
  probe(call, "no kernel", {});
  probe(call, "no arguments", {.kernel = kernel, .has_arguments = false});
  probe(call, "no blocks", {kernel, {1, 0, 1}});
  probe(call, "no threads", {kernel, 1, {1, 1, 0}});
  probe(call, "2048 threads in a row", {kernel, 1, 2048});
  probe(call, "2048 threads in a square", {kernel, 1, {64, 32}});
  probe(call, "1024 threads deep", {kernel, 1, {1, 1, 1024}});
  probe(call, "beyond the kernel's bounds", {KERNEL(bounded), 1, 256});
  probe(call, "2^31 blocks", {kernel, 1U << 31});
  probe(call, "2^32 threads", {kernel, 1U << 22, 1024});
  probe(call, "65535 blocks high", {kernel, {1, 65'535}});
  probe(call, "65536 blocks high", {kernel, {1, 65'536}});
  probe(call, "65537 blocks deep", {kernel, {1, 1, 65'537}});
  probe(call, "all the shared memory", {kernel, 1, 1, 65'536});
  probe(call, "too much shared memory", {kernel, 1, 1, 65'537});
  for_each_stream(with,
                  [&](const std::string& what, hipStream_t stream) { probe(call, what, {kernel, 1, 1, 0, stream}); });
}

void probe_packed_arguments(const Fixtures& with) {
  Label label{"packed"};
  size_t size = sizeof label;
  const auto launch = [&](const char* what, void** arguments, std::vector<void*> extra) {
    extra.resize(5);
    PROBE(hipModuleLaunchKernel, what, with.function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, extra.data());
  };
  void* const buffer_key = HIP_LAUNCH_PARAM_BUFFER_POINTER;
  void* const size_key = HIP_LAUNCH_PARAM_BUFFER_SIZE;
  launch("packed", nullptr, {buffer_key, &label, size_key, &size, HIP_LAUNCH_PARAM_END});
  launch("packed and listed", labelled(""), {buffer_key, &label, size_key, &size, HIP_LAUNCH_PARAM_END});
  launch("packed, size first", nullptr, {size_key, &size, buffer_key, &label, HIP_LAUNCH_PARAM_END});
  launch("packed, no size", nullptr, {buffer_key, &label, HIP_LAUNCH_PARAM_END});
  launch("packed, unknown key", nullptr, {&size, &label, size_key, &size, HIP_LAUNCH_PARAM_END});
  size -= 4;
  launch("packed, short", nullptr, {buffer_key, &label, size_key, &size, HIP_LAUNCH_PARAM_END});
}

void probe_extensions(const Fixtures& with) {
  const void* const address = KERNEL(plain).address;
  void** const arguments = labelled("");
  const auto in_threads = [&](const std::string& what, uint32_t threads, uint32_t block, hipEvent_t event) {
    PROBE(hipExtModuleLaunchKernel, what, with.function, threads, 1, 1, block, 1, 1, 0, nullptr, arguments, nullptr,
          event, with.event, 0);
  };
  in_threads("fewer threads than a block", 10, 64, nullptr);
  in_threads("a partial last block", 100, 64, nullptr);
  in_threads("a block of 2048 for 10 threads", 10, 2048, nullptr);
  in_threads(undefined("destroyed event"), 1, 1, destroyed_event());
  PROBE(hipExtLaunchKernel, "destroyed event", address, 1, 1, arguments, 0, nullptr, destroyed_event(), nullptr, 0);
  PROBE(hipLaunchKernel, undefined("not a kernel"), &module_path, 1, 1, arguments, 0, nullptr);
  PROBE(hipLaunchKernelExC, "no configuration", nullptr, address, arguments);
  PROBE(hipDrvLaunchKernelEx, "no configuration", nullptr, with.function, arguments, nullptr);
  for (const int id : {1, 2, 3, 8, 9, 10, 15}) {
    hipLaunchAttribute attribute{static_cast<hipLaunchAttributeID>(id)};
    const hipLaunchConfig_t config{1, 1, 0, nullptr, &attribute, 1};
    const HIP_LAUNCH_CONFIG driver_config{1, 1, 1, 1, 1, 1, 0, nullptr, &attribute, 1};
    PROBE(hipLaunchKernelExC, "attribute " + text_of(id), &config, address, arguments);
    PROBE(hipDrvLaunchKernelEx, "attribute " + text_of(id), &driver_config, with.function, arguments, nullptr);
  }
  must(hipSetDevice(1));
  PROBE(hipLaunchKernel, "another device's stream", address, 1, 1, arguments, 0, with.stream);
  PROBE(hipModuleLaunchKernel, "another device's function", with.function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments,
        nullptr);
  must(hipSetDevice(0));
}

void probe_configurations() {
  PROBE(__hipPushCallConfiguration, "ordinary", 2, 3, 4, nullptr);
  PROBE(__hipPopCallConfiguration, "ordinary", ignored<dim3>(), ignored<dim3>(), out<size_t>(), out<hipStream_t>());
  PROBE(hipSetupArgument, undefined("nothing configured"), &module_path, 8, 0);
  PROBE(hipLaunchByPtr, undefined("nothing configured"), reinterpret_cast<const void*>(plain));
  PROBE(hipConfigureCall, "no blocks", 0, 1, 0, nullptr);
}

}  // namespace

void probe_launches() {
  const Fixtures with;
  probe(kCalls[0], "too much shared memory in all", {KERNEL(shared_memory), 1, 1, 60'000});
  for (const LaunchCall& call : kCalls) probe_misuse(with, call);
  for (const LaunchCall& call : kAliases) probe(call, "ordinary", {KERNEL(plain)});
  probe_packed_arguments(with);
  probe_extensions(with);
  probe_configurations();
}

void probe_packets() {
  const Fixtures with;
  const Kernel hidden = KERNEL(hidden_arguments);
  for (const LaunchCall& call : kCalls) probe(call, "three axes", {hidden, {2, 3, 4}, {5, 6, 7}, 100});
  probe(kCalls[0], "one axis", {hidden, 3, 64});
  probe(kCalls[0], "two axes", {hidden, {3, 2}, 64, 0, with.stream});
#define LAUNCH_KERNEL(name) probe(kCalls[0], #name, {KERNEL(name), 2, 64, 24});
  FOR_EACH_KERNEL(LAUNCH_KERNEL)
  must(hipDeviceSetLimit(hipLimitStackSize, 5000));
  probe(kCalls[0], "a larger stack", {KERNEL(recursive)});
  probe(kCalls[0], "an unused larger stack", {KERNEL(private_memory)});

  mixed_arguments<<<1, 1>>>({"chevrons"}, 'a', 0.5, -2, 7);
  plain<<<1, 1>>>({"behind a kernel"});
  must(hipExtModuleLaunchKernel(hidden.function, 10, 1, 1, 64, 1, 1, 0, nullptr, labelled("fewer threads than a block"),
                                nullptr, nullptr, nullptr, 0));
  must(hipExtLaunchKernel(hidden.address, 1, 1, labelled("any order"), 0, nullptr, nullptr, nullptr,
                          hipExtAnyOrderLaunch));
  must(hipDeviceSynchronize());
}
