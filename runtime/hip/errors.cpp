// The last error, and the names of errors.

#include <algorithm>
#include <utility>

#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

struct ErrorText {
  hipError_t code;
  const char* name;
  const char* description;
};

#define HFB_ERROR(code, description) {code, #code, description}
constexpr ErrorText kErrors[] = {
    HFB_ERROR(hipSuccess, "no error"),
    HFB_ERROR(hipErrorInvalidValue, "invalid argument"),
    HFB_ERROR(hipErrorOutOfMemory, "out of memory"),
    HFB_ERROR(hipErrorNotInitialized, "not initialized"),
    HFB_ERROR(hipErrorDeinitialized, "the process is exiting"),
    HFB_ERROR(hipErrorProfilerDisabled, "profiler disabled"),
    HFB_ERROR(hipErrorProfilerNotInitialized, "profiler not initialized"),
    HFB_ERROR(hipErrorProfilerAlreadyStarted, "profiler already started"),
    HFB_ERROR(hipErrorProfilerAlreadyStopped, "profiler already stopped"),
    HFB_ERROR(hipErrorInvalidConfiguration, "invalid launch configuration"),
    HFB_ERROR(hipErrorInvalidPitchValue, "invalid pitch value"),
    HFB_ERROR(hipErrorInvalidSymbol, "unknown device variable"),
    HFB_ERROR(hipErrorInvalidDevicePointer, "invalid device pointer"),
    HFB_ERROR(hipErrorInvalidMemcpyDirection, "invalid memcpy direction"),
    HFB_ERROR(hipErrorInsufficientDriver, "insufficient driver"),
    HFB_ERROR(hipErrorMissingConfiguration, "missing configuration"),
    HFB_ERROR(hipErrorPriorLaunchFailure, "prior launch failure"),
    HFB_ERROR(hipErrorInvalidDeviceFunction, "unknown kernel"),
    HFB_ERROR(hipErrorNoDevice, "no device was found"),
    HFB_ERROR(hipErrorInvalidDevice, "invalid device"),
    HFB_ERROR(hipErrorInvalidImage, "the device code is damaged"),
    HFB_ERROR(hipErrorInvalidContext, "invalid context"),
    HFB_ERROR(hipErrorContextAlreadyCurrent, "context already current"),
    HFB_ERROR(hipErrorMapFailed, "map failed"),
    HFB_ERROR(hipErrorUnmapFailed, "unmap failed"),
    HFB_ERROR(hipErrorArrayIsMapped, "array is mapped"),
    HFB_ERROR(hipErrorAlreadyMapped, "already mapped"),
    HFB_ERROR(hipErrorNoBinaryForGpu, "the program has no code for this device"),
    HFB_ERROR(hipErrorAlreadyAcquired, "already acquired"),
    HFB_ERROR(hipErrorNotMapped, "not mapped"),
    HFB_ERROR(hipErrorNotMappedAsArray, "not mapped as array"),
    HFB_ERROR(hipErrorNotMappedAsPointer, "not mapped as pointer"),
    HFB_ERROR(hipErrorECCNotCorrectable, "uncorrectable memory error"),
    HFB_ERROR(hipErrorUnsupportedLimit, "unsupported limit"),
    HFB_ERROR(hipErrorContextAlreadyInUse, "context already in use"),
    HFB_ERROR(hipErrorPeerAccessUnsupported, "peer access unsupported"),
    HFB_ERROR(hipErrorInvalidKernelFile, "invalid kernel file"),
    HFB_ERROR(hipErrorInvalidGraphicsContext, "invalid graphics context"),
    HFB_ERROR(hipErrorInvalidSource, "invalid source"),
    HFB_ERROR(hipErrorFileNotFound, "file not found"),
    HFB_ERROR(hipErrorSharedObjectSymbolNotFound, "shared object symbol not found"),
    HFB_ERROR(hipErrorSharedObjectInitFailed, "shared object init failed"),
    HFB_ERROR(hipErrorOperatingSystem, "a system call failed"),
    HFB_ERROR(hipErrorInvalidHandle, "invalid handle"),
    HFB_ERROR(hipErrorIllegalState, "illegal state"),
    HFB_ERROR(hipErrorNotFound, "no such name in the module"),
    HFB_ERROR(hipErrorNotReady, "the work is not finished"),
    HFB_ERROR(hipErrorIllegalAddress, "a kernel used an invalid address"),
    HFB_ERROR(hipErrorLaunchOutOfResources, "launch out of resources"),
    HFB_ERROR(hipErrorLaunchTimeOut, "launch time out"),
    HFB_ERROR(hipErrorPeerAccessAlreadyEnabled, "peer access already enabled"),
    HFB_ERROR(hipErrorPeerAccessNotEnabled, "peer access not enabled"),
    HFB_ERROR(hipErrorSetOnActiveProcess, "set on active process"),
    HFB_ERROR(hipErrorContextIsDestroyed, "context is destroyed"),
    HFB_ERROR(hipErrorAssert, "a device assertion failed"),
    HFB_ERROR(hipErrorHostMemoryAlreadyRegistered, "host memory already registered"),
    HFB_ERROR(hipErrorHostMemoryNotRegistered, "host memory not registered"),
    HFB_ERROR(hipErrorLaunchFailure, "a kernel failed"),
    HFB_ERROR(hipErrorCooperativeLaunchTooLarge, "cooperative launch too large"),
    HFB_ERROR(hipErrorNotSupported, "the call is not supported"),
    HFB_ERROR(hipErrorStreamCaptureUnsupported, "stream capture unsupported"),
    HFB_ERROR(hipErrorStreamCaptureInvalidated, "stream capture invalidated"),
    HFB_ERROR(hipErrorStreamCaptureMerge, "stream capture merge"),
    HFB_ERROR(hipErrorStreamCaptureUnmatched, "stream capture unmatched"),
    HFB_ERROR(hipErrorStreamCaptureUnjoined, "stream capture unjoined"),
    HFB_ERROR(hipErrorStreamCaptureIsolation, "stream capture isolation"),
    HFB_ERROR(hipErrorStreamCaptureImplicit, "stream capture implicit"),
    HFB_ERROR(hipErrorCapturedEvent, "captured event"),
    HFB_ERROR(hipErrorStreamCaptureWrongThread, "stream capture wrong thread"),
    HFB_ERROR(hipErrorGraphExecUpdateFailure, "graph exec update failure"),
    HFB_ERROR(hipErrorInvalidChannelDescriptor, "invalid channel descriptor"),
    HFB_ERROR(hipErrorInvalidTexture, "invalid texture"),
    HFB_ERROR(hipErrorUnknown, "unknown error"),
    HFB_ERROR(hipErrorRuntimeMemory, "runtime memory"),
    HFB_ERROR(hipErrorRuntimeOther, "runtime other"),
    HFB_ERROR(hipErrorTbd, "unknown error"),
};
#undef HFB_ERROR

