#include "kernels.h"

#define KERNEL extern "C" __attribute__((global))

__attribute__((device, used)) char variable[kVariableSize];
__attribute__((managed, used)) char managed_variable[kVariableSize];
__attribute__((device, used)) textureReference texture_variable;

const void* variable_symbol() { return variable; }
const void* managed_symbol() { return managed_variable; }
textureReference* texture_symbol() { return &texture_variable; }

KERNEL void plain(Label) {}
KERNEL void mixed_arguments(Label, char, double, short, int) {}
KERNEL __attribute__((amdgpu_flat_work_group_size(1, 128))) void bounded(Label) {}

KERNEL void shared_memory(Label label) {
  __attribute__((shared)) volatile char bytes[10000];
  bytes[label.text[0] * label.text[1]] = 1;
}

KERNEL void private_memory(Label label) {
  volatile char bytes[300];
  bytes[+label.text[0]] = 1;
}

static __attribute__((device, noinline)) int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
KERNEL void recursive(Label label) { variable[0] = static_cast<char>(fibonacci(label.text[0])); }

#ifdef __HIP_DEVICE_COMPILE__
#define USE_REGISTER(name) asm volatile("" ::: name)
#else
#define USE_REGISTER(name)
#endif

KERNEL __attribute__((amdgpu_flat_work_group_size(1, 256))) void vector_registers(Label) { USE_REGISTER("v130"); }
KERNEL void scalar_registers(Label) { USE_REGISTER("s99"); }

// The compiler cannot tell which of them are read, and so declares them all.
KERNEL void hidden_arguments(Label) {
  extern __attribute__((shared)) volatile char dynamic[];
  const void* volatile escaped = (const void*)__builtin_amdgcn_implicitarg_ptr();
  dynamic[0] = escaped != nullptr;
}
