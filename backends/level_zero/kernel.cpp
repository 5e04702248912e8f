#include "backends/level_zero/kernel.h"
#include "backends/spirv/argument_block.h"

namespace hfb::level_zero {
namespace {

constexpr std::string_view kNotDeviceMemory = "is not memory that the device can use";

}  // namespace

Status ArgumentBuffer::fill(Gpu& gpu, CommandChain& chain, std::vector<std::byte> arguments,
                            const std::function<Status(const Storage&)>& launch) {
  const std::lock_guard lock(mutex_);
  if (const std::size_t size = std::bit_ceil(arguments.size()); size > size_) {
    HFB_TRY(storage_, gpu.allocate_in_driver(Placement::device, size));
    size_ = size;
  }
  const auto kept = std::make_shared<std::pair<std::vector<std::byte>, Storage>>(std::move(arguments), storage_);
  HFB_CHECK(chain.append_copy({.reads_shared_memory = true, .resource = kept}, storage_.get(), kept->first.data(),
                              {kept->first.size()}));
  return launch(storage_);
}

GpuKernel::GpuKernel(Gpu& gpu, KernelInfo info, spirv::Signature signature, KernelHandle handle,
                     std::shared_ptr<AssertFlag> flag, Traits traits)
    : LoadedKernel(std::move(info), std::move(signature), std::move(flag)),
      gpu_(gpu),
      traits_(traits),
      takes_block_(spirv::argument_block_size(this->signature()) > 0),
      handle_(std::move(handle)) {}

// Its launches have finished, and what they printed would go with the handle.
GpuKernel::~GpuKernel() {
  if (traits_.prints) std::ignore = gpu_.context.output.flush();
}

Error GpuKernel::unusable(std::uint32_t index, const void* pointer, std::string_view why) const {
  return fail(Errc::invalid_argument, "argument ", index + 1, " of ", demangle(info().name), " is ", hex(pointer),
              ", which ", why);
}

// Intel's driver takes any address, and ends the process when the kernel faults on it.
Result<bool> GpuKernel::check_pointer(std::uint32_t index, const void* pointer) const {
  if (!pointer) return false;
  const KnownMemory& known = gpu_.machine.known_memory;
  auto range = known.find(pointer);
  if (!range) range = known.find(reinterpret_cast<const void*>(address_of(pointer) - 1));  // the end of an array
  if (range) {
    HFB_TRY(const bool usable, gpu_.can_use(range->note));
    if (!usable) return unusable(index, pointer, "is in memory of another GPU that this one cannot reach");
    return !gpu_.owns(range->note);
  }
  // The program may have it from the driver itself, or through SYCL.
  HFB_TRY(const bool is_drivers, gpu_.context.has_allocated(pointer));
  if (!is_drivers && !gpu_.uses_any_host_memory()) return unusable(index, pointer, kNotDeviceMemory);
  return true;
}

Result<Command> GpuKernel::prepare(const Launch& launch) const {
  HFB_CHECK(spirv::check_whole_blocks(launch));
  // The host reads what a kernel has printed.
  Command command{.visibility = traits_.prints ? Visibility::host : Visibility::list,
                  .reads_shared_memory = traits_.follows_pointers && gpu_.shares_memory()};
  const auto note_pointer = [&](std::uint32_t index, const void* pointer) -> Status {
    HFB_TRY(const bool is_shared, check_pointer(index, pointer));
    command.reads_shared_memory |= is_shared;
    return {};
  };
  HFB_CHECK(for_each_argument(launch, note_pointer, [](auto...) { return Status(); }));
  return command;
}

std::vector<std::byte> GpuKernel::pack(const Launch& launch) const {
  const std::vector<Parameter>& parameters = info().parameters;
  std::vector<std::byte> packed(parameters.empty() ? 0 : parameters.back().offset + parameters.back().size);
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    std::copy_n(static_cast<const std::byte*>(launch.arguments[index]), parameters[index].size,
                packed.begin() + parameters[index].offset);
  }
  return packed;
}

// Every argument is set each time: the same address may by now belong to another allocation.
Status GpuKernel::set_arguments(const Launch& launch, const void* block) {
  const auto set_bytes = [&](std::uint32_t index, std::size_t size, const void* bytes) {
    return HFB_ZE(zeKernelSetArgumentValue, handle_.get(), index, size, bytes);
  };
  const auto set_pointer = [&](std::uint32_t index, const void* pointer) -> Status {
    // The driver takes a null pointer only as no value at all.
    Status set = set_bytes(index, sizeof pointer, pointer ? &pointer : nullptr);
    if (!set && set.error().code == Errc::invalid_argument) return unusable(index, pointer, kNotDeviceMemory);
    return set;
  };
  if (!block) return for_each_argument(launch, set_pointer, set_bytes);
  HFB_CHECK(set_pointer(0, block));
  return signature().takes_dynamic_shared() ? set_bytes(1, spirv::shared_size_to_ask(launch), nullptr) : Status();
}

Status GpuKernel::append_to(CommandChain& chain, ArgumentBuffer& buffer, const Launch& launch, Command command) {
  if (!takes_block_) return append_launch(chain, launch, std::move(command), nullptr);
  return buffer.fill(gpu_, chain, pack(launch), [&](const ArgumentBuffer::Storage& block) {
    command.resource = block;
    return append_launch(chain, launch, std::move(command), block.get());
  });
}

Status GpuKernel::append_launch(CommandChain& chain, const Launch& launch, Command command, const void* block) {
  const auto blocks = [&](std::size_t axis) {
    return static_cast<std::uint32_t>(launch.grid[axis] / launch.block[axis]);
  };
  const ze_group_count_t groups{blocks(0), blocks(1), blocks(2)};

  const std::lock_guard lock(mutex_);
  if (launch.block != group_size_) {
    group_size_ = {};
    HFB_CHECK(HFB_ZE(zeKernelSetGroupSize, handle_.get(), launch.block[0], launch.block[1], launch.block[2]));
    group_size_ = launch.block;
  }
  HFB_CHECK(set_arguments(launch, block));
  HFB_TRY(SignalPtr signal, chain.append(std::move(command), [&](const Link& link) {
    return HFB_ZE(zeCommandListAppendLaunchKernel, link.list, handle_.get(), &groups, link.signal, link.wait_count,
                  link.waits);
  }));
  if (traits_.prints) gpu_.context.output.expect(std::move(signal));
  return {};
}

}  // namespace hfb::level_zero
