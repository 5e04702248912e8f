/* The floor's other calls. A fill or a short copy is one packet, of any kernel, since the benchmark executes none. */

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench/floor/floor.h"

enum { kMaxStreams = 8, kSignals = 512, kMaxNodes = 1000, kLongestForAKernel = 4096, kPoolSize = 1 << 20 };

static hipError_t outcome(int has_failed) { return has_failed ? hipErrorUnknown : hipSuccess; }

static Stream streams[kMaxStreams];
static size_t streams_in_use;

/* Streams are destroyed in the reverse order of their creation, and their queues are kept. */
hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
  *stream = &streams[streams_in_use++];
  return outcome(flags != hipStreamNonBlocking || (!(*stream)->queue && !open_stream(*stream)));
}

hipError_t hipStreamDestroy(hipStream_t stream) { return outcome(stream != &streams[--streams_in_use]); }

static hsa_signal_t next_signal(Stream* stream) {
  if (!stream->signals) stream->signals = calloc(kSignals, sizeof *stream->signals);
  hsa_signal_t* signal = &stream->signals[stream->barriers++ % kSignals];
  if (!signal->handle) hsa_signal_create(1, 0, NULL, signal);
  hsa_signal_store_relaxed(*signal, 1);
  return *signal;
}

static void add_barrier(const Stream* stream, hsa_signal_t dependency, hsa_signal_t completion) {
  const uint64_t index = hsa_queue_add_write_index_relaxed(stream->queue, 1);
  hsa_barrier_and_packet_t* slot = (hsa_barrier_and_packet_t*)stream->queue->base_address + index % kQueueSize;
  const hsa_barrier_and_packet_t packet = {.dep_signal = {dependency}, .completion_signal = completion};
  memcpy((char*)slot + 4, (const char*)&packet + 4, sizeof packet - 4);
  __atomic_store_n((uint32_t*)slot, 1 << HSA_PACKET_HEADER_BARRIER | HSA_PACKET_TYPE_BARRIER_AND, __ATOMIC_RELEASE);
  hsa_signal_store_screlease(stream->queue->doorbell_signal, (hsa_signal_value_t)index);
}

static void wait_for(hsa_signal_t signal) {
  hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_LT, 1, UINT64_MAX, HSA_WAIT_STATE_ACTIVE);
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
  if (stream->waited_for == hsa_queue_load_write_index_relaxed(stream->queue)) return hipSuccess;
  const hsa_signal_t done = next_signal(stream);
  add_barrier(stream, (hsa_signal_t){0}, done);
  wait_for(done);
  stream->waited_for = hsa_queue_load_write_index_relaxed(stream->queue);
  return hipSuccess;
}

struct ihipEvent_t {
  hsa_signal_t signal;
};

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  (void)flags;
  *event = calloc(1, sizeof **event);
  return outcome(!*event);
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  event->signal = next_signal(stream);
  add_barrier(stream, (hsa_signal_t){0}, event->signal);
  return hipSuccess;
}

hipError_t hipEventQuery(hipEvent_t event) { return outcome(hsa_signal_load_scacquire(event->signal) > 0); }

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
  add_barrier(stream, event->signal, (hsa_signal_t){0});
  return outcome(flags != 0);
}

hipError_t hipMalloc(void** pointer, size_t size) {
  return outcome(hsa_amd_memory_pool_allocate(device_pool, size, 0, pointer) != HSA_STATUS_SUCCESS);
}

hipError_t hipFree(void* pointer) { return outcome(hsa_amd_memory_pool_free(pointer) != HSA_STATUS_SUCCESS); }

static char *pinned_start, *pinned_end; /* the last allocation */

hipError_t hipHostMalloc(void** pointer, size_t size, unsigned flags) {
  const int has_failed = flags || hsa_amd_memory_pool_allocate(host_pool, size, 0, pointer) ||
                         hsa_amd_agents_allow_access(1, &gpu, NULL, *pointer);
  if (size > (size_t)kQueueSize * kKernargSize) pinned_start = *pointer, pinned_end = pinned_start + size;
  return outcome(has_failed);
}

/* The pool is one block. */
hipError_t hipMallocAsync(void** pointer, size_t size, hipStream_t stream) {
  static void* block;
  if (!stream || size > kPoolSize || (!block && hipMalloc(&block, kPoolSize))) return hipErrorUnknown;
  *pointer = block;
  return hipSuccess;
}

