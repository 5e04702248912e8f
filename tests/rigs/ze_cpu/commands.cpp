// The commands that can be appended to a list.
#include <algorithm>
#include <atomic>

#include "backends/common/assert_flag.h"
#include "backends/level_zero/newer_api.h"
#include "tests/rigs/ze_cpu/command_list.h"
#include "tests/rigs/ze_cpu/host_arena.h"
#include "tests/rigs/ze_cpu/modules.h"

struct _ze_command_list_handle_t {
  hfb::ze_cpu::CommandList commands;
  ze_device_handle_t device;
  ze_context_handle_t context;
  bool runs_kernels;
  std::atomic_flag in_use;
};

namespace hfb::ze_cpu {
namespace {

// One call to an append function, which holds the driver's lock.
class Append {
 public:
  Append(ze_command_list_handle_t list, ze_event_handle_t signal, std::uint32_t wait_count, ze_event_handle_t* waits)
      : command{.signal = signal, .waits = {waits, waits + wait_count}}, list_(list) {
    require(!list_->in_use.test_and_set(), "two threads are appending to one command list");
    notice_exit_of_this_thread();
    lock_ = std::unique_lock(driver().mutex);
  }
  ~Append() { list_->in_use.clear(); }

  // Null unless the memory is the driver's.
  const Region* refer_to(const void* start, std::size_t size) {
    const Region* region = list_->device->driver->region_at(start);
    const bool is_inside =
        region && fits(address_of(start) - address_of(region->bytes.data()), size, region->bytes.size());
    if (!is_inside) {
      require(!region || region->is_mapped, "a command runs past the end of an allocation");
      require(untagged(start) == start, "a command refers to device memory that is freed, or another driver's");
      return nullptr;
    }
    require(!region->device || are_peers(list_->device, region->device),
            "a command refers to the memory of a device that its own cannot reach");
    command.resources.push_back(region->owner);
    return region;
  }

  // Others may have written at any time to all but the device's own memory, so some wait must drop what it has cached.
  void read_from(const Region* region) const {
    if (region && region->type == ZE_MEMORY_TYPE_DEVICE && region->device == list_->device) return;
    if (driver().serves_sycl || (region && !std::exchange(region->owner->was_read, true))) return;
    const auto reaches_host = [](ze_event_handle_t event) { return event->wait_scope & ZE_EVENT_SCOPE_FLAG_HOST; };
    require(std::ranges::any_of(command.waits, reaches_host),
            "a command may read stale memory: none of the events that it waits for has the host's scope");
  }

  ze_result_t submit() {
    const auto is_ours = [&](ze_event_handle_t event) { return !event || event->driver == list_->device->driver; };
    require(is_ours(command.signal) && std::ranges::all_of(command.waits, is_ours), "an event is another driver's");
    list_->commands.append(std::move(command));
    return ZE_RESULT_SUCCESS;
  }

  Command command;

