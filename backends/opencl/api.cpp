#include "backends/opencl/api.h"

namespace hfb::opencl {

Status load_api() { return fill_function_table<Api>(SharedLibrary::open("libOpenCL.so.1")); }

Error failed_command() {
  return fail(Errc::kernel_aborted,
              "the OpenCL driver could not run a queued command, so the device is lost. PoCL builds a kernel at its "
              "launch, which takes the linker ld and room in its cache; POCL_DEBUG=err shows what failed");
}

Error driver_error(cl_int code, std::string_view call) {
  switch (code) {
    case CL_OUT_OF_HOST_MEMORY:
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return fail(Errc::out_of_memory, call, " ran out of memory");
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
    case CL_INVALID_GLOBAL_WORK_SIZE:
      return fail(Errc::invalid_configuration, call, " refused the grid or block size (OpenCL error ", code, ")");
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: return failed_command();
    default: return fail(Errc::driver, call, " failed with OpenCL error ", code);
  }
}

}  // namespace hfb::opencl
