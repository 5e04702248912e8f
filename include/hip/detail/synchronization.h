// Barriers and memory fences.
#ifndef HIP_DETAIL_SYNCHRONIZATION_H
#define HIP_DETAIL_SYNCHRONIZATION_H

#include "atomics.h"
#include "target.h"

__HFB_DEVICE void __syncthreads() { __hfb::__barrier(); }
__HFB_DEVICE void __syncwarp() { __hfb::__warp_barrier(); }

__HFB_DEVICE void __threadfence_block() { __hfb::__fence_block(); }
__HFB_DEVICE void __threadfence() { __hfb::__fence_device(); }
__HFB_DEVICE void __threadfence_system() { __hfb::__fence_system(); }

__HFB_DEVICE int __syncthreads_count(int __predicate) {
  __shared__ int __count;
  __count = 0;  // by every thread, since any one of them may have returned
  __syncthreads();
  if (__predicate) atomicAdd_block(&__count, 1);
  __syncthreads();
  const int __result = __count;
  __syncthreads();  // or the next call could clear the count before every thread has read it
  return __result;
}

__HFB_DEVICE int __syncthreads_or(int __predicate) { return __syncthreads_count(__predicate) != 0; }
__HFB_DEVICE int __syncthreads_and(int __predicate) { return __syncthreads_count(!__predicate) == 0; }

#endif
