// The device code that the probes ask about and launch. None of it has to run.
#pragma once

#include <hip/hip_runtime_api.h>

// The first argument of every kernel. It names the launch in the simulator's trace.
struct Label {
  char text[64];
};

// Each of these has one property that limits its occupancy or changes its packet.
#define FOR_EACH_KERNEL(DO) \
  DO(plain)                 \
  DO(bounded)               \
  DO(shared_memory) DO(vector_registers) DO(scalar_registers) DO(private_memory) DO(recursive) DO(hidden_arguments)

#define DECLARE_KERNEL(name) extern "C" __attribute__((global)) void name(Label);
FOR_EACH_KERNEL(DECLARE_KERNEL)
#undef DECLARE_KERNEL

extern "C" __attribute__((global)) void mixed_arguments(Label, char, double, short, int);

constexpr size_t kVariableSize = 64;
const void* variable_symbol();
const void* managed_symbol();
textureReference* texture_symbol();
