#include "backends/opencl/module.h"

#include <algorithm>
#include <atomic>

#include "backends/opencl/build_lock.h"
#include "backends/opencl/device.h"
#include "backends/opencl/kernel.h"
#include "backends/spirv/build_log.h"
#include "backends/spirv/described_module.h"
#include "backends/spirv/rewrite.h"
#include "runtime/base/counters.h"

namespace hfb::opencl {
namespace {

// A built program, with the storage of its variables. Safe from any thread.
class DriverModule final : public spirv::AssertFlag {
 public:
  DriverModule(Engine& engine, ProgramHandle handle, const spirv::Variables& variables)
      : engine_(engine), handle_(std::move(handle)) {
    for (const auto& [name, variable] : variables) variables_[name].size = variable.size;
  }

  Result<KernelHandle> create_kernel(const char* name) const {
    return engine_.call_compiler([&] { return HFB_CL_CREATE(KernelHandle, clCreateKernel, handle_.get(), name); });
  }

  Result<MutableBytes> variable(const std::string& name) {
    const std::lock_guard lock(mutex_);
    // Finding the addresses compiles a kernel, so a program that never asks does not pay for it.
    if (!variables_.at(name).address) HFB_CHECK(find_addresses());
    return variables_.at(name).bytes();
  }

  Result<bool> take_assert_flag() override {
    HFB_TRY(const MutableBytes flag, variable(spirv::kAssertVariable));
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
    HFB_TRY(const QueueHandle queue, engine_.create_queue());
    HFB_CHECK(HFB_CL(clSetKernelArgSVMPointer, kernel.get(), 0, addresses.data()));
    constexpr std::size_t kOne = 1;
    cl_event done = nullptr;
    HFB_CHECK(HFB_CL(clEnqueueNDRangeKernel, queue.get(), kernel.get(), 1, nullptr, &kOne, &kOne, 0, nullptr, &done));
    const EventHandle owner(done);
    HFB_CHECK(engine_.wait(done));
    for (auto address = addresses.begin(); auto& [name, variable] : variables_) {
      variable.address = *address++;
      listings_.push_back(engine_.known_memory.add(variable.bytes()));
    }
    return {};
  }

  Engine& engine_;
  ProgramHandle handle_;
  std::vector<AddressRanges<>::Listing> listings_;
  std::mutex mutex_;
  std::map<std::string, Storage> variables_;
};

class CpuModule final : public spirv::DescribedModule {
 public:
  CpuModule(Engine& engine, ProgramHandle program, spirv::Rewritten spirv, std::uint32_t max_block_size)
      : DescribedModule(std::move(spirv.signatures), spirv.variables),
        engine_(engine),
        program_(std::make_shared<DriverModule>(engine, std::move(program), spirv.variables)),
        plans_(std::move(spirv.plans)),
        asserts_(spirv.variables.contains(spirv::kAssertVariable)),
        max_block_size_(max_block_size) {}

  ~CpuModule() override { release_later(engine_.deferred, std::move(program_)); }

 private:
  Result<std::unique_ptr<Kernel>> create_kernel(KernelInfo info, const spirv::Signature& signature) override {
    std::optional<spirv::BlockPlan> plan;
    if (const auto found = plans_.find(info.name); found != plans_.end()) {
      HFB_TRY(plan, found->second);
    }
    HFB_TRY(KernelHandle handle, program_->create_kernel(info.name.c_str()));
    const auto figure = [&](cl_kernel_work_group_info name) {
      return query<cl_ulong>(api().clGetKernelWorkGroupInfo, handle.get(), engine_.device, name);
    };
    info.max_block_size =
        static_cast<std::uint32_t>(std::min<cl_ulong>(figure(CL_KERNEL_WORK_GROUP_SIZE), max_block_size_));
    info.static_shared_size = static_cast<std::uint32_t>(figure(CL_KERNEL_LOCAL_MEM_SIZE));
    info.private_size =
        static_cast<std::uint32_t>(plan ? plan->value_size + plan->variable_size : figure(CL_KERNEL_PRIVATE_MEM_SIZE));
    return std::make_unique<CpuKernel>(std::move(info), signature, std::move(handle), asserts_ ? program_ : nullptr,
                                       plan);
  }

  Result<MutableBytes> locate(const std::string& name, std::size_t) override { return program_->variable(name); }

  Engine& engine_;
  std::shared_ptr<DriverModule> program_;
  spirv::BlockPlans plans_;
  bool asserts_;
  std::uint32_t max_block_size_;
};

// HIP rounds these correctly by default. An engine that cannot would refuse the flag.
const char* build_flags(const Engine& engine) {
  const auto floats = device_value<cl_bitfield>(engine.device, CL_DEVICE_SINGLE_FP_CONFIG);
  return floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? "-cl-std=CL3.0 -cl-fp32-correctly-rounded-divide-sqrt"
                                                      : "-cl-std=CL3.0";
}

Result<ProgramHandle> build(const Engine& engine, Bytes spirv) {
  auto program = HFB_CL_CREATE(ProgramHandle, clCreateProgramWithIL, engine.context.get(), spirv.data(), spirv.size());
  if (!program && program.error().code == Errc::out_of_memory) return program;
  if (!program) return fail(Errc::image_rejected, "the CPU engine cannot read it: ", program.error().message);
  // The engine may find the result in a cache of its own, but does not say so.
  ++counters().modules_built;
  const auto lock = engine.is_adopted ? lock_build(spirv) : nullptr;
  const Status built = HFB_CL(clBuildProgram, program->get(), 1, &engine.device, build_flags(engine), nullptr, nullptr);
  if (built) return program;
  if (built.error().code == Errc::out_of_memory) return built.error();  // a rejection would stand for good
  const std::string log = query_text(api().clGetProgramBuildInfo, program->get(), engine.device,
                                     cl_program_build_info{CL_PROGRAM_BUILD_LOG});
  return fail(Errc::image_rejected, "the CPU engine cannot build it: ", built.error().message,
              spirv::quote_build_log(log));
}

}  // namespace

Result<std::unique_ptr<Module>> load_module(Engine& engine, Bytes spirv, std::uint32_t max_block_size) {
  HFB_TRY(spirv::Rewritten rewritten, spirv::rewrite(spirv, spirv::Flavour::opencl_cpu));
  HFB_TRY(ProgramHandle program, engine.call_compiler([&] { return build(engine, rewritten.bytes()); }));
  return std::make_unique<CpuModule>(engine, std::move(program), std::move(rewritten), max_block_size);
}

}  // namespace hfb::opencl
