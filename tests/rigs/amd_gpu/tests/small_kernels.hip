// Kernels for the tests of queues and of misuse.
#include "device.h"

KERNEL void store(uint32_t* to, uint32_t value) { *to = value; }

KERNEL void count(uint32_t* total) { __atomic_fetch_add(total, 1, __ATOMIC_RELAXED); }

KERNEL void wait_for(uint32_t* flag) {
  while (__atomic_load_n(flag, __ATOMIC_ACQUIRE) == 0) __builtin_amdgcn_s_sleep(1);
}

KERNEL void use_private(uint32_t* to, uint32_t index) {
  volatile uint32_t words[16];
  words[index] = 7;
  *to = words[index];
}

KERNEL void use_lds(uint32_t* to, uint32_t index) {
  volatile SHARED uint32_t words[16];
  words[index] = 7;
  *to = words[index];
}

KERNEL void trap() { __builtin_trap(); }

KERNEL void halt() { asm volatile("s_nop 0\ns_sethalt 1"); }