hipError_t hipFreeAsync(void* pointer, hipStream_t stream) { return outcome(!pointer || !stream); }

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
  hsa_amd_pointer_info_t info = {.size = sizeof info};
  const hsa_status_t status = hsa_amd_pointer_info((void*)pointer, &info, NULL, NULL, NULL);
  attributes->devicePointer = info.agentBaseAddress;
  return outcome(status != HSA_STATUS_SUCCESS);
}

static void submit_any_kernel(const Stream* stream) {
  const Dispatch dispatch = {{.workgroup_size_x = 1,
                              .workgroup_size_y = 1,
                              .workgroup_size_z = 1,
                              .grid_size_x = 1,
                              .grid_size_y = 1,
                              .grid_size_z = 1,
                              .kernel_object = any_descriptor}};
  submit_dispatches(stream, &dispatch, 1);
}

hipError_t hipMemsetAsync(void* to, int value, size_t size, hipStream_t stream) {
  (void)to, (void)value, (void)size;
  submit_any_kernel(stream);
  return hipSuccess;
}

/* Only a short copy may go to the host. The pinned buffer serves for staging too. */
hipError_t hipMemcpyAsync(void* to, const void* from, size_t size, hipMemcpyKind kind, hipStream_t stream) {
  const char* host = kind == hipMemcpyHostToDevice ? from : to;
  const int is_pinned = host >= pinned_start && host < pinned_end;
  if (size <= kLongestForAKernel) {
    if (!is_pinned && host == from) memcpy(pinned_start, from, size);
    submit_any_kernel(stream);
    if (is_pinned || host == from) return hipSuccess;
    const hipError_t waited = hipStreamSynchronize(stream);
    memcpy(to, pinned_start, size);
    return waited;
  }
  void* alias = (void*)from;
  if (!is_pinned && hsa_amd_memory_lock((void*)from, size, &gpu, 1, &alias)) return hipErrorUnknown;
  const hsa_signal_t done = next_signal(stream);
  if (hsa_amd_memory_async_copy(to, gpu, alias, cpu, size, 0, NULL, done)) return hipErrorUnknown;
  if (is_pinned) {
    add_barrier(stream, done, (hsa_signal_t){0});
    return hipSuccess;
  }
  wait_for(done);
  return outcome(hsa_amd_memory_unlock((void*)from) != HSA_STATUS_SUCCESS);
}

/* A graph is a chain of launches, and an executable one is a copy. */
struct ihipGraph {
  size_t count;
  Dispatch dispatches[kMaxNodes];
};

hipError_t hipGraphCreate(hipGraph_t* graph, unsigned flags) {
  *graph = calloc(1, sizeof **graph);
  return outcome(flags || !*graph);
}

hipError_t hipGraphAddKernelNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, size_t count,
                                 const hipKernelNodeParams* kernel) {
  (void)after, (void)count;
  Dispatch* dispatch = &graph->dispatches[graph->count++];
  *node = (hipGraphNode_t)dispatch;
  return outcome(!prepare_dispatch(dispatch, kernel->func, kernel->gridDim, kernel->blockDim, kernel->kernelParams));
}

hipError_t hipGraphExecUpdate(hipGraphExec_t exec, hipGraph_t graph, hipGraphNode_t* bad_node,
                              hipGraphExecUpdateResult* result) {
  (void)bad_node, (void)result;
  memcpy(exec, graph, sizeof *graph);
  return hipSuccess;
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* exec, hipGraph_t graph, unsigned long long flags) {
  *exec = malloc(sizeof *graph);
  return flags || !*exec ? hipErrorUnknown : hipGraphExecUpdate(*exec, graph, NULL, NULL);
}

hipError_t hipGraphLaunch(hipGraphExec_t exec, hipStream_t stream) {
  const struct ihipGraph* graph = (hipGraph_t)exec;
  submit_dispatches(stream, graph->dispatches, graph->count);
  return hipSuccess;
}

hipError_t hipGraphExecDestroy(hipGraphExec_t exec) {
  free(exec);
  return hipSuccess;
}

/* The file is a bare code object. It stays mapped. */
hipError_t hipModuleLoad(hipModule_t* module, const char* path) {
  const int file = open(path, O_RDONLY);
  const size_t size = (size_t)lseek(file, 0, SEEK_END);
  const void* code = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  hsa_executable_t executable;
  if (code == MAP_FAILED || !load_code_object(code, size, &executable)) return hipErrorUnknown;
  *module = (hipModule_t)executable.handle;
  return hipSuccess;
}

hipError_t hipModuleUnload(hipModule_t module) {
  return outcome(hsa_executable_destroy((hsa_executable_t){(uint64_t)module}) != HSA_STATUS_SUCCESS);
}
