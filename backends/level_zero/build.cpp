#include "backends/level_zero/build.h"

#include "backends/spirv/build_log.h"
#include "runtime/base/counters.h"
#include "runtime/base/log.h"
#include "runtime/store/disk_cache.h"

namespace hfb::level_zero {
namespace {

constexpr const char* kCacheName = "level-zero";

std::string text_of(const BuildLogHandle& log) {
  std::size_t size = 0;
  if (!log || !HFB_ZE(zeModuleBuildLogGetString, log.get(), &size, nullptr)) return {};
  std::string text(size, '\0');
  return HFB_ZE(zeModuleBuildLogGetString, log.get(), &size, text.data()) ? text : "";
}

DiskCache::Key cache_key(const Gpu& gpu, Bytes spirv, const std::string& flags) {
  const ze_device_properties_t& device = gpu.properties;
  const ze_driver_properties_t& driver = gpu.context.driver;
  // The device's UUID carries its revision. The driver's changes from run to run, and so is left out.
  return DiskCache::key_of({spirv, as_bytes(flags), bytes_of(device.vendorId), bytes_of(device.deviceId),
                            as_bytes(device.name), bytes_of(device.uuid), bytes_of(driver.driverVersion),
                            as_bytes(gpu.context.compiler)});
}

Result<std::vector<std::uint8_t>> native_binary(const ModuleHandle& module) {
  std::size_t size = 0;
  HFB_CHECK(HFB_ZE(zeModuleGetNativeBinary, module.get(), &size, nullptr));
  std::vector<std::uint8_t> binary(size);
  HFB_CHECK(HFB_ZE(zeModuleGetNativeBinary, module.get(), &size, binary.data()));
  return binary;
}

}  // namespace

Result<ModuleHandle> create_module(ze_context_handle_t context, ze_device_handle_t device, ze_module_format_t format,
                                   Bytes image, const std::string& flags) {
  const ze_module_desc_t description{.stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
                                     .format = format,
                                     .inputSize = image.size(),
                                     .pInputModule = reinterpret_cast<const std::uint8_t*>(image.data()),
                                     .pBuildFlags = flags.c_str()};
  ze_module_handle_t module = nullptr;
  ze_module_build_log_handle_t log = nullptr;
  const Status created = HFB_ZE(zeModuleCreate, context, device, &description, &module, &log);
  const BuildLogHandle log_owner(log);
  if (created) return ModuleHandle(module);
  if (is_driver_trouble(created.error())) return created.error();
  return fail(Errc::image_rejected, "refused by the driver: ", created.error().message,
              spirv::quote_build_log(text_of(log_owner)));
}

Result<ModuleHandle> load_native(const Gpu& gpu, Bytes image) {
  return create_module(gpu.context.handle.get(), gpu.handle, ZE_MODULE_FORMAT_NATIVE, image);
}

ModuleHandle load_cached(const Gpu& gpu, Bytes spirv, const std::string& flags) {
  const std::optional<DiskCache> cache = DiskCache::open(kCacheName);
  const auto cached = cache ? cache->find(cache_key(gpu, spirv, flags)) : std::nullopt;
  if (!cached) return nullptr;
  Result<ModuleHandle> module = load_native(gpu, cached->content);
  if (module) return *std::move(module);
  log(LogLevel::info, "building again, since a cached module was ", module.error().message);
  return nullptr;
}

Result<ModuleHandle> build_spirv(const Gpu& gpu, Bytes spirv, const std::string& flags) {
  ++counters().modules_built;
  HFB_TRY(ModuleHandle module,
          create_module(gpu.context.handle.get(), gpu.handle, ZE_MODULE_FORMAT_IL_SPIRV, spirv, flags));
  const std::optional<DiskCache> cache = DiskCache::open(kCacheName);
  if (!cache) return module;
  if (const auto binary = native_binary(module); binary && !binary->empty()) {
    cache->store(cache_key(gpu, spirv, flags), std::as_bytes(std::span(*binary)));
  }
  return module;
}

}  // namespace hfb::level_zero
