#include "runtime/core/errors.h"

#include "runtime/core/release.h"

namespace hfb::hip {
namespace {

hipError_t usual_code(Errc code) {
  switch (code) {
    case Errc::oversized_shared_memory:
    case Errc::invalid_argument: return hipErrorInvalidValue;
    case Errc::stale_stream: return hipErrorContextIsDestroyed;
    case Errc::stale_handle:
    case Errc::invalid_handle: return hipErrorInvalidHandle;
    case Errc::no_peer_access:
    case Errc::invalid_device: return hipErrorInvalidDevice;
    case Errc::empty_launch:
    case Errc::oversized_block:
    case Errc::invalid_configuration: return hipErrorInvalidConfiguration;
    case Errc::already_registered: return hipErrorHostMemoryAlreadyRegistered;
    case Errc::invalid_pitch: return hipErrorInvalidPitchValue;
    case Errc::out_of_memory: return hipErrorOutOfMemory;
    case Errc::no_device: return hipErrorNoDevice;
    case Errc::unsupported: return hipErrorNotSupported;
    case Errc::file: return hipErrorFileNotFound;
    case Errc::damaged:
    case Errc::image_rejected: return hipErrorInvalidImage;
    case Errc::no_image: return hipErrorNoBinaryForGpu;
    case Errc::null_kernel:
    case Errc::unknown_kernel: return hipErrorInvalidDeviceFunction;
    case Errc::unknown_variable: return hipErrorInvalidSymbol;
    case Errc::not_found: return hipErrorNotFound;
    case Errc::device_fault: return hipErrorIllegalAddress;
    case Errc::beyond_launch_bounds:
    case Errc::kernel_aborted: return hipErrorLaunchFailure;
    case Errc::forked: return hipErrorNotInitialized;
    case Errc::shut_down: return hipErrorDeinitialized;
    case Errc::driver: break;
  }
  return hipErrorUnknown;
}

// The first row that fits decides.
struct SpecialCode {
  std::string_view calls;  // a part of their names
  Errc failure;
  hipError_t code;
  Release first = Release::v5;
  Release last = Release::v7;
};

constexpr SpecialCode kSpecialCodes[] = {
    {"", Errc::empty_launch, hipErrorInvalidValue, Release::v5, Release::v6},
    {"", Errc::oversized_block, hipErrorInvalidValue, Release::v6, Release::v6},
    {"hipModuleLaunchKernel", Errc::empty_launch, hipErrorInvalidValue, Release::v7},
    {"hipModuleLaunchKernel", Errc::oversized_block, hipErrorInvalidValue, Release::v7},
    {"hipModuleLaunchKernel", Errc::invalid_configuration, hipErrorInvalidValue, Release::v7},
    {"hipModuleLaunchCooperativeKernel", Errc::empty_launch, hipErrorInvalidValue},
    {"hipModuleLaunchCooperativeKernel", Errc::oversized_block, hipErrorInvalidValue},
    {"hipLaunchCooperativeKernel", Errc::oversized_shared_memory, hipErrorCooperativeLaunchTooLarge},
    {"hipLaunchByPtr", Errc::empty_launch, hipErrorInvalidValue, Release::v7},
    {"hipLaunchByPtr", Errc::oversized_block, hipErrorInvalidValue, Release::v7},
    {"hipLaunchByPtr", Errc::invalid_configuration, hipErrorInvalidValue, Release::v7},

    // HIP 7 no longer checks streams, so there every call gives the usual code.
    {"LaunchKernel", Errc::stale_stream, hipErrorInvalidValue, Release::v5, Release::v6},
    {"hipMemcpy2DAsync", Errc::stale_stream, hipErrorInvalidValue, Release::v5, Release::v6},
    {"hipStreamWaitEvent", Errc::stale_stream, hipErrorInvalidHandle, Release::v5, Release::v6},
    {"hipMallocAsync", Errc::stale_stream, hipErrorInvalidHandle, Release::v5, Release::v6},
    {"hipFreeAsync", Errc::stale_stream, hipErrorInvalidHandle, Release::v5, Release::v6},

    {"hipEventDestroy", Errc::stale_handle, hipErrorContextIsDestroyed},
    {"hipExtLaunchKernel", Errc::stale_handle, hipErrorInvalidValue},
    {"hipModuleGet", Errc::stale_handle, hipErrorNotFound},
    {"hipModuleUnload", Errc::stale_handle, hipErrorNotFound},

    {"hipModuleOccupancy", Errc::null_kernel, hipErrorInvalidValue},
    {"hipFuncGetAttributes", Errc::unknown_kernel, hipErrorInvalidSymbol},
    {"hipTexRefSet", Errc::unknown_variable, hipErrorNotFound},
    {"hipCtxCreate", Errc::invalid_device, hipErrorInvalidValue},
    {"hipMemset", Errc::invalid_pitch, hipErrorInvalidValue},
    {"MemsetNode", Errc::invalid_pitch, hipErrorInvalidValue},
    {"KernelNode", Errc::null_kernel, hipErrorInvalidValue},
    {"hipLibraryLoadFromFile", Errc::file, hipErrorInvalidValue},
    {"hipMemGetAllocationGranularity", Errc::invalid_device, hipErrorInvalidValue},
    {"hipMemSetAccess", Errc::invalid_device, hipErrorInvalidValue},
    {"hipMemGetAccess", Errc::invalid_device, hipErrorInvalidValue},
    {"hipMemPoolCreate", Errc::invalid_device, hipErrorInvalidValue},
    {"hipMemPoolGetAccess", Errc::invalid_device, hipErrorInvalidValue},
    {"etMemPool", Errc::invalid_device, hipErrorInvalidValue},
};

}  // namespace

hipError_t to_hip_error(const Error& error, std::string_view call) {
  if (error.hip_code != HipCode::none) return static_cast<hipError_t>(error.hip_code);
  const Release followed = is_before_7() ? release() : Release::v7;
  for (const SpecialCode& special : kSpecialCodes) {
    const bool applies = special.failure == error.code && special.first <= followed && followed <= special.last;
    if (applies && call.find(special.calls) != std::string_view::npos) return special.code;
  }
  return usual_code(error.code);
}

}  // namespace hfb::hip
