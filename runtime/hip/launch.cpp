// The launch calls.

#include "runtime/core/launch.h"
#include "runtime/base/postponed_work.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

// Far above what any device takes. It keeps a wild offset from costing memory.
constexpr std::size_t kMaxPackedSize = std::size_t{1} << 20;

Status push_configuration(dim3 grid, dim3 block, std::size_t shared_size, hipStream_t stream) {
  // The launch's arguments are evaluated next, and one may point into a managed variable that has yet to move.
  if (has_postponed_work) [[unlikely]]
    std::ignore = open_session();
  thread_state().configurations.push_back({grid, block, shared_size, stream});
  return {};
}

Error no_configuration() {
  return refuse(hipErrorMissingConfiguration, "no launch has been configured on this thread");
}

Result<CallConfiguration> pop_configuration() {
  std::vector<CallConfiguration>& stack = thread_state().configurations;
  if (stack.empty()) return no_configuration();
  CallConfiguration top = std::move(stack.back());
  stack.pop_back();
  return top;
}

Status launch_function(Session& session, hipFunction_t function, LaunchRequest request, void** arguments,
                       void** extra) {
  if (!function) return fail(Errc::invalid_handle, "the function is null");
  HFB_TRY(request.arguments, module_arguments(arguments, extra));
  return launch(session, function, request);
}

// All but one are hints. One that we do not know might change what the kernel computes, as a cluster's size does.
Status apply_attributes(LaunchRequest& request, const hipLaunchAttribute* attributes, unsigned count) {
  if (count > 0 && !attributes) return fail(Errc::invalid_configuration, "the list of attributes is null");
  for (const hipLaunchAttribute& attribute : std::span(attributes, count)) {
    switch (attribute.id) {
      case hipLaunchAttributeCooperative: request.is_cooperative = attribute.val.cooperative != 0; break;
      case hipLaunchAttributeAccessPolicyWindow:
      case hipLaunchAttributeSynchronizationPolicy:
      case hipLaunchAttributePriority:
      case hipLaunchAttributeMemSyncDomainMap:
      case hipLaunchAttributeMemSyncDomain: break;
      default:
        return fail(Errc::invalid_configuration, "launch attribute ", static_cast<int>(attribute.id), " is unknown");
    }
  }
  return {};
}

}  // namespace

// Generated code skips the launch if this fails, so it must not fail for want of a device.
hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_size, hipStream_t stream) {
  return entry(__func__, [&] { return push_configuration(grid, block, shared_size, stream); });
}

hipError_t __hipPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_size, hipStream_t* stream) {
  return entry(__func__, [&]() -> Status {
    HFB_CHECK(require_outputs(grid, block, shared_size, stream));
    // Generated code goes on to launch whatever happens here. An empty grid makes that fail too.
    *grid = *block = dim3(0, 0, 0);
    *shared_size = 0;
    *stream = nullptr;
    HFB_TRY(const CallConfiguration top, pop_configuration());
    std::tie(*grid, *block, *shared_size, *stream) = std::tie(top.grid, top.block, top.shared_size, top.stream);
    return {};
  });
}

hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_size,
                           hipStream_t stream) {
  return entry(__func__, [&](Session& session) {
    return launch(session, kernel, {in_threads(grid, block), block, shared_size, stream, arguments});
  });
}

hipError_t hipLaunchKernelExC(const hipLaunchConfig_t* config, const void* kernel, void** arguments) {
  return entry(__func__, [&](Session& session) -> Status {
    if (!config) return fail(Errc::invalid_configuration, "the configuration is null");
    LaunchRequest request{in_threads(config->gridDim, config->blockDim), config->blockDim, config->dynamicSmemBytes,
                          config->stream, arguments};
    HFB_CHECK(apply_attributes(request, config->attrs, config->numAttrs));
    return launch(session, kernel, request);
  });
}

// The only flag permits a launch to overtake the one before, and keeping the order is always right.
hipError_t hipExtLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_size,
                              hipStream_t stream, hipEvent_t start, hipEvent_t stop, int) {
  return entry(__func__, [&](Session& session) {
    return launch(session, kernel, {in_threads(grid, block), block, shared_size, stream, arguments, start, stop});
  });
}

