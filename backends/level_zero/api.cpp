#include "backends/level_zero/api.h"

namespace hfb::level_zero {
namespace {

struct Meaning {
  ze_result_t code;
  Errc kind;
  std::string_view text;
};

constexpr Meaning kMeanings[] = {
    {ZE_RESULT_ERROR_DEVICE_LOST, Errc::kernel_aborted, "the device hung or was reset"},
    {ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY, Errc::out_of_memory, "out of host memory"},
    {ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY, Errc::out_of_memory, "out of device memory"},
    {ZE_RESULT_ERROR_UNSUPPORTED_SIZE, Errc::out_of_memory, "the size is too large"},
    {ZE_RESULT_ERROR_UNSUPPORTED_FEATURE, Errc::unsupported, "the driver does not support it"},
    {ZE_RESULT_ERROR_UNINITIALIZED, Errc::no_device, "no Level Zero driver found a GPU"},
    {ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS, Errc::driver, "permission denied"},
    {ZE_RESULT_ERROR_INVALID_ARGUMENT, Errc::invalid_argument, "an argument is not valid"},
    {ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION, Errc::invalid_configuration, "the block size is not valid"},
    {ZE_RESULT_ERROR_INVALID_KERNEL_NAME, Errc::not_found, "the module has no such kernel"},
    {ZE_RESULT_ERROR_INVALID_NATIVE_BINARY, Errc::image_rejected, "built for another device, or damaged"},
    {ZE_RESULT_ERROR_MODULE_BUILD_FAILURE, Errc::image_rejected, "the build failed"},
    {ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED, Errc::image_rejected, "the module uses a symbol that it does not define"},
};

}  // namespace

Status load_api() { return fill_function_table<Api>(SharedLibrary::open(HFB_LEVEL_ZERO_LOADER)); }

Error driver_error(ze_result_t code, std::string_view call) {
  const std::string number = hex(static_cast<std::uint32_t>(code));
  for (const Meaning& meaning : kMeanings) {
    if (meaning.code == code) return fail(meaning.kind, meaning.text, " (", call, " returned ", number, ")");
  }
  return fail(Errc::driver, call, " returned ", number);
}

}  // namespace hfb::level_zero
