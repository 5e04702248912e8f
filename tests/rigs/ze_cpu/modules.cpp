// A native binary of this driver is a tag, the build flags, a zero byte and the SPIR-V.
#include "tests/rigs/ze_cpu/modules.h"

#include <algorithm>
#include <numeric>

#include "tests/rigs/ze_cpu/instrument.h"
#include "tests/rigs/ze_cpu/sycl_modules.h"

struct _ze_module_build_log_handle_t {
  std::string text;
};

namespace hfb::ze_cpu {
namespace {

constexpr std::string_view kNativeTag = "ze_cpu_driver native 2:";

// As with Intel's compiler, one kernel fails the whole module.
Status check_limits(const spirv::Rewritten& module) {
  for (const auto& [name, signature] : module.signatures) {
    std::uint32_t total = 0;
    for (const spirv::Argument& argument : signature.arguments) total += argument.size;
    if (total > kLargestArguments) return fail(Errc::image_rejected, name, " has ", total, " bytes of arguments");
    if (!chip().has_doubles && module.traits.at(name).uses_doubles) {
      return fail(Errc::image_rejected, name, " uses doubles");
    }
  }
  return {};
}

Result<std::unique_ptr<_ze_module_handle_t>> build(const ze_module_desc_t& description) {
  Bytes image = std::as_bytes(std::span(description.pInputModule, description.inputSize));
  auto module = std::make_unique<_ze_module_handle_t>();
  if (description.format == ZE_MODULE_FORMAT_NATIVE) {
    if (!starts_with(image, kNativeTag)) return fail(Errc::image_rejected, "not a binary of the test driver");
    const std::size_t end = as_text(image).find('\0');
    if (end == std::string_view::npos) return fail(Errc::image_rejected, "the binary is cut short");
    module->flags = as_text(image.first(end).subspan(kNativeTag.size()));
    image = image.subspan(end + 1);
  } else if (description.pBuildFlags) {
    module->flags = description.pBuildFlags;
  }
  HFB_TRY(const std::optional<spirv::Words> sycl, adapt_if_sycl(image));
  if (sycl) image = std::as_bytes(std::span(*sycl));
  // The engine rewrites what it is given, which a real driver would not do for its caller.
  HFB_TRY(module->spirv, spirv::rewrite(image));
  HFB_CHECK(check_limits(module->spirv));
  if (!std::ranges::equal(module->spirv.bytes(), image)) return fail(Errc::image_rejected, "it was not rewritten");
  HFB_TRY(const spirv::Words runnable, instrument(image, module->has_flag("-fp32-correctly-rounded-divide-sqrt")));
  HFB_TRY(module->engine_module, driver().cpu->load({Architecture::spirv, std::as_bytes(std::span(runnable))}));
  return module;
}

ze_result_t create_module(ze_context_handle_t, ze_device_handle_t device, const ze_module_desc_t* description,
                          ze_module_handle_t* out, ze_module_build_log_handle_t* log) {
  auto module = build(*description);
  if (log) *log = new _ze_module_build_log_handle_t{module ? "" : module.error().message};
  if (!module) {
    return description->format == ZE_MODULE_FORMAT_NATIVE ? ZE_RESULT_ERROR_INVALID_NATIVE_BINARY
                                                          : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
  }
  (*module)->device = device;
  *out = module->release();
  return ZE_RESULT_SUCCESS;
}

ze_result_t destroy_module(ze_module_handle_t module) {
  const std::unique_ptr<_ze_module_handle_t> owner(module);
  const std::lock_guard lock(driver().mutex);
  require(module->kernels == 0, "a module was destroyed before its kernels");
  require(module->users == 0, "a module was destroyed while a command refers to one of its variables");
  std::erase_if(module->device->driver->regions, [&](const auto& region) { return region.second.owner == module; });
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_native_binary(ze_module_handle_t module, std::size_t* size, std::uint8_t* out) {
  return copy_out(as_bytes(concat(kNativeTag, module->flags, '\0', as_text(module->spirv.bytes()))), size, out);
}

ze_result_t find_variable(ze_module_handle_t module, const char* name, std::size_t* size, void** address) {
  const Result<MutableBytes> bytes = module->variable(name);
  if (!bytes || !module->has_flag("-ze-take-global-address")) return ZE_RESULT_ERROR_INVALID_GLOBAL_NAME;
  if (size) *size = bytes->size();
  if (address) *address = bytes->data();
  const std::lock_guard lock(driver().mutex);
  module->device->driver->regions[address_of(bytes->data())] = {*bytes, module, ZE_MEMORY_TYPE_DEVICE, module->device};
  return ZE_RESULT_SUCCESS;
}

ze_result_t create_kernel(ze_module_handle_t module, const ze_kernel_desc_t* description, ze_kernel_handle_t* out) {
  std::unique_lock module_lock(module->mutex);
  const Result<Kernel*> kernel = module->engine_module->kernel(description->pKernelName);
  module_lock.unlock();
  if (!kernel) return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
  const spirv::Signature& signature = module->spirv.signatures.at(description->pKernelName);
  *out = new _ze_kernel_handle_t{{}, module, &signature, *kernel};
  (*out)->arguments.resize(signature.arguments.size());
  const std::lock_guard lock(driver().mutex);
  ++module->kernels;
  return ZE_RESULT_SUCCESS;
}

ze_result_t destroy_kernel(ze_kernel_handle_t kernel) {
  const std::lock_guard lock(driver().mutex);
  require(kernel->users == 0, "a kernel was destroyed before its launches had finished");
  --kernel->module->kernels;
  delete kernel;
  return ZE_RESULT_SUCCESS;
}

ze_result_t describe_kernel(ze_kernel_handle_t kernel, ze_kernel_properties_t* out) {
  const KernelInfo& info = kernel->engine_kernel->info();
  *out = {.stype = out->stype,
          .pNext = out->pNext,
          .numKernelArgs = static_cast<std::uint32_t>(kernel->arguments.size()),
          .requiredSubgroupSize = kernel->signature->subgroup_size,
          .maxSubgroupSize = spirv::kWarpSize,
          .maxNumSubgroups = info.max_block_size / spirv::kWarpSize,
          .localMemSize = info.static_shared_size,
          .privateMemSize = info.private_size};
  return ZE_RESULT_SUCCESS;
}

ze_result_t store_argument(_ze_kernel_handle_t& kernel, std::uint32_t index, std::size_t size, const void* value) {
  if (index >= kernel.arguments.size()) return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX;
  const spirv::Argument& argument = kernel.signature->arguments[index];
  if (argument.kind == spirv::ArgumentKind::dynamic_shared) {
    if (value || size == 0) return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    kernel.dynamic_shared_size = static_cast<std::uint32_t>(size);
    kernel.arguments[index].emplace();
    return ZE_RESULT_SUCCESS;
  }
  if (size != argument.size) return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE;
  std::vector<std::byte> bytes(size);
  if (value) std::copy_n(static_cast<const std::byte*>(value), size, bytes.begin());
  // Intel's driver used to refuse ordinary host memory, and a pointer to a null pointer. Now it takes anything.
  if (argument.kind == spirv::ArgumentKind::pointer && value && is_old_release() &&
      !kernel.module->device->driver->region_at(*read_at<const void*>(bytes, 0, "a pointer"))) {
    return ZE_RESULT_ERROR_INVALID_ARGUMENT;
  }
  kernel.arguments[index] = std::move(bytes);
  return ZE_RESULT_SUCCESS;
}

ze_result_t set_argument(ze_kernel_handle_t kernel, std::uint32_t index, std::size_t size, const void* value) {
  const std::lock_guard lock(driver().mutex);
  kernel->claim();
  const ze_result_t result = store_argument(*kernel, index, size, value);
  if (result != ZE_RESULT_SUCCESS) kernel->release();
  return result;
}

ze_result_t set_group_size(ze_kernel_handle_t kernel, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  const std::uint64_t threads = std::uint64_t{x} * y * z;
  if (threads == 0 || threads > kernel->engine_kernel->info().max_block_size) {
    return ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
  }
  const std::lock_guard lock(driver().mutex);
  kernel->claim();
  kernel->block = {x, y, z};
  return ZE_RESULT_SUCCESS;
}

ze_result_t suggest_group_size(ze_kernel_handle_t, std::uint32_t threads_x, std::uint32_t, std::uint32_t,
                               std::uint32_t* x, std::uint32_t* y, std::uint32_t* z) {
  *x = std::gcd(threads_x, 2 * spirv::kWarpSize);
  *y = *z = 1;
  return ZE_RESULT_SUCCESS;
}

}  // namespace
}  // namespace hfb::ze_cpu

using namespace hfb::ze_cpu;

HFB_ZE_TABLE(Module, ze_module_dditable_t) {
  table.pfnCreate = create_module;
  table.pfnDestroy = destroy_module;
  table.pfnGetNativeBinary = get_native_binary;
  table.pfnGetGlobalPointer = find_variable;
  table.pfnGetProperties = [](auto, auto out) {
    out->flags = 0;  // it imports nothing
    return ZE_RESULT_SUCCESS;
  };
}

HFB_ZE_TABLE(ModuleBuildLog, ze_module_build_log_dditable_t) {
  table.pfnGetString = [](auto log, auto size, auto out) {
    return copy_out(hfb::as_bytes(log->text + '\0'), size, out);
  };
  table.pfnDestroy = [](auto log) {
    delete log;
    return ZE_RESULT_SUCCESS;
  };
}

HFB_ZE_TABLE(Kernel, ze_kernel_dditable_t) {
  table.pfnCreate = create_kernel;
  table.pfnDestroy = destroy_kernel;
  table.pfnGetProperties = describe_kernel;
  table.pfnSetArgumentValue = set_argument;
  table.pfnSetGroupSize = set_group_size;
  table.pfnSuggestGroupSize = suggest_group_size;
  table.pfnSetIndirectAccess = [](auto kernel, auto flags) {
    kernel->indirect_access = flags;
    return ZE_RESULT_SUCCESS;
  };
}