hipError_t hipConfigureCall(dim3 grid, dim3 block, size_t shared_size, hipStream_t stream) {
  return entry(__func__, [&] { return push_configuration(grid, block, shared_size, stream); });
}

hipError_t hipSetupArgument(const void* argument, size_t size, size_t offset) {
  return entry(__func__, [&]() -> Status {
    std::vector<CallConfiguration>& stack = thread_state().configurations;
    if (stack.empty()) return no_configuration();
    HFB_CHECK(require(argument && fits(offset, size, kMaxPackedSize), "the argument is null or out of range"));
    std::vector<std::byte>& packed = stack.back().arguments;
    packed.resize(std::max(packed.size(), offset + size));
    std::copy_n(static_cast<const std::byte*>(argument), size, packed.data() + offset);
    return {};
  });
}

hipError_t hipLaunchByPtr(const void* kernel) {
  return entry(__func__, [&]() -> Status {
    HFB_TRY(const CallConfiguration top, pop_configuration());
    HFB_TRY(Session * session, open_session());
    return launch(*session, kernel,
                  {in_threads(top.grid, top.block), top.block, top.shared_size, top.stream, Bytes(top.arguments)});
  });
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                 unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_size,
                                 hipStream_t stream, void** arguments, void** extra) {
  return entry(__func__, [&](Session& session) {
    const dim3 block(block_x, block_y, block_z);
    return launch_function(session, function, {in_threads({grid_x, grid_y, grid_z}, block), block, shared_size, stream},
                           arguments, extra);
  });
}

hipError_t hipDrvLaunchKernelEx(const HIP_LAUNCH_CONFIG* config, hipFunction_t function, void** arguments,
                                void** extra) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(config, "the configuration is null"));
    const dim3 grid(config->gridDimX, config->gridDimY, config->gridDimZ);
    const dim3 block(config->blockDimX, config->blockDimY, config->blockDimZ);
    LaunchRequest request{in_threads(grid, block), block, config->sharedMemBytes, config->hStream};
    HFB_CHECK(apply_attributes(request, config->attrs, config->numAttrs));
    return launch_function(session, function, request, arguments, extra);
  });
}

hipError_t hipExtModuleLaunchKernel(hipFunction_t function, uint32_t threads_x, uint32_t threads_y, uint32_t threads_z,
                                    uint32_t block_x, uint32_t block_y, uint32_t block_z, size_t shared_size,
                                    hipStream_t stream, void** arguments, void** extra, hipEvent_t start,
                                    hipEvent_t stop, uint32_t) {
  return entry(__func__, [&](Session& session) {
    const dim3 block(std::min(block_x, threads_x), std::min(block_y, threads_y), std::min(block_z, threads_z));
    return launch_function(session, function,
                           {{threads_x, threads_y, threads_z}, block, shared_size, stream, {}, start, stop}, arguments,
                           extra);
  });
}

HFB_EXPORT hipError_t hipHccModuleLaunchKernel(hipFunction_t function, uint32_t threads_x, uint32_t threads_y,
                                               uint32_t threads_z, uint32_t block_x, uint32_t block_y, uint32_t block_z,
                                               size_t shared_size, hipStream_t stream, void** arguments, void** extra,
                                               hipEvent_t start, hipEvent_t stop) {
  return hipExtModuleLaunchKernel(function, threads_x, threads_y, threads_z, block_x, block_y, block_z, shared_size,
                                  stream, arguments, extra, start, stop, 0);
}

// AMD's hip_ext.h long declared these two without extern "C", so programs import them by their mangled names.
HFB_EXPORT __attribute__((alias("hipExtModuleLaunchKernel"))) decltype(hipExtModuleLaunchKernel)
    _Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j;
HFB_EXPORT __attribute__((alias("hipHccModuleLaunchKernel"))) decltype(hipHccModuleLaunchKernel)
    _Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_;
