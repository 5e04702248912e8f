// A module on a GPU, from SPIR-V or a native image.
#include <algorithm>
#include "backends/level_zero/backend.h"
#include "backends/level_zero/kernel.h"
#include "backends/spirv/argument_block.h"
#include "backends/spirv/loaded_module.h"
#include "backends/spirv/rewrite.h"
#include "runtime/base/counters.h"
#include "runtime/base/log.h"
#include "runtime/format/spirv/ocloc_image.h"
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

// Fails with Errc::image_rejected and the driver's log, unless memory ran out or the device was lost.
Result<ModuleHandle> create_module(ze_context_handle_t context, ze_device_handle_t device, ze_module_format_t format,
                                   Bytes image, const std::string& flags = spirv::kIntelBuildFlags) {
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

// Null unless the disk cache has what build_spirv made of it, for this device, driver and compiler.
ModuleHandle load_cached(const Gpu& gpu, Bytes spirv, const std::string& flags) {
  const std::optional<DiskCache> cache = DiskCache::open(kCacheName);
  const auto cached = cache ? cache->find(cache_key(gpu, spirv, flags)) : std::nullopt;
  if (!cached) return nullptr;
  Result<ModuleHandle> module = load_native(gpu, cached->content);
  if (module) return *std::move(module);
  log(LogLevel::info, "building again, since a cached module was ", module.error().message);
  return nullptr;
}

// Compiles SPIR-V as it is given, and caches the result.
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

struct CreatedKernel {
  KernelHandle handle;
  ze_kernel_properties_t properties{ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
};

class GpuProgram final : public spirv::DriverModule {
 public:
  GpuProgram(Gpu& gpu, ModuleHandle handle) : gpu_(gpu), handle_(std::move(handle)) {}

  ze_module_handle_t handle() const { return handle_.get(); }

  Result<CreatedKernel> create_kernel(const std::string& name) const {
    const ze_kernel_desc_t description{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, name.c_str()};
    CreatedKernel kernel;
    HFB_TRY(kernel.handle, HFB_ZE_CREATE(KernelHandle, zeKernelCreate, handle_.get(), &description));
    HFB_CHECK(HFB_ZE(zeKernelGetProperties, kernel.handle.get(), &kernel.properties));
    return kernel;
  }

  Result<MutableBytes> variable(const std::string& name, std::size_t size) override {
    const std::lock_guard lock(mutex_);
    if (const auto known = variables_.find(name); known != variables_.end()) return known->second;
    void* address = nullptr;
    if (const Status found = HFB_ZE(zeModuleGetGlobalPointer, handle_.get(), name.c_str(), nullptr, &address); !found) {
      if (is_driver_trouble(found.error())) return found.error();
      return fail(Errc::not_found, "the driver does not find the variable ", demangle(name), ": ",
                  found.error().message);
    }
    const MutableBytes bytes(static_cast<std::byte*>(address), size);
    listings_.push_back(gpu_.machine.known_memory.add(bytes, {&gpu_, Placement::device}));
    return variables_[name] = bytes;
  }

  Result<bool> take_assert_flag() override {
    std::int32_t value = 0;
    HFB_TRY(const MutableBytes flag, variable(kAssertVariable, sizeof value));
    HFB_CHECK(gpu_.copy_now(&value, flag.data(), {sizeof value}));
    if (std::exchange(value, 0) == 0) return false;
    HFB_CHECK(gpu_.copy_now(flag.data(), &value, {sizeof value}));
    return true;
  }

 private:
  Gpu& gpu_;
  ModuleHandle handle_;
  std::mutex mutex_;
  std::map<std::string, MutableBytes> variables_;
  std::vector<KnownMemory::Listing> listings_;
};

class GpuModule final : public spirv::LoadedModule {
 public:
  GpuModule(Gpu& gpu, const std::shared_ptr<GpuProgram>& program, spirv::Rewritten spirv)
      : LoadedModule(program, std::move(spirv.signatures), std::move(spirv.variables), gpu.context.deferred),
        gpu_(gpu),
        program_(*program),
        traits_(std::move(spirv.traits)),
        keeps_doubles_(spirv.flavour != spirv::Flavour::without_doubles),
        prints_(spirv.prints) {}

  NativeHandles native_handles() const override {
    const NativeHandles place = gpu_.native_handles();
    return {address_of(program_.handle()), place.device, place.context};
  }

 private:
  Result<std::unique_ptr<Kernel>> create_kernel(KernelInfo info, const spirv::Signature& signature) override {
    const spirv::KernelTraits& traits = traits_.at(info.name);
    if (traits.uses_doubles && !keeps_doubles_) {
      return fail(Errc::no_image, "it uses doubles, which this GPU lacks and its driver does not emulate. Use floats.");
    }
    HFB_TRY(CreatedKernel kernel, program_.create_kernel(info.name));
    // Pointers may hide in structs, variables and buffers, where the driver does not see them.
    HFB_CHECK(HFB_ZE(zeKernelSetIndirectAccess, kernel.handle.get(),
                     ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                         ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED));
    const ze_kernel_properties_t& properties = kernel.properties;
    const std::uint32_t own_limit = properties.maxNumSubgroups * properties.maxSubgroupSize;
    info.max_block_size = std::min(own_limit ? own_limit : UINT32_MAX, gpu_.info().max_block_size);
    info.static_shared_size = properties.localMemSize;
    info.private_size = properties.privateMemSize;
    return std::make_unique<GpuKernel>(gpu_, std::move(info), signature, std::move(kernel.handle), assert_flag(),
                                       GpuKernel::Traits{prints_, traits.follows_pointers});
  }

  Gpu& gpu_;
  const GpuProgram& program_;
  decltype(spirv::Rewritten::traits) traits_;
  bool keeps_doubles_;
  bool prints_;
};

// A native image says too little about its kernels' parameters, so they are read from the SPIR-V that it came from.
Result<Bytes> spirv_behind(const ModuleSource& source) {
  if (is_ocloc_image(source.code)) {
    HFB_TRY(const OclocImage image, parse_ocloc_image(source.code));
    if (!image.spirv.empty()) return image.spirv;
  }
  if (source.spirv_fallback) return source.spirv_fallback();
  return fail(Errc::image_rejected, "has no SPIR-V, inside it or beside it, to describe its kernels");
}

// An image that was compiled from SPIR-V as clang left it serves as long as the rewriting made no difference that
// matters. Otherwise it would give wrong answers.
Status check_matches(GpuProgram& program, const spirv::Rewritten& spirv) {
  for (const auto& [name, signature] : spirv.signatures) {
    const bool takes_block = spirv::argument_block_size(signature) > 0;
    if (!takes_block && !signature.takes_dynamic_shared() && signature.subgroup_size == 0) continue;
    const std::size_t count = takes_block ? (signature.takes_dynamic_shared() ? 2 : 1) : signature.arguments.size();
    const Result<CreatedKernel> kernel = program.create_kernel(name);
    if (!kernel && is_driver_trouble(kernel.error())) return kernel.error();
    if (!kernel || kernel->properties.numKernelArgs != count ||
        (signature.subgroup_size != 0 && kernel->properties.maxSubgroupSize != signature.subgroup_size)) {
      return fail(Errc::image_rejected, "compiled from SPIR-V that hip-fatbin had not rewritten, which ",
                  demangle(name), " needs");
    }
  }
  for (const auto& [name, variable] : spirv.variables) {
    if (!variable.exported) continue;
    const Result<MutableBytes> found = program.variable(name, variable.size);
    if (found) continue;
    if (is_driver_trouble(found.error())) return found.error();
    return fail(Errc::image_rejected, "compiled without -ze-take-global-address, which ", demangle(name), " needs");
  }
  if (!spirv.stops_threads) return {};
  const Result<MutableBytes> evidence = program.variable(spirv::kStopsThreadsVariable, sizeof(spirv::Word));
  if (evidence) return {};
  if (is_driver_trouble(evidence.error())) return evidence.error();
  return fail(Errc::image_rejected, "compiled from SPIR-V that hip-fatbin had not rewritten, which assert needs");
}

struct Built {
  ModuleHandle handle;
  spirv::Rewritten spirv;
};

struct Candidate {
  spirv::Rewritten spirv;
  std::string flags = spirv::kIntelBuildFlags;
};

// The first candidate that is in the cache or, failing that, the first that the driver can build.
Result<Built> build_first(const Gpu& gpu, std::vector<Candidate> candidates) {
  for (auto& [spirv, flags] : candidates) {
    if (ModuleHandle cached = load_cached(gpu, spirv.bytes(), flags)) return Built{std::move(cached), std::move(spirv)};
  }
  for (auto candidate = candidates.begin();; ++candidate) {
    Result<ModuleHandle> built = build_spirv(gpu, candidate->spirv.bytes(), candidate->flags);
    if (built) return Built{*std::move(built), std::move(candidate->spirv)};
    if (is_driver_trouble(built.error()) || candidate + 1 == candidates.end()) return built.error();
  }
}

// Only a build tells whether the driver emulates doubles. If it does not, the module's other kernels must still run.
Result<Built> build_portable(const Gpu& gpu, Bytes image) {
  std::vector<Candidate> candidates;
  HFB_TRY(candidates.emplace_back().spirv, spirv::rewrite(image));
  if (!gpu.info().has_doubles && candidates.front().spirv.uses_doubles) {
    candidates.front().flags = spirv::intel_build_flags(true);
    HFB_TRY(candidates.emplace_back().spirv, spirv::rewrite(image, spirv::Flavour::without_doubles));
  }
  return build_first(gpu, std::move(candidates));
}

Result<Built> load_described(const Gpu& gpu, const ModuleSource& source) {
  HFB_TRY(const Bytes portable, spirv_behind(source));
  HFB_TRY(spirv::Rewritten rewritten, spirv::rewrite(portable));
  HFB_TRY(ModuleHandle handle, load_native(gpu, source.code));
  return Built{std::move(handle), std::move(rewritten)};
}

Result<Built> load_unchanged(const Gpu& gpu, const ModuleSource& source) {
  const bool is_native = source.architecture == Architecture::intel_gpu;
  if (ModuleHandle cached = is_native ? nullptr : load_cached(gpu, source.code, spirv::kIntelBuildFlags))
    return Built{std::move(cached)};
  HFB_TRY(ModuleHandle handle,
          is_native ? load_native(gpu, source.code) : build_spirv(gpu, source.code, spirv::kIntelBuildFlags));
  return Built{std::move(handle)};
}

}  // namespace

Result<std::unique_ptr<Module>> Gpu::load(const ModuleSource& source) {
  context.deferred.collect();
  const bool is_native = source.architecture == Architecture::intel_gpu;
  HFB_TRY(Built built, !source.is_hip ? load_unchanged(*this, source)
                       : is_native    ? load_described(*this, source)
                                      : build_portable(*this, source.code));
  const auto program = std::make_shared<GpuProgram>(*this, std::move(built.handle));
  if (is_native) HFB_CHECK(check_matches(*program, built.spirv));
  return std::make_unique<GpuModule>(*this, program, std::move(built.spirv));
}

Result<ForeignModule> load_foreign(const ForeignLoad& request) {
  const bool is_spirv = request.architecture == Architecture::spirv;
  if (!is_spirv && request.architecture != Architecture::intel_gpu) {
    return fail(Errc::image_rejected, "neither SPIR-V nor code for an Intel GPU");
  }
  HFB_CHECK(load_api());
  std::optional<spirv::Rewritten> rewritten;
  if (is_spirv && request.is_hip) {
    HFB_TRY(rewritten, spirv::rewrite(request.code));
  }
  if (is_spirv) ++counters().modules_built;
  NativeHandles handles = request.place;
  HFB_TRY(ModuleHandle module, create_module(reinterpret_cast<ze_context_handle_t>(handles.context),
                                             reinterpret_cast<ze_device_handle_t>(handles.device),
                                             is_spirv ? ZE_MODULE_FORMAT_IL_SPIRV : ZE_MODULE_FORMAT_NATIVE,
                                             rewritten ? rewritten->bytes() : request.code));
  handles.module = address_of(module.get());
  return ForeignModule{handles, std::move(module)};
}

}  // namespace hfb::level_zero