 private:
  ze_command_list_handle_t list_;
  std::unique_lock<std::mutex> lock_;
};

ze_result_t create_list(ze_context_handle_t context, ze_device_handle_t device,
                        const ze_command_queue_desc_t* description, ze_command_list_handle_t* out) {
  if (description->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS) return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
  auto queue = driver().cpu->create_queue(Priority::normal);
  if (!queue) return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
  const bool is_in_order = (description->flags & level_zero::kInOrderFlag) != 0;
  require(!is_in_order || !is_old_release(), "a list should keep order, which the driver does not offer");
  *out = new _ze_command_list_handle_t{CommandList(*std::move(queue), {device, description->priority}, is_in_order),
                                       device, context, description->ordinal == kComputeGroup};
  return ZE_RESULT_SUCCESS;
}

ze_result_t append_barrier(ze_command_list_handle_t list, ze_event_handle_t signal, std::uint32_t wait_count,
                           ze_event_handle_t* waits) {
  Append append(list, signal, wait_count, waits);
  append.command.is_barrier = true;
  return append.submit();
}

ze_result_t append_wait(ze_command_list_handle_t list, std::uint32_t wait_count, ze_event_handle_t* waits) {
  return append_barrier(list, nullptr, wait_count, waits);
}

ze_result_t append_signal(ze_command_list_handle_t list, ze_event_handle_t signal) {
  return append_barrier(list, signal, 0, nullptr);
}

ze_result_t wait_for_list(ze_command_list_handle_t list, std::uint64_t nanoseconds) {
  std::unique_lock lock(driver().mutex);
  return list->commands.wait(lock, nanoseconds) ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

ze_result_t is_immediate(ze_command_list_handle_t, ze_bool_t* out) {
  *out = 1;
  return ZE_RESULT_SUCCESS;
}

template <class Handle, Handle _ze_command_list_handle_t::* field>
ze_result_t get_handle(ze_command_list_handle_t list, Handle* out) {
  *out = list->*field;
  return ZE_RESULT_SUCCESS;
}

ze_result_t append_copy(ze_command_list_handle_t list, void* to, const void* from, std::size_t size,
                        ze_event_handle_t signal, std::uint32_t wait_count, ze_event_handle_t* waits) {
  Append append(list, signal, wait_count, waits);
  const Region* target = append.refer_to(to, size);
  const Region* source = append.refer_to(from, size);
  if (target || source) append.read_from(source);
  append.command.finish = [=](Queue&) { std::memmove(untagged(to), untagged(from), size); };
  return append.submit();
}

ze_result_t append_region_copy(ze_command_list_handle_t list, void* to, const ze_copy_region_t* to_region,
                               std::uint32_t to_pitch, std::uint32_t to_slice_pitch, const void* from,
                               const ze_copy_region_t* from_region, std::uint32_t from_pitch,
                               std::uint32_t from_slice_pitch, ze_event_handle_t signal, std::uint32_t wait_count,
                               ze_event_handle_t* waits) {
  Append append(list, signal, wait_count, waits);
  const auto sizes = [](const ze_copy_region_t* region) {
    return std::tie(region->width, region->height, region->depth);
  };
  const Shape shape{to_region->width, to_region->height, std::max(to_region->depth, 1U)};
  require(sizes(to_region) == sizes(from_region) && !shape.is_empty(), "a copy's regions differ, or are empty");
  const auto locate = [&](const Rows& rows, const ze_copy_region_t* region) {
    const Rows first = rows.at({region->originX, region->originY, region->originZ});
    require(shape.width <= first.row_pitch && first.extent(shape).size() <= UINT32_MAX,
            "a region is wider than its pitch, or reaches further than 32 bits");
    return std::pair(append.refer_to(first.start, first.extent(shape).size()),
                     Rows(untagged(first.start), first.row_pitch, first.slice_pitch));
  };
  const auto target = locate({to, to_pitch, to_slice_pitch}, to_region);
  const auto source = locate({from, from_pitch, from_slice_pitch}, from_region);
  if (target.first || source.first) append.read_from(source.first);
  append.command.finish = [=](Queue&) { copy_rows(target.second, source.second, shape); };
  return append.submit();
}

ze_result_t append_fill(ze_command_list_handle_t list, void* to, const void* pattern, std::size_t pattern_size,
                        std::size_t size, ze_event_handle_t signal, std::uint32_t wait_count,
                        ze_event_handle_t* waits) {
  Append append(list, signal, wait_count, waits);
  if (!append.refer_to(to, size) || !std::has_single_bit(pattern_size)) return ZE_RESULT_ERROR_INVALID_ARGUMENT;
  append.command.finish = [=, unit = std::string(static_cast<const char*>(pattern), pattern_size)](Queue&) {
    for (std::size_t at = 0; at < size; ++at) static_cast<char*>(untagged(to))[at] = unit[at & (pattern_size - 1)];
  };
  return append.submit();
}

// For prefetches and advice. The memory is the CPU's, so it has nowhere to go.
ze_result_t append_hint(ze_command_list_handle_t list, const void* start, std::size_t size) {
  Append append(list, nullptr, 0, nullptr);
  const Region* region = append.refer_to(start, size);
  return region && region->type == ZE_MEMORY_TYPE_SHARED ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

ze_result_t append_timestamp(ze_command_list_handle_t list, std::uint64_t* to, ze_event_handle_t signal,
                             std::uint32_t wait_count, ze_event_handle_t* waits) {
  Append append(list, signal, wait_count, waits);
  if (!append.refer_to(to, sizeof *to)) return ZE_RESULT_ERROR_INVALID_ARGUMENT;
  append.command.start = [to](Queue&) {
    using Ticks = std::chrono::duration<std::uint64_t, std::ratio<1, kTimerTicksPerSecond>>;
    *to = duration_cast<Ticks>(std::chrono::steady_clock::now().time_since_epoch()).count() % (1ULL << kTimerBits);
  };
  return append.submit();
}

void finish_launch(Queue& queue, ze_module_handle_t module) {
  Status finished = queue.synchronize();
  if (finished) finished = driver().cpu->failed_asserts().collect(queue.id());
  require(!host_atomic_was_tried(), "a kernel used an atomic on host memory, which the chip does not allow");
  if (finished) return;
  // The engine has taken the flag of a failed assertion, which a GPU would leave for its caller to find.
  const Result<MutableBytes> flag = module->variable(kAssertVariable);
  require(flag && finished.error().code == Errc::kernel_aborted, finished.error().message);
  flag->front() = std::byte{1};
}

ze_result_t append_launch(ze_command_list_handle_t list, ze_kernel_handle_t kernel, const ze_group_count_t* groups,
                          ze_event_handle_t signal, std::uint32_t wait_count, ze_event_handle_t* waits) {
  Append append(list, signal, wait_count, waits);
  kernel->claim();
  kernel->release();
  require(list->runs_kernels, "a kernel was launched on a copy engine");
  require(list->device == kernel->module->device, "a kernel was launched on another device than its module's");
  require(kernel->block[0] != 0, "a kernel was launched with no group size");
  // Which pointers a kernel follows cannot be seen from here, so it must be allowed to follow any.
  constexpr ze_kernel_indirect_access_flags_t kAnyMemory = ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST |
                                                           ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                                                           ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED;
  require((kernel->indirect_access & kAnyMemory) == kAnyMemory, "a kernel was launched without indirect access");

  std::vector<std::vector<std::byte>> values;
  for (std::size_t index = 0; index < kernel->arguments.size(); ++index) {
    require(kernel->arguments[index].has_value(), "a kernel was launched with an argument not set");
    values.push_back(*kernel->arguments[index]);
    if (kernel->signature->arguments[index].kind != spirv::ArgumentKind::pointer) continue;
    const void* pointer = *read_at<const void*>(values.back(), 0, "a pointer");
    if (!pointer) continue;
    // The end of an array is a fair argument.
    const Region* region = list->device->driver->region_at(pointer)
                               ? append.refer_to(pointer, 0)
                               : append.refer_to(static_cast<const std::byte*>(pointer) - 1, 0);
    require(region, "a kernel was launched on memory that the device cannot use");
    append.read_from(region);
  }
  const std::array<std::uint64_t, 3> block{kernel->block[0], kernel->block[1], kernel->block[2]};
  const Launch shape{{block[0] * groups->groupCountX, block[1] * groups->groupCountY, block[2] * groups->groupCountZ},
                     kernel->block,
                     kernel->dynamic_shared_size};
  append.command.resources.push_back(kernel);
  // The engine prints at once. Intel's driver does when the host finds the launch's own event set.
  if (kernel->module->spirv.prints) {
    require(signal && (signal->signal_scope & ZE_EVENT_SCOPE_FLAG_HOST), "a kernel's output cannot reach the host");
    signal->holds_output = true;
  }
  append.command.start = [kernel, shape, values = std::move(values)](Queue& queue) {
    std::vector<const void*> addresses(values.size());
    std::ranges::transform(values, addresses.begin(), [](const auto& value) { return value.data(); });
    Launch launch = shape;
    launch.arguments = addresses;
    if (const Status queued = queue.launch(*kernel->engine_kernel, launch); !queued)
      require(false, queued.error().message);
  };
  append.command.finish = [module = kernel->module](Queue& queue) { finish_launch(queue, module); };
  return append.submit();
}

}  // namespace
}  // namespace hfb::ze_cpu

using namespace hfb::ze_cpu;

HFB_ZE_TABLE(CommandList, ze_command_list_dditable_t) {
  table.pfnCreateImmediate = create_list;
  table.pfnDestroy = [](auto list) {
    delete list;
    return ZE_RESULT_SUCCESS;
  };
  table.pfnAppendBarrier = append_barrier;
  table.pfnAppendMemoryCopy = append_copy;
  table.pfnAppendMemoryCopyRegion = append_region_copy;
  table.pfnAppendMemoryFill = append_fill;
  table.pfnAppendMemoryPrefetch = append_hint;
  table.pfnAppendMemAdvise = [](auto list, auto, auto start, auto size, auto) {
    return append_hint(list, start, size);
  };
  table.pfnAppendWriteGlobalTimestamp = append_timestamp;
  table.pfnAppendLaunchKernel = append_launch;
  table.pfnAppendWaitOnEvents = append_wait;
  table.pfnAppendSignalEvent = append_signal;

  constexpr std::size_t kHostSynchronize = 1, kGetDevice = 2, kGetContext = 3, kIsImmediate = 6;
  auto& last = table.pfnAppendImageCopyFromMemoryExt;
  set_newer_entry(version, last, kHostSynchronize, wait_for_list);
  set_newer_entry(version, last, kGetDevice, get_handle<ze_device_handle_t, &_ze_command_list_handle_t::device>);
  set_newer_entry(version, last, kGetContext, get_handle<ze_context_handle_t, &_ze_command_list_handle_t::context>);
  set_newer_entry(version, last, kIsImmediate, is_immediate);
}
