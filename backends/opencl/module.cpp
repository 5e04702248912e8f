// A module on the CPU, rewritten and built from SPIR-V.
#include <algorithm>
#include <atomic>
#include "backends/opencl/device.h"
#include "backends/opencl/hosting/pocl_settings.h"
#include "backends/opencl/kernel.h"
#include "backends/spirv/loaded_module.h"
#include "backends/spirv/rewrite.h"
#include "runtime/base/counters.h"
#include "runtime/format/codec/content_hash.h"
#include "runtime/store/file_lock.h"

namespace hfb::opencl {
namespace {

// Going on early could spoil the cache, so this is longer than any build.
constexpr std::chrono::hours kLongestBuild{24};

// Keeps two processes from building one module at the same time.
//
// PoCL lays out a module's variables in another order at each build, and caches the module and each of its kernels as
// separate files. Two builds that overlap leave a mixture there, which gives wrong answers from then on. A build that
// starts after another has ended takes that one's layout from the cache. The lock has to be shared by just those who
// share the cache, so it lives there.
std::unique_ptr<FileLock> lock_build(Bytes module) {
  return std::make_unique<FileLock>(*pocl_cache_folder() / "hip-fatbin.lock", hash_of(module).low, kLongestBuild);
}

class CpuProgram final : public spirv::DriverModule {
 public:
  CpuProgram(CpuDevice& device, ProgramHandle handle, const spirv::Variables& variables)
      : device_(device), handle_(std::move(handle)) {
    for (const auto& [name, variable] : variables) variables_[name].size = variable.size;
  }

  Result<KernelHandle> create_kernel(const char* name) const {
    return device_.call_compiler([&] { return HFB_CL_CREATE(KernelHandle, clCreateKernel, handle_.get(), name); });
  }

  Result<MutableBytes> variable(const std::string& name, std::size_t) override {
    const std::lock_guard lock(mutex_);
    // Finding the addresses compiles a kernel, so a program that never asks does not pay for it.
    if (!variables_.at(name).address) HFB_CHECK(find_addresses());
    return variables_.at(name).bytes();
  }

  Result<bool> take_assert_flag() override {
    HFB_TRY(const MutableBytes flag, variable(kAssertVariable, 0));
    return !flag.empty() && std::atomic_ref(flag.front()).exchange(std::byte{0}) != std::byte{0};
  }

 private:
  struct Storage {
    std::byte* address = nullptr;
    std::size_t size = 0;

    MutableBytes bytes() const { return {address, address ? size : 0}; }
  };

  Status find_addresses() {
    std::vector<std::byte*> addresses(variables_.size());
    HFB_TRY(const KernelHandle kernel, create_kernel(spirv::kAddressKernel));
    HFB_TRY(const QueueHandle queue, device_.create_command_queue());
    HFB_CHECK(HFB_CL(clSetKernelArgSVMPointer, kernel.get(), 0, addresses.data()));
    constexpr std::size_t kOne = 1;
    cl_event done = nullptr;
    HFB_CHECK(HFB_CL(clEnqueueNDRangeKernel, queue.get(), kernel.get(), 1, nullptr, &kOne, &kOne, 0, nullptr, &done));
    const EventHandle owner(done);
    HFB_CHECK(device_.wait(done));
    for (auto address = addresses.begin(); auto& [name, variable] : variables_) {
      variable.address = *address++;
      listings_.push_back(device_.known_memory.add(variable.bytes()));
    }
    return {};
  }

  CpuDevice& device_;
  ProgramHandle handle_;
  std::vector<AddressRanges<>::Listing> listings_;
  std::mutex mutex_;
  std::map<std::string, Storage> variables_;
};

class CpuModule final : public spirv::LoadedModule {
 public:
  CpuModule(CpuDevice& device, const std::shared_ptr<CpuProgram>& program, spirv::Rewritten spirv)
      : LoadedModule(program, std::move(spirv.signatures), std::move(spirv.variables), device.deferred),
        device_(device),
        program_(*program),
        plans_(std::move(spirv.plans)),
        static_shared_sizes_(std::move(spirv.static_shared_sizes)) {}