const ErrorText* find_error(hipError_t code) {
  const auto* found = std::ranges::find(kErrors, code, &ErrorText::code);
  return found == std::end(kErrors) ? nullptr : found;
}

const ErrorText& text_of(hipError_t code) {
  const ErrorText* known = find_error(code);
  return known ? *known : *find_error(hipErrorUnknown);
}

// Reading the last error must not itself count as a call.
hipError_t read_state(auto read) {
  hipError_t code = hipErrorOutOfMemory;
  std::ignore = guarded([&] {
    code = read(thread_state());
    return Status();
  });
  return code;
}

hipError_t look_up(hipError_t code, const char** text, const char* ErrorText::* field) {
  const ErrorText* known = find_error(code);
  if (!known || !text) return hipErrorInvalidValue;
  *text = known->*field;
  return hipSuccess;
}

}  // namespace

hipError_t hipGetLastError() {
  return read_state([](ThreadState& thread) { return std::exchange(thread.last_error, hipSuccess); });
}

hipError_t hipPeekAtLastError() {
  return read_state([](ThreadState& thread) { return thread.last_error; });
}

hipError_t hipExtGetLastError() {
  return read_state([](ThreadState& thread) { return std::exchange(thread.last_result, hipSuccess); });
}

const char* hipGetErrorName(hipError_t error) { return text_of(error).name; }
const char* hipGetErrorString(hipError_t error) { return text_of(error).description; }

hipError_t hipDrvGetErrorName(hipError_t error, const char** name) { return look_up(error, name, &ErrorText::name); }

hipError_t hipDrvGetErrorString(hipError_t error, const char** description) {
  return look_up(error, description, &ErrorText::description);
}
