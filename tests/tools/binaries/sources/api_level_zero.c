/* api_level_zero own|library FILE KERNEL [run]: loads the file's first image into the program's own context or into
 * the library's, and makes the kernel with Level Zero itself. With `run` it launches it as `fill(int*, int)`. */
#include <level_zero/ze_api.h>

#include "../../../runtime/programs/sources/check.h"

#define ZE(call) CHECK((call) == ZE_RESULT_SUCCESS)

static hfb_load_options own_context(void) {
  uint32_t one = 1;
  ze_driver_handle_t driver = NULL;
  ze_device_handle_t device = NULL;
  ze_context_handle_t context = NULL;
  ZE(zeInit(0));
  ZE(zeDriverGet(&one, &driver));
  ZE(zeDeviceGet(driver, &one, &device));
  ZE(zeContextCreate(driver, &(ze_context_desc_t){ZE_STRUCTURE_TYPE_CONTEXT_DESC}, &context));
  return (hfb_load_options){sizeof(hfb_load_options), 0, (uintptr_t)context, (uintptr_t)device};
}

static int fill(ze_context_handle_t context, ze_device_handle_t device, ze_kernel_handle_t kernel, int value) {
  const ze_command_queue_desc_t queue = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, .ordinal = 1};
  const ze_event_pool_desc_t events = {ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, NULL, ZE_EVENT_POOL_FLAG_HOST_VISIBLE, 1};
  ze_command_list_handle_t list = NULL;
  ze_event_pool_handle_t pool = NULL;
  ze_event_handle_t done = NULL;
  int* out = NULL;
  ZE(zeCommandListCreateImmediate(context, device, &queue, &list));
  ZE(zeEventPoolCreate(context, &events, 0, NULL, &pool));
  ZE(zeEventCreate(pool, &(ze_event_desc_t){ZE_STRUCTURE_TYPE_EVENT_DESC, .signal = ZE_EVENT_SCOPE_FLAG_HOST}, &done));
  ZE(zeMemAllocHost(context, &(ze_host_mem_alloc_desc_t){ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC}, 4, 4, (void**)&out));
  ZE(zeKernelSetIndirectAccess(kernel, ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                                           ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED));
  ZE(zeKernelSetGroupSize(kernel, 1, 1, 1));
  ZE(zeKernelSetArgumentValue(kernel, 0, sizeof out, (void*)&out));
  ZE(zeKernelSetArgumentValue(kernel, 1, sizeof value, &value));
  ZE(zeCommandListAppendLaunchKernel(list, kernel, &(ze_group_count_t){1, 1, 1}, done, 0, NULL));
  ZE(zeEventHostSynchronize(done, UINT64_MAX));
  return *out;
}

int main(int argc, char** argv) {
  CHECK(argc >= 4);
  const hfb_load_options options = strcmp(argv[1], "own") == 0 ? own_context() : (hfb_load_options){sizeof options};
  hfb_file* file = NULL;
  hfb_loaded_image image = {sizeof image};
  CHECK(hfb_open_file(argv[2], &file) == HFB_OK && hfb_load_image(file, 0, &options, &image) == HFB_OK);
  CHECK(!options.level_zero_context || image.native_context == options.level_zero_context);

  ze_kernel_handle_t kernel = NULL;
  const ze_kernel_desc_t description = {ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = argv[3]};
  ZE(zeKernelCreate((ze_module_handle_t)image.native_module, &description, &kernel));
  printf("%s %s\n", image.backend, image.target);
  if (argc > 4) {
    printf("%d\n",
           fill((ze_context_handle_t)image.native_context, (ze_device_handle_t)image.native_device, kernel, 42));
  }
  ZE(zeKernelDestroy(kernel));
  hfb_close_file(file);
  return 0;
}
