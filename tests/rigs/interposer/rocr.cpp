// Every function in the HSA backend's table.
#include "tests/rigs/interposer/interposer.h"
#include "tests/rigs/interposer/rocr_variants.h"

#define HFB_WRAP(name) HFB_INTERPOSE(hsa_status_t, hsa_##name, hfb::interposer::chosen_rocr().name)
HFB_HSA_FUNCTIONS(HFB_WRAP)

// A ROCr that lacks these also says that it has no virtual memory, so they are not called there.
#define HFB_WRAP_NEWER(name, ...) HFB_WRAP(name)
HFB_HSA_NEWER_FUNCTIONS(HFB_WRAP_NEWER)
