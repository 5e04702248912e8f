/* The floor's registration, start and launch. It remembers one kernel of each fat binary, and never unloads any. */

#include <dlfcn.h>
#include <stdio.h>

#include "bench/floor/floor.h"
#include "hip_fatbin.h"

enum { kMaxFatBinaries = 10000, kImageOffset = 4096 };

typedef struct FatBinary {
  const hfb_wrapper* wrapper;
  const void* kernel;
  const char* name;
  uint64_t descriptor;
} FatBinary;

static FatBinary fat_binaries[kMaxFatBinaries];
static size_t fat_binary_count;

hsa_agent_t cpu, gpu;
hsa_amd_memory_pool_t host_pool, device_pool;
Stream null_stream;
uint64_t any_descriptor;

void** __hipRegisterFatBinary(const void* wrapper) {
  fat_binaries[fat_binary_count].wrapper = wrapper;
  return (void**)&fat_binaries[fat_binary_count++];
}

int __hipRegisterFunction(void** handle, const void* kernel, const char* name, const char* same_name, int limit,
                          void* a, void* b, void* c, void* d, int* e) {
  (void)same_name, (void)limit, (void)a, (void)b, (void)c, (void)d, (void)e;
  FatBinary* binary = (FatBinary*)handle;
  if (!binary->kernel) binary->kernel = kernel, binary->name = name;
  return 0;
}

void __hipUnregisterFatBinary(void** handle) { (void)handle; }

/* The CPU comes first. */
static hsa_status_t keep_agent(hsa_agent_t agent, void* unused) {
  (void)unused;
  *(cpu.handle ? &gpu : &cpu) = agent;
  return HSA_STATUS_SUCCESS;
}

/* The host's pool for kernel arguments, or the GPU's coarse-grained one. */
static hsa_status_t keep_pool(hsa_amd_memory_pool_t pool, void* out) {
  const uint32_t wanted =
      out == &host_pool ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
  uint32_t flags = 0;
  hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags);
  if (flags & wanted) *(hsa_amd_memory_pool_t*)out = pool;
  return HSA_STATUS_SUCCESS;
}

int open_stream(Stream* stream) {
  return !(
      hsa_queue_create(gpu, kQueueSize, HSA_QUEUE_TYPE_MULTI, NULL, NULL, UINT32_MAX, UINT32_MAX, &stream->queue) ||
      hipHostMalloc((void**)&stream->kernargs, (size_t)kQueueSize * kKernargSize, 0));
}

/* The hsa_ symbols are bound lazily, after this has opened ROCr. */
hipError_t hipInit(unsigned flags) {
  const int failed = flags || !dlopen("libhsa-runtime64.so.1", RTLD_LAZY | RTLD_GLOBAL) || hsa_init() ||
                     hsa_iterate_agents(keep_agent, NULL) ||
                     hsa_amd_agent_iterate_memory_pools(cpu, keep_pool, &host_pool) ||
                     hsa_amd_agent_iterate_memory_pools(gpu, keep_pool, &device_pool) || !open_stream(&null_stream);
  return failed ? hipErrorUnknown : hipSuccess;
}

int load_code_object(const void* code, size_t size, hsa_executable_t* executable) {
  hsa_code_object_reader_t reader;
  return !(hsa_code_object_reader_create_from_memory(code, size, &reader) ||
           hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL, executable) ||
           hsa_executable_load_agent_code_object(*executable, gpu, reader, NULL, NULL) ||
           hsa_executable_freeze(*executable, NULL));
}

/* The image's size is in the second entry of the bundle, behind the host's. */
static uint64_t image_size(const char* bundle) {
  uint64_t host_id_length = 0;
  uint64_t size = 0;
  memcpy(&host_id_length, bundle + 48, sizeof host_id_length);
  memcpy(&size, bundle + 56 + host_id_length + 8, sizeof size);
  return size;
}

static int load(FatBinary* binary) {
  const char* bundle = binary->wrapper->binary;
  char name[256];
  snprintf(name, sizeof name, "%s.kd", binary->name);
  hsa_executable_t executable;
  hsa_executable_symbol_t symbol;
  if (!load_code_object(bundle + kImageOffset, image_size(bundle), &executable) ||
      hsa_executable_get_symbol_by_name(executable, name, &gpu, &symbol) ||
      hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &binary->descriptor)) {
    return 0;
  }
  any_descriptor = binary->descriptor;
  return 1;
}

inline int prepare_dispatch(Dispatch* dispatch, const void* kernel, dim3 grid, dim3 block, void** arguments) {
  FatBinary* binary = fat_binaries;
  while (binary->kernel != kernel) ++binary;
  if (!binary->descriptor && !load(binary)) return 0;
  dispatch->packet = (hsa_kernel_dispatch_packet_t){.workgroup_size_x = (uint16_t)block.x,
                                                    .workgroup_size_y = 1,
                                                    .workgroup_size_z = 1,
                                                    .grid_size_x = grid.x * block.x,
                                                    .grid_size_y = 1,
                                                    .grid_size_z = 1,
                                                    .kernel_object = binary->descriptor};
  memcpy(dispatch->arguments, arguments[0], 4);
  memcpy(dispatch->arguments + 4, arguments[1], 4);
  memcpy(dispatch->arguments + 8, arguments[2], 8);
  memcpy(dispatch->arguments + 16, arguments[3], 8);
  return 1;
}

hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_size,
                           hipStream_t stream) {
  Dispatch dispatch;
  if (shared_size || !prepare_dispatch(&dispatch, kernel, grid, block, arguments)) return hipErrorUnknown;
  submit_dispatches(stream ? stream : &null_stream, &dispatch, 1);
  return hipSuccess;
}

hipError_t hipDeviceSynchronize(void) {
  const hsa_queue_t* queue = null_stream.queue;
  while (hsa_queue_load_read_index_scacquire(queue) != hsa_queue_load_write_index_relaxed(queue)) {
  }
  return hipSuccess;
}
