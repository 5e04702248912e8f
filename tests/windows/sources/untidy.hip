// Leaves work on the device, and cleans up in a static destructor.
#include "hip/hip_runtime.h"
#include "say.h"

extern "C" __global__ void endless(int* out) { *out = 1; }

static struct Resources {
  int* memory = nullptr;
  hipStream_t stream = nullptr;

  ~Resources() {
    int device = 0;
    if (!memory) return;
    say("free %d, destroy %d, device %d\n", hipFree(memory), hipStreamDestroy(stream), hipGetDevice(&device));
  }
} resources;

EXPORTED void run() {
  OK(hipMalloc(&resources.memory, 4));
  OK(hipStreamCreate(&resources.stream));
  endless<<<1, 1, 0, resources.stream>>>(resources.memory);
  OK(hipGetLastError());
}

EXPORTED void run_and_call_back() {
  run();
  OK(hipLaunchHostFunc(resources.stream, [](void*) { say("called back\n"); }, nullptr));
}

EXPORTED void synchronize() { OK(hipDeviceSynchronize()); }

// For as long as the process lives, so that it dies holding the registry's lock as often as not.
EXPORTED void register_for_ever() {
  static const hfb_wrapper wrapper = {HFB_WRAPPER_MAGIC, HFB_WRAPPER_VERSION};
  for (;;) __hipUnregisterFatBinary(__hipRegisterFatBinary(&wrapper));
}
