// The runtime under test, reached only through dlopen.
#pragma once

#include <string>
#include <vector>

#include "hip/hip_deprecated.h"
#include "hip/hip_runtime_api.h"
#include "hip_fatbin.h"
#include "runtime/base/result.h"

namespace hfb::tool::conform {

// Our headers leave these three out, since only compilers call them.
extern "C" {
void __hipRegisterManagedVar(void** handle, void** pointer, const void* first_value, const char* name, size_t size,
                             unsigned alignment);
void __hipRegisterTexture(void** handle, void* texture, const char*, const char* name, int dimensions, int normalized,
                          int is_extern);
void __hipRegisterSurface(void** handle, void* surface, const char*, const char* name, int dimensions, int is_extern);
}

void* find_function(const char* name);

void expect_success(hipError_t error, std::string_view what);

// A function that is looked up when it is called, so that a runtime that lacks it fails only the cases that need it.
template <class Signature>
class Function;

template <class Return, class... Parameters>
class Function<Return(Parameters...)> {
 public:
  constexpr explicit Function(const char* name) : name_(name) {}

  Return operator()(Parameters... arguments) const {
    return reinterpret_cast<Return (*)(Parameters...)>(find_function(name_))(arguments...);
  }

  // Concludes that the runtime is wrong unless the call succeeds.
  void must(Parameters... arguments) const { expect_success((*this)(arguments...), name_); }

 private:
  const char* name_;
};

// Loads it for good, with its symbols visible to libraries that are opened later. It calls nothing.
Status open_runtime(const std::string& library);

// What each device calls its target, such as "gfx906:sramecc-:xnack-".
std::vector<std::string> device_targets();

// Everything that the cases ask of a runtime.
namespace hip {
#define HFB_FUNCTION(alias, name) inline constexpr Function<decltype(name)> alias(#name)
HFB_FUNCTION(register_fat_binary, __hipRegisterFatBinary);
HFB_FUNCTION(unregister_fat_binary, __hipUnregisterFatBinary);
HFB_FUNCTION(register_function, __hipRegisterFunction);
HFB_FUNCTION(register_variable, __hipRegisterVar);
HFB_FUNCTION(register_managed_variable, __hipRegisterManagedVar);
HFB_FUNCTION(register_texture, __hipRegisterTexture);
HFB_FUNCTION(register_surface, __hipRegisterSurface);
HFB_FUNCTION(push_configuration, __hipPushCallConfiguration);
HFB_FUNCTION(pop_configuration, __hipPopCallConfiguration);
HFB_FUNCTION(get_device_count, hipGetDeviceCount);
HFB_FUNCTION(set_device, hipSetDevice);
HFB_FUNCTION(synchronize, hipDeviceSynchronize);
HFB_FUNCTION(get_error_name, hipGetErrorName);
HFB_FUNCTION(free, hipFree);
HFB_FUNCTION(copy, hipMemcpy);
#undef HFB_FUNCTION

// The headers give this name to a newer call, which HIP 5 lacks.
inline constexpr Function<decltype(hipGetDevicePropertiesR0000)> get_device_properties("hipGetDeviceProperties");

// The headers overload these names.
inline constexpr Function<hipError_t(const void*, dim3, dim3, void**, size_t, hipStream_t)> launch("hipLaunchKernel");
inline constexpr Function<hipError_t(int**, size_t)> allocate("hipMalloc");
inline constexpr Function<hipError_t(int**, size_t, unsigned)> allocate_on_host("hipHostMalloc");
inline constexpr Function<hipError_t(int**, const void*)> get_symbol_address("hipGetSymbolAddress");
inline constexpr Function<hipError_t(size_t*, const void*)> get_symbol_size("hipGetSymbolSize");
inline constexpr Function<hipError_t(const void*, const void*, size_t, size_t, hipMemcpyKind)> copy_to_symbol(
    "hipMemcpyToSymbol");
inline constexpr Function<hipError_t(void*, const void*, size_t, size_t, hipMemcpyKind)> copy_from_symbol(
    "hipMemcpyFromSymbol");
}  // namespace hip

}  // namespace hfb::tool::conform
