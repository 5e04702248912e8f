#include "backends/level_zero/module.h"

#include <algorithm>

#include "backends/level_zero/build.h"
#include "backends/level_zero/kernel.h"
#include "backends/spirv/described_module.h"
#include "backends/spirv/rewrite.h"
#include "runtime/format/ocloc_image.h"

namespace hfb::level_zero {
namespace {

struct CreatedKernel {
  KernelHandle handle;
  ze_kernel_properties_t properties{ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
};

// The driver's module, with the storage of its variables. Safe from any thread.
class Program final : public spirv::AssertFlag {
 public:
  Program(Gpu& gpu, ModuleHandle handle) : gpu_(gpu), handle_(std::move(handle)) {}

  ze_module_handle_t handle() const { return handle_.get(); }

  Result<CreatedKernel> create_kernel(const std::string& name) const {
    const ze_kernel_desc_t description{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, name.c_str()};
    CreatedKernel kernel;
    HFB_TRY(kernel.handle, HFB_ZE_CREATE(KernelHandle, zeKernelCreate, handle_.get(), &description));
    HFB_CHECK(HFB_ZE(zeKernelGetProperties, kernel.handle.get(), &kernel.properties));
    return kernel;
  }

  Result<MutableBytes> variable(const std::string& name, std::size_t size) {
    const std::lock_guard lock(mutex_);
    if (const auto known = variables_.find(name); known != variables_.end()) return known->second;
    void* address = nullptr;
    if (const Status found = HFB_ZE(zeModuleGetGlobalPointer, handle_.get(), name.c_str(), nullptr, &address); !found) {
      if (is_driver_trouble(found.error())) return found.error();
      return fail(Errc::not_found, "the driver does not find the variable ", demangle(name), ": ",
                  found.error().message);
    }
    const MutableBytes bytes(static_cast<std::byte*>(address), size);
    listings_.push_back(gpu_.context.known_memory.add(bytes, &gpu_));
    return variables_[name] = bytes;
  }

  Result<bool> take_assert_flag() override {
    std::int32_t value = 0;
    HFB_TRY(const MutableBytes flag, variable(spirv::kAssertVariable, sizeof value));
    HFB_CHECK(gpu_.copy_now(writable_bytes_of(value), flag));
    if (std::exchange(value, 0) == 0) return false;
    HFB_CHECK(gpu_.copy_now(flag, bytes_of(value)));
    return true;
  }

 private:
  Gpu& gpu_;
  ModuleHandle handle_;
  std::mutex mutex_;
  std::map<std::string, MutableBytes> variables_;
  std::vector<KnownMemory::Listing> listings_;
};

class GpuModule final : public spirv::DescribedModule {
 public:
  GpuModule(Gpu& gpu, std::shared_ptr<Program> program, spirv::Rewritten spirv, std::uint32_t max_block_size)
      : DescribedModule(std::move(spirv.signatures), spirv.variables),
        gpu_(gpu),
        program_(std::move(program)),
        asserts_(spirv.variables.contains(spirv::kAssertVariable)),
        prints_(spirv.prints),
        max_block_size_(max_block_size) {}

  ~GpuModule() override { release_later(gpu_.context.deferred, std::move(program_)); }

  NativeHandles native_handles() const override {
    return {address_of(program_->handle()), address_of(gpu_.handle), address_of(gpu_.context.handle.get())};
  }

 private:
  Result<std::unique_ptr<Kernel>> create_kernel(KernelInfo info, const spirv::Signature& signature) override {
    HFB_TRY(CreatedKernel kernel, program_->create_kernel(info.name));
    // Pointers may hide in structs, variables and buffers, where the driver does not see them.
    HFB_CHECK(HFB_ZE(zeKernelSetIndirectAccess, kernel.handle.get(),
                     ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                         ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED));
    const ze_kernel_properties_t& properties = kernel.properties;
    const std::uint32_t own_limit = properties.maxNumSubgroups * properties.maxSubgroupSize;
    info.max_block_size = own_limit ? std::min(own_limit, max_block_size_) : max_block_size_;
    info.static_shared_size = properties.localMemSize;
    info.private_size = properties.privateMemSize;
    return std::make_unique<GpuKernel>(std::move(info), signature, std::move(kernel.handle),
                                       asserts_ ? program_ : nullptr, prints_ ? &gpu_.context.output : nullptr);
  }

  Result<MutableBytes> locate(const std::string& name, std::size_t size) override {
    return program_->variable(name, size);
  }

  Gpu& gpu_;
  std::shared_ptr<Program> program_;
  bool asserts_;
  bool prints_;
  std::uint32_t max_block_size_;
};

// A native image says too little about its kernels' parameters, so they are read from the SPIR-V that it came from.
Result<Bytes> spirv_behind(const ModuleSource& source) {
  if (is_ocloc_image(source.code)) {
    HFB_TRY(const OclocImage image, parse_ocloc_image(source.code));
    if (!image.spirv.empty()) return image.spirv;
  }
  if (source.portable_twin) return source.portable_twin();
  return fail(Errc::image_rejected, "has no SPIR-V, inside it or beside it, to describe its kernels");
}

// An image that was compiled from SPIR-V as clang left it serves as long as the rewriting made no difference that
// matters. Otherwise it would give wrong answers.
Status check_matches(Program& program, const spirv::Rewritten& spirv) {
  for (const auto& [name, signature] : spirv.signatures) {
    if (!signature.takes_dynamic_shared() && signature.subgroup_size == 0) continue;
    const Result<CreatedKernel> kernel = program.create_kernel(name);
    if (!kernel && is_driver_trouble(kernel.error())) return kernel.error();
    if (!kernel || kernel->properties.numKernelArgs != signature.arguments.size() ||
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
  return {};
}

}  // namespace

Result<std::unique_ptr<Module>> load_module(Gpu& gpu, const ModuleSource& source, std::uint32_t max_block_size) {
  const bool is_native = source.architecture == Architecture::intel_gpu;
  if (!source.is_hip) {
    HFB_TRY(ModuleHandle handle, is_native ? load_native(gpu, source.code) : build_spirv(gpu, source.code));
    return std::make_unique<GpuModule>(gpu, std::make_shared<Program>(gpu, std::move(handle)), spirv::Rewritten(), 0);
  }
  HFB_TRY(const Bytes portable, is_native ? spirv_behind(source) : Result<Bytes>(source.code));
  HFB_TRY(spirv::Rewritten rewritten, spirv::rewrite(portable));
  HFB_TRY(ModuleHandle handle, is_native ? load_native(gpu, source.code) : build_spirv(gpu, rewritten.bytes()));
  auto program = std::make_shared<Program>(gpu, std::move(handle));
  if (is_native) HFB_CHECK(check_matches(*program, rewritten));
  return std::make_unique<GpuModule>(gpu, std::move(program), std::move(rewritten), max_block_size);
}

}  // namespace hfb::level_zero
