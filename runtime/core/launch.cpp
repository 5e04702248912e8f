#include "runtime/core/launch.h"

#include "runtime/choice/explain.h"
#include "runtime/core/library.h"
#include "runtime/core/occupancy.h"
#include "runtime/registry/registry.h"

namespace hfb::hip {
namespace {

std::string describe_size(const auto& size) { return concat(size[0], 'x', size[1], 'x', size[2]); }

Status check_sizes(const Launch& launch, std::size_t shared_size, const KernelInfo& kernel, const DeviceInfo& device) {
  const auto refuse = [&](Errc code, const auto&... why) { return fail(code, demangle(kernel.name), ": ", why...); };
  std::uint64_t threads = 1;
  for (std::size_t axis = 0; axis < launch.block.size(); ++axis) {
    if (launch.block[axis] == 0 || launch.block[axis] > device.max_block[axis]) {
      return refuse(launch.block[axis] ? Errc::oversized_block : Errc::empty_launch, "a block of ",
                    describe_size(launch.block), " threads is not between 1x1x1 and ", describe_size(device.max_block));
    }
    if (launch.grid[axis] == 0 || launch.grid[axis] > device.max_grid[axis]) {
      return refuse(launch.grid[axis] ? Errc::invalid_configuration : Errc::empty_launch, "a grid of ",
                    describe_size(launch.grid), " threads is not between 1x1x1 and ", describe_size(device.max_grid));
    }
    threads *= launch.block[axis];
  }
  if (const std::uint32_t limit = max_block_size(kernel, device); threads > limit) {
    return refuse(threads > device.max_block_size ? Errc::oversized_block : Errc::beyond_launch_bounds, "a block of ",
                  threads, " threads is above the ", limit < device.max_block_size ? "kernel's" : "device's",
                  " limit of ", limit);
  }
  if (!fits(kernel.static_shared_size, shared_size, device.shared_memory_per_block)) {
    return refuse(Errc::oversized_shared_memory, kernel.static_shared_size, " static and ", shared_size,
                  " dynamic bytes of shared memory are above the device's ", device.shared_memory_per_block);
  }
  return {};
}

// Used only for packed arguments, so an ordinary launch allocates nothing.
struct ArgumentStorage {
  std::vector<const void*> addresses;
  std::vector<std::byte> padded;
};

// rocBLAS gives some kernels a buffer that ends before their last arguments, and those are to be zero.
std::span<const void* const> unpack_arguments(Bytes packed, const KernelInfo& kernel, ArgumentStorage& storage) {
  if (const std::size_t needed = kernel.packed_size(); packed.size() < needed) {
    storage.padded.resize(needed);
    std::ranges::copy(packed, storage.padded.begin());
    packed = storage.padded;
  }
  storage.addresses.reserve(kernel.parameters.size());
  for (const Parameter& parameter : kernel.parameters) storage.addresses.push_back(packed.data() + parameter.offset);
  return storage.addresses;
}

Result<std::span<const void* const>> locate_arguments(const Arguments& arguments, const KernelInfo& kernel,
                                                      ArgumentStorage& storage) {
  if (const Bytes* packed = std::get_if<Bytes>(&arguments)) return unpack_arguments(*packed, kernel, storage);
  const std::size_t count = kernel.parameters.size();
  const void* const* pointers = std::get<void**>(arguments);
  if (count > 0 && (!pointers || std::find(pointers, pointers + count, nullptr) != pointers + count)) {
    return fail(Errc::invalid_argument, demangle(kernel.name), " takes ", count, " arguments, and not all were given");
  }
  return std::span(pointers, count);
}

[[gnu::always_inline]] inline Result<Dispatch> check_launch(Session& session, Context& context, const void* function,
                                                            const LaunchRequest& request, ArgumentStorage& storage) {
  HFB_TRY(Loaded<Kernel*> kernel, find_kernel(session, function, context.device()));
  const KernelInfo& info = kernel.value->info();
  Launch launch{request.grid, {request.block.x, request.block.y, request.block.z}};
  HFB_CHECK(check_sizes(launch, request.shared_size, info, context.device().info()));
  launch.dynamic_shared_size = static_cast<std::uint32_t>(request.shared_size);
  launch.stack_size = context.stack_size.load(std::memory_order_relaxed);
  if (request.is_cooperative) [[unlikely]] {
    HFB_CHECK(check_cooperative(launch, info, context.device().info()));
    launch.is_cooperative = true;
    launch.group = request.group;
  }
  HFB_TRY(launch.arguments, locate_arguments(request.arguments, info, storage));
  return Dispatch{function, &context.device(), std::move(kernel), launch};
}

Result<std::shared_ptr<EventSlot>> optional_event(Session& session, hipEvent_t handle) {
  return handle ? session.events.find(handle) : std::shared_ptr<EventSlot>();
}

}  // namespace

Result<Loaded<Kernel*>> find_kernel(Session& session, const void* kernel, Device& device) {
  if (!kernel) return fail(Errc::null_kernel, "the kernel is null");
  if (!is_handle(kernel)) return registry().kernel(host_symbol(kernel), device);
  const auto found = session.functions.find(static_cast<hipFunction_t>(const_cast<void*>(kernel)));
  if (!found) {
    const auto other = session.library_kernels.find(static_cast<hipKernel_t>(const_cast<void*>(kernel)));
    return other ? (*other)->library->kernel(session, device, (*other)->name) : found.error();
  }
  const Function* function = found->get();
  if (&function->device != &device) {
    return fail(Errc::invalid_device, demangle(function->kernel.value->info().name), " was loaded on ",
                describe(function->device), ", and cannot be used on ", describe(device));
  }
  return function->kernel;
}

Result<Arguments> module_arguments(void** arguments, void** extra) {
  if (!extra) return Arguments(arguments);
  HFB_CHECK(require(!arguments, "the arguments are given both one by one and as a buffer"));
  const std::byte* buffer = nullptr;
  const std::size_t* size = nullptr;
  for (; extra[0] != HIP_LAUNCH_PARAM_END && extra[0] != nullptr; extra += 2) {
    if (extra[0] == HIP_LAUNCH_PARAM_BUFFER_POINTER) {
      buffer = static_cast<const std::byte*>(extra[1]);
    } else {
      HFB_CHECK(require(extra[0] == HIP_LAUNCH_PARAM_BUFFER_SIZE, "`extra` holds an unknown key"));
      size = static_cast<const std::size_t*>(extra[1]);
    }
  }
  HFB_CHECK(require(!buffer || size, "`extra` gives a buffer and no size"));
  return Arguments(Bytes(buffer, buffer ? *size : 0));
}

Result<RecordedDispatch> record_launch(Session& session, Context& context, const void* kernel,
                                       const LaunchRequest& request) {
  ArgumentStorage storage;
  HFB_TRY(const Dispatch dispatch, check_launch(session, context, kernel, request, storage));
  return RecordedDispatch(dispatch);
}

Status launch(Session& session, const void* kernel, const LaunchRequest& request) {
  HFB_TRY(const std::shared_ptr<Stream> stream, session.stream(request.stream));
  ArgumentStorage storage;
  const Result<Dispatch> dispatch = check_launch(session, stream->context(), kernel, request, storage);
  HFB_CHECK(dispatch);
  if (!request.start && !request.stop) [[likely]] {
    HFB_CHECK(session.submit(*stream, *dispatch));
    return {};
  }

  HFB_TRY(const auto start, optional_event(session, request.start));
  HFB_TRY(const auto stop, optional_event(session, request.stop));
  if (start) HFB_CHECK(session.record(*stream, {request.start, start}));
  HFB_CHECK(session.submit(*stream, *dispatch));
  return stop ? session.record(*stream, {request.stop, stop}) : Status();
}

}  // namespace hfb::hip