 private:
  Result<std::unique_ptr<Kernel>> create_kernel(KernelInfo info, const spirv::Signature& signature) override {
    std::optional<spirv::BlockPlan> plan;
    if (const auto found = plans_.find(info.name); found != plans_.end()) {
      HFB_TRY(plan, found->second);
    }
    HFB_TRY(KernelHandle handle, program_.create_kernel(info.name.c_str()));
    const auto figure = [&](cl_kernel_work_group_info name) {
      return query<cl_ulong>(api().clGetKernelWorkGroupInfo, handle.get(), device_.handle, name);
    };
    info.max_block_size = static_cast<std::uint32_t>(
        std::min<cl_ulong>(figure(CL_KERNEL_WORK_GROUP_SIZE), device_.info().max_block_size));
    info.static_shared_size = static_cast<std::uint32_t>(figure(CL_KERNEL_LOCAL_MEM_SIZE));
    // PoCL 6.0 leaves a module's own shared variables out of that figure.
    if (const auto counted = static_shared_sizes_.find(info.name); counted != static_shared_sizes_.end()) {
      if (info.static_shared_size == 0) info.static_shared_size = counted->second;
    }
    info.private_size =
        static_cast<std::uint32_t>(plan ? plan->value_size + plan->variable_size : figure(CL_KERNEL_PRIVATE_MEM_SIZE));
    return std::make_unique<CpuKernel>(std::move(info), signature, std::move(handle), assert_flag(), plan);
  }

  CpuDevice& device_;
  const CpuProgram& program_;
  spirv::BlockPlans plans_;
  decltype(spirv::Rewritten::static_shared_sizes) static_shared_sizes_;
};

// HIP rounds these correctly by default. A driver that cannot would refuse the flag.
const char* build_flags(const CpuDevice& device) {
  const auto floats = device_value<cl_bitfield>(device.handle, CL_DEVICE_SINGLE_FP_CONFIG);
  return floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? "-cl-std=CL3.0 -cl-fp32-correctly-rounded-divide-sqrt"
                                                      : "-cl-std=CL3.0";
}

Result<ProgramHandle> build(const CpuDevice& device, Bytes spirv) {
  auto program = HFB_CL_CREATE(ProgramHandle, clCreateProgramWithIL, device.context.get(), spirv.data(), spirv.size());
  if (!program && program.error().code == Errc::out_of_memory) return program;
  if (!program) return fail(Errc::image_rejected, "the OpenCL driver cannot read it: ", program.error().message);
  // The driver may find the result in a cache of its own, but does not say so.
  ++counters().modules_built;
  const auto lock = device.is_adopted ? lock_build(spirv) : nullptr;
  const Status built = HFB_CL(clBuildProgram, program->get(), 1, &device.handle, build_flags(device), nullptr, nullptr);
  if (built) return program;
  if (built.error().code == Errc::out_of_memory) return built.error();  // a rejection would stand for good
  const std::string log = query_text(api().clGetProgramBuildInfo, program->get(), device.handle,
                                     cl_program_build_info{CL_PROGRAM_BUILD_LOG});
  return fail(Errc::image_rejected, "the OpenCL driver cannot build it: ", built.error().message,
              spirv::quote_build_log(log));
}

}  // namespace

Result<std::unique_ptr<Module>> CpuDevice::load(const ModuleSource& source) {
  if (source.architecture != Architecture::spirv) return fail(Errc::image_rejected, "not SPIR-V");
  if (!source.is_hip) return fail(Errc::image_rejected, "the opencl backend loads only HIP's images");
  deferred.collect();
  HFB_TRY(spirv::Rewritten rewritten, spirv::rewrite(source.code, spirv::Flavour::opencl_cpu));
  HFB_TRY(ProgramHandle built, call_compiler([&] { return build(*this, rewritten.bytes()); }));
  const auto program = std::make_shared<CpuProgram>(*this, std::move(built), rewritten.variables);
  return std::make_unique<CpuModule>(*this, program, std::move(rewritten));
}

}  // namespace hfb::opencl
