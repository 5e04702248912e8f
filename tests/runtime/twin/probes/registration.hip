// The calls that a compiler's constructor makes, made by hand for a second copy of the kernels.

#include "probe.h"

extern "C" {
void** __hipRegisterFatBinary(const void*);
void __hipUnregisterFatBinary(void**);
void __hipRegisterFunction(void**, const void*, const char*, const char*, int, void*, void*, void*, void*, int*);
void __hipRegisterVar(void**, void*, const char*, const char*, int, size_t, int, int);
void __hipRegisterManagedVar(void**, void**, void*, const char*, size_t, unsigned);
void __hipRegisterTexture(void**, void*, const char*, const char*, int, int, int);
void __hipRegisterSurface(void**, void*, const char*, const char*, int, int);
}

void probe_registration() {
  constexpr unsigned kMagic = 0x48495046;
  static const struct {
    unsigned magic = kMagic;
    unsigned version = 1;
    const void* bundle = module_bytes().data();
    const void* unused = nullptr;
  } wrapper;
  static char kernel, variable, texture, surface, first_value[kVariableSize] = "first value";
  static void* managed;

  void** handle = __hipRegisterFatBinary(&wrapper);
  __hipRegisterFunction(handle, &kernel, "bounded", "bounded", -1, nullptr, nullptr, nullptr, nullptr, nullptr);
  __hipRegisterVar(handle, &variable, "variable", "variable", 0, kVariableSize, 0, 0);
  __hipRegisterTexture(handle, &texture, "variable", "variable", 1, 0, 0);
  __hipRegisterSurface(handle, &surface, "variable", "variable", 1, 0);
  __hipRegisterManagedVar(handle, &managed, first_value, "managed_variable", kVariableSize, 16);

  const auto size_of = [](const void* symbol) {
    size_t size = 0;
    const hipError_t result = hipGetSymbolSize(&size, symbol);
    return result == hipSuccess ? text_of(size) : hipGetErrorName(result);
  };
  const auto bound_of = [](const void* function) {
    hipFuncAttributes attributes;
    const hipError_t result = hipFuncGetAttributes(&attributes, function);
    return result == hipSuccess ? text_of(attributes.maxThreadsPerBlock) : hipGetErrorName(result);
  };
  OBSERVE(__hipRegisterFatBinary, "handle", handle);
  OBSERVE(__hipRegisterFunction, "the kernel's bound", bound_of(&kernel));
  OBSERVE(__hipRegisterVar, "size", size_of(&variable));
  OBSERVE(__hipRegisterTexture, "size", size_of(&texture));
  OBSERVE(__hipRegisterSurface, "size", size_of(&surface));
  OBSERVE(__hipRegisterManagedVar, "size", size_of(&managed));
  OBSERVE(__hipUnregisterFatBinary, "the kernel's bound", (__hipUnregisterFatBinary(handle), bound_of(&kernel)));
  OBSERVE(__hipUnregisterFatBinary, "the variable's size", size_of(&variable));
}
