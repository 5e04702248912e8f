/* The floor: the least that any runtime on ROCr must do for the benchmark's steps, and nothing that makes it safe. It
 * remembers one kernel of each fat binary, knows that kernel's arguments by heart, and never unloads anything. */

#include <dlfcn.h>
#include <hsa/hsa.h>
#include <stdio.h>
#include <string.h>

#include "hip/hip_runtime_api.h"
#include "hip_fatbin.h"

enum { kMaxFatBinaries = 10000, kQueueSize = 4096, kKernargSize = 128, kImageOffset = 4096 };

typedef struct FatBinary {
  const hfb_wrapper* wrapper;
  const void* kernel;
  const char* name;
  uint64_t descriptor;
} FatBinary;

static FatBinary fat_binaries[kMaxFatBinaries];
static size_t fat_binary_count;
static hsa_agent_t gpu;
static hsa_region_t kernarg_region;
static hsa_queue_t* queue;
static char* kernargs;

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

/* GPUs come last. */
static hsa_status_t keep_agent(hsa_agent_t agent, void* out) {
  *(hsa_agent_t*)out = agent;
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t keep_kernarg_region(hsa_region_t region, void* out) {
  uint32_t flags = 0;
  hsa_region_get_info(region, HSA_REGION_INFO_GLOBAL_FLAGS, &flags);
  if (flags & HSA_REGION_GLOBAL_FLAG_KERNARG) *(hsa_region_t*)out = region;
  return HSA_STATUS_SUCCESS;
}

/* The hsa_ symbols are bound lazily, after this has opened ROCr. */
hipError_t hipInit(unsigned flags) {
  const int failed =
      flags || !dlopen("libhsa-runtime64.so.1", RTLD_LAZY | RTLD_GLOBAL) || hsa_init() ||
      hsa_iterate_agents(keep_agent, &gpu) || hsa_agent_iterate_regions(gpu, keep_kernarg_region, &kernarg_region) ||
      hsa_queue_create(gpu, kQueueSize, HSA_QUEUE_TYPE_MULTI, NULL, NULL, UINT32_MAX, UINT32_MAX, &queue) ||
      hsa_memory_allocate(kernarg_region, (size_t)kQueueSize * kKernargSize, (void**)&kernargs);
  return failed ? hipErrorUnknown : hipSuccess;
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
  hsa_code_object_reader_t reader;
  hsa_executable_t executable;
  hsa_executable_symbol_t symbol;
  return !(hsa_code_object_reader_create_from_memory(bundle + kImageOffset, image_size(bundle), &reader) ||
           hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL, &executable) ||
           hsa_executable_load_agent_code_object(executable, gpu, reader, NULL, NULL) ||
           hsa_executable_freeze(executable, NULL) ||
           hsa_executable_get_symbol_by_name(executable, name, &gpu, &symbol) ||
           hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &binary->descriptor));
}

hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_size,
                           hipStream_t stream) {
  FatBinary* binary = fat_binaries;
  while (binary->kernel != kernel) ++binary;
  if (stream || (!binary->descriptor && !load(binary))) return hipErrorUnknown;

  const uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
  char* block_of_arguments = kernargs + index % kQueueSize * kKernargSize;
  memcpy(block_of_arguments, arguments[0], 4);
  memcpy(block_of_arguments + 4, arguments[1], 4);
  memcpy(block_of_arguments + 8, arguments[2], 8);
  memcpy(block_of_arguments + 16, arguments[3], 8);

  hsa_kernel_dispatch_packet_t* packet = (hsa_kernel_dispatch_packet_t*)queue->base_address + index % kQueueSize;
  packet->workgroup_size_x = (uint16_t)block.x;
  packet->grid_size_x = grid.x * block.x;
  packet->grid_size_y = packet->grid_size_z = packet->workgroup_size_y = packet->workgroup_size_z = 1;
  packet->group_segment_size = (uint32_t)shared_size;
  packet->kernel_object = binary->descriptor;
  packet->kernarg_address = block_of_arguments;
  const uint32_t one_dimension = 1 << 16;
  __atomic_store_n((uint32_t*)packet, one_dimension | 1 << HSA_PACKET_HEADER_BARRIER | HSA_PACKET_TYPE_KERNEL_DISPATCH,
                   __ATOMIC_RELEASE);
  hsa_signal_store_screlease(queue->doorbell_signal, (hsa_signal_value_t)index);
  return hipSuccess;
}

hipError_t hipDeviceSynchronize(void) {
  while (hsa_queue_load_read_index_scacquire(queue) != hsa_queue_load_write_index_relaxed(queue)) {
  }
  return hipSuccess;
}
