// Barriers and memory fences.
#ifndef HIP_DETAIL_SYNCHRONIZATION_H
#define HIP_DETAIL_SYNCHRONIZATION_H

#include "atomics.h"
#include "target.h"

__HFB_DEVICE void __syncthreads() { __hfb::barrier(); }
__HFB_DEVICE void __syncwarp() { __hfb::warp_barrier(); }

__HFB_DEVICE void __threadfence_block() { __hfb::fence_block(); }
__HFB_DEVICE void __threadfence() { __hfb::fence_device(); }
__HFB_DEVICE void __threadfence_system() { __hfb::fence_system(); }

__HFB_DEVICE int __syncthreads_count(int predicate) {
  __shared__ int count;
  count = 0;  // by every thread, since any one of them may have returned
  __syncthreads();
  if (predicate) atomicAdd_block(&count, 1);
  __syncthreads();
  const int result = count;
  __syncthreads();  // or the next call could clear the count before every thread has read it
  return result;
}

__HFB_DEVICE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
__HFB_DEVICE int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }

#endif
