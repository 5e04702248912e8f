/* The floor: the least that any runtime on ROCr must do for the benchmark's steps, and nothing that makes it safe. It
 * checks nothing, takes no lock, knows the one kernel's arguments by heart, and trusts that its queues have room. */
#pragma once

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <string.h>

#include "hip/hip_runtime_api.h"

#pragma GCC visibility push(hidden)

enum { kQueueSize = 1024, kKernargSize = 128 };

typedef struct ihipStream_t {
  hsa_queue_t* queue;
  char* kernargs;
  hsa_signal_t* signals; /* used in turn; made by the first barrier */
  uint64_t barriers;
  uint64_t waited_for; /* the write index at the last wait */
} Stream;

/* One launch. */
typedef struct Dispatch {
  hsa_kernel_dispatch_packet_t packet;
  char arguments[24];
} Dispatch;

extern hsa_agent_t cpu, gpu;
extern hsa_amd_memory_pool_t host_pool, device_pool;
extern Stream null_stream;

/* Of the kernel that was loaded last. */
extern uint64_t any_descriptor;

/* These three return whether they have succeeded. */
int open_stream(Stream* stream);
int load_code_object(const void* code, size_t size, hsa_executable_t* executable);
int prepare_dispatch(Dispatch* dispatch, const void* kernel, dim3 grid, dim3 block, void** arguments);

/* It does not ring the doorbell. */
static inline void write_dispatch(const Stream* stream, uint64_t index, const Dispatch* dispatch) {
  char* arguments = stream->kernargs + index % kQueueSize * kKernargSize;
  memcpy(arguments, dispatch->arguments, sizeof dispatch->arguments);
  hsa_kernel_dispatch_packet_t* packet =
      (hsa_kernel_dispatch_packet_t*)stream->queue->base_address + index % kQueueSize;
  memcpy((char*)packet + 4, (const char*)&dispatch->packet + 4, sizeof *packet - 4);
  packet->kernarg_address = arguments;
  const uint32_t one_dimension = 1 << 16;
  __atomic_store_n((uint32_t*)packet, one_dimension | 1 << HSA_PACKET_HEADER_BARRIER | HSA_PACKET_TYPE_KERNEL_DISPATCH,
                   __ATOMIC_RELEASE);
}

static inline void submit_dispatches(const Stream* stream, const Dispatch* dispatches, size_t count) {
  const uint64_t first = hsa_queue_add_write_index_relaxed(stream->queue, count);
  for (size_t each = 0; each < count; ++each) write_dispatch(stream, first + each, &dispatches[each]);
  hsa_signal_store_screlease(stream->queue->doorbell_signal, (hsa_signal_value_t)(first + count - 1));
}

#pragma GCC visibility pop
