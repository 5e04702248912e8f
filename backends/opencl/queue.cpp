// Queues, events and fences on the CPU.
#include <algorithm>
#include <mutex>
#include <vector>
#include "backends/common/queue_limits.h"
#include "backends/opencl/device.h"
#include "backends/opencl/kernel.h"

namespace hfb::opencl {
namespace {

// The commands of one queue that have not been seen to end.
//
// OpenCL tells of a failed command only through that command's event and those queued before it failed. So every
// event is kept until its outcome has been read. The same list bounds what a host that runs ahead can pile up.
//
// Safe from any thread. Each call fails if any command of the device is known to have.
class CommandLog {
 public:
  explicit CommandLog(CpuDevice& device) : device_(device) {}

  // `resource` is kept until the command has ended. If the log is full, this waits until half of it has.
  Status add(EventHandle command, std::shared_ptr<const void> resource = nullptr);

  // Reads the outcomes that are there, and waits for none.
  Status review();

 private:
  struct Entry {
    EventHandle command;
    std::shared_ptr<const void> resource;
  };

  static constexpr std::size_t kReviewInterval = 64;

  void drop_ended();

  CpuDevice& device_;
  std::mutex mutex_;
  std::vector<Entry> entries_;  // oldest first
};

Status CommandLog::add(EventHandle command, std::shared_ptr<const void> resource) {
  std::unique_lock lock(mutex_);
  entries_.push_back({std::move(command), std::move(resource)});
  if (entries_.size() % kReviewInterval == 0) drop_ended();
  if (entries_.size() < kMostQueuedCommands) return device_.check_not_lost();
  const EventHandle halfway = retain(entries_[entries_.size() / 2].command.get());
  lock.unlock();
  std::ignore = wait_for_event(halfway.get());  // the review reads its outcome
  return review();
}

Status CommandLog::review() {
  const std::lock_guard lock(mutex_);
  drop_ended();
  return device_.check_not_lost();
}

void CommandLog::drop_ended() {
  const auto oldest_left = std::ranges::find_if(entries_, [&](const Entry& entry) {
    const cl_int status = status_of(entry.command.get());
    if (status < CL_COMPLETE) device_.has_failed = true;
    return status > CL_COMPLETE;
  });
  entries_.erase(entries_.begin(), oldest_left);
}

// Copies and fills are queued as host functions, because PoCL's own fill crashes on memory that it did not allocate.
// The driver keeps a copy of their argument, which is this and then any bytes that it carries.
struct Transfer {
  Rows to, from;  // with no source, the carried bytes are all the rows or a pattern for each
  Shape shape;
  std::size_t carried;
};

// The filled part is doubled, up to a size that stays in the cache.
void fill_row(MutableBytes to, Bytes pattern) {
  constexpr std::size_t kLongestRun = std::size_t{16} << 10;
  std::ranges::copy(pattern, to.begin());
  for (std::size_t filled = pattern.size(); filled < to.size();) {
    const std::size_t run = std::min({filled, kLongestRun, to.size() - filled});
    std::memcpy(&to[filled], to.data(), run);
    filled += run;
  }
}

void CL_CALLBACK run_transfer(void* argument) {
  Transfer transfer{nullptr, nullptr};
  std::memcpy(static_cast<void*>(&transfer), argument, sizeof transfer);
  const Bytes carried(static_cast<const std::byte*>(argument) + sizeof transfer, transfer.carried);
  const Shape shape = transfer.shape;
  if (transfer.from.start) return copy_rows(transfer.to, transfer.from, shape);
  if (carried.size() == shape.size()) return copy_rows(transfer.to, Rows::packed(carried.data(), shape), shape);
  std::ignore = for_each_row(shape, [&](const Piece& row) {
    fill_row({transfer.to.at(row).start, shape.width}, carried);
    return Status();
  });
}

class CpuEvent final : public Event {
 public:
  CpuEvent(CpuDevice& device, EventHandle marker, const AssertWatch& asserts)
      : device_(device), marker_(std::move(marker)), asserts_(asserts) {}

  cl_event handle() const { return marker_.get(); }

  Result<bool> is_complete() override { return has_ended(handle()); }
  Result<NativeEvent> native_handle() override { return NativeEvent{address_of(handle())}; }

  Status wait() override {
    HFB_CHECK(device_.wait(handle()));
    return asserts_.conclude(asserts_.take());
  }

  Result<std::chrono::nanoseconds> timestamp() override {
    cl_ulong end = 0;
    const cl_int code = api().clGetEventProfilingInfo(handle(), CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr);
    if (code == CL_PROFILING_INFO_NOT_AVAILABLE) {
      return fail(Errc::unsupported, "an event is of an OpenCL queue that was made without CL_QUEUE_PROFILING_ENABLE");
    }
    HFB_CHECK(check(code, "clGetEventProfilingInfo"));
    return std::chrono::nanoseconds(end);
  }

 private:
  CpuDevice& device_;
  EventHandle marker_;
  AssertWatch asserts_;
};

class CpuFence final : public HostFence {
 public:
  explicit CpuFence(EventHandle event) : event_(std::move(event)) {}
  ~CpuFence() override { api().clSetUserEventStatus(handle(), CL_COMPLETE); }

  cl_event handle() const { return event_.get(); }

 private:
  EventHandle event_;
};

// OpenCL's queues are ordered and thread-safe already. Each command is flushed, since HIP work starts unasked.
class CpuQueue final : public Queue, DeferredRelease::Source {
 public:
  CpuQueue(CpuDevice& device, QueueHandle queue)
      : device_(device), queue_(std::move(queue)), asserts_(device.failed_asserts(), id()) {
    device_.deferred.add(*this);
  }
  ~CpuQueue() override { device_.deferred.remove(*this); }

  Status launch(Kernel& kernel, const Launch& launch) override {
    auto& ours = static_cast<CpuKernel&>(kernel);
    HFB_CHECK(device_.check_not_lost());
    HFB_TRY(EventHandle launched, ours.enqueue(queue_.get(), launch, *workspace_));
    if (ours.may_overflow_stack()) asserts_.add(workspace_);
    if (ours.assert_flag()) asserts_.add(ours.assert_flag());
    return submit(std::move(launched));
  }

  Status copy(const Rows& to, const Rows& from, Shape shape) override {
    const bool to_known = is_known(to.extent(shape));
    if (to_known && is_known(from.extent(shape))) return enqueue_transfer({to, from, shape});
    if (auto share = to_known ? staging_.reserve(shape.size(), [&] { std::ignore = log_.review(); }) : nullptr) {
      return enqueue_transfer({to, nullptr, shape}, from, shape, std::move(share));
    }
    // The caller's memory must be done with even if another command has failed meanwhile.
    Status queued = enqueue_transfer({to, from, shape});
    HFB_CHECK(synchronize());
    return queued;
  }

  Status fill(const Rows& to, Shape shape, Bytes pattern) override {
    return enqueue_transfer({to, nullptr, shape}, pattern.data(), {pattern.size()});
  }

  Result<std::shared_ptr<Event>> record() override {
    HFB_TRY(EventHandle marker, mark());
    HFB_CHECK(log_.add(retain(marker.get())));
    HFB_CHECK(log_.review());  // the marker knows nothing of what failed before it was queued
    return std::make_shared<CpuEvent>(device_, std::move(marker), asserts_);
  }

  Status wait_for(const std::shared_ptr<Event>& event) override {
    cl_event awaited = static_cast<const CpuEvent&>(*event).handle();
    HFB_CHECK(enqueue_wait(awaited));
    if (status_of(awaited) < CL_COMPLETE) device_.has_failed = true;
    return device_.check_not_lost();
  }

  Result<std::unique_ptr<HostFence>> hold() override {
    HFB_TRY(EventHandle event, HFB_CL_CREATE(EventHandle, clCreateUserEvent, device_.context.get()));
    auto fence = std::make_unique<CpuFence>(std::move(event));
    HFB_CHECK(enqueue_wait(fence->handle()));
    return fence;
  }

  // clFinish would also wait for what other threads submit meanwhile.
  Status synchronize() override {
    const AssertWatch::Flags flags = asserts_.take();
    const Result<EventHandle> marker = mark();
    const Status waited = marker ? device_.wait(marker->get()) : marker.error();
    HFB_CHECK(asserts_.conclude(flags, waited ? log_.review() : waited));
    device_.deferred.collect();
    return {};
  }

  Result<NativeQueue> share() override { return NativeQueue{address_of(queue_.get())}; }

 private:
  DeferredRelease::Progress mark_progress() override {
    Result<EventHandle> marker = mark();
    if (!marker) return [] { return false; };  // with no way to know, leaking is the safe answer
    return [event = std::shared_ptr(*std::move(marker))] { return has_ended(event.get()); };
  }

  // Registered memory is part of something larger, which a copy may go on into.
  bool is_known(Bytes bytes) const {
    const auto memory = device_.known_memory.find(bytes.data());
    if (memory) return contains(memory->bytes, &bytes.back());
    return program_shares_driver && device_.find_foreign(bytes.data());
  }

  Status flush() { return HFB_CL(clFlush, queue_.get()); }

  Status submit(EventHandle command, StagingBudget::Share share = nullptr) {
    HFB_CHECK(flush());
    return log_.add(std::move(command), std::move(share));
  }

  Result<EventHandle> mark() {
    cl_event event = nullptr;
    HFB_CHECK(HFB_CL(clEnqueueMarkerWithWaitList, queue_.get(), 0, nullptr, &event));
    EventHandle marker(event);
    HFB_CHECK(flush());
    return marker;
  }

  Status enqueue_wait(cl_event event) {
    cl_event barrier = nullptr;
    HFB_CHECK(HFB_CL(clEnqueueBarrierWithWaitList, queue_.get(), 1, &event, &barrier));
    return submit(EventHandle(barrier));
  }

  Status enqueue_transfer(Transfer transfer, const Rows& carried = nullptr, Shape carried_shape = {0},
                          StagingBudget::Share share = nullptr) {
    HFB_CHECK(device_.check_not_lost());
    transfer.carried = carried_shape.size();
    std::vector<std::byte> argument(sizeof transfer + transfer.carried);
    std::ranges::copy(bytes_of(transfer), argument.begin());
    if (carried.start) copy_rows(Rows::packed(&argument[sizeof transfer], carried_shape), carried, carried_shape);
    cl_event event = nullptr;
    HFB_CHECK(HFB_CL(clEnqueueNativeKernel, queue_.get(), run_transfer, argument.data(), argument.size(), 0, nullptr,
                     nullptr, 0, nullptr, &event));
    return submit(EventHandle(event), std::move(share));
  }

  CpuDevice& device_;
  QueueHandle queue_;
  CommandLog log_{device_};
  StagingBudget staging_;
  std::shared_ptr<Workspace> workspace_ = std::make_shared<Workspace>(device_.info());
  AssertWatch asserts_;
};

}  // namespace

Result<std::unique_ptr<Queue>> CpuDevice::create_queue(Priority) {
  HFB_TRY(QueueHandle queue, create_command_queue());
  return std::make_unique<CpuQueue>(*this, std::move(queue));
}

Result<std::unique_ptr<Queue>> CpuDevice::adopt_queue(NativeQueue native, Ownership ownership) {
  auto* queue = reinterpret_cast<cl_command_queue>(native);
  const auto ask = [&]<class T>(cl_command_queue_info name, T) {
    return query<T>(api().clGetCommandQueueInfo, queue, name);
  };
  if (ask(CL_QUEUE_CONTEXT, cl_context{}) != context.get() || ask(CL_QUEUE_DEVICE, cl_device_id{}) != handle) {
    return fail(Errc::invalid_handle, hex(queue), " is not an OpenCL queue of HIP's context and device");
  }
  if (ask(CL_QUEUE_PROPERTIES, cl_command_queue_properties{}) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
    return fail(Errc::invalid_argument, "the OpenCL queue runs commands out of order, which a stream must not");
  }
  if (ownership == Ownership::borrowed) HFB_CHECK(HFB_CL(clRetainCommandQueue, queue));
  return std::make_unique<CpuQueue>(*this, QueueHandle(queue));
}

Result<std::shared_ptr<Event>> CpuDevice::adopt_event(NativeEvent native, Ownership ownership) {
  auto* event = reinterpret_cast<cl_event>(native);
  if (query<cl_context>(api().clGetEventInfo, event, cl_event_info{CL_EVENT_CONTEXT}) != context.get()) {
    return fail(Errc::invalid_handle, hex(event), " is not an OpenCL event of HIP's context");
  }
  // A command that another queue waits for need never start unless its own has been flushed.
  auto* queue = query<cl_command_queue>(api().clGetEventInfo, event, cl_event_info{CL_EVENT_COMMAND_QUEUE});
  if (queue && status_of(event) == CL_QUEUED) HFB_CHECK(HFB_CL(clFlush, queue));
  return std::make_shared<CpuEvent>(*this, ownership == Ownership::borrowed ? retain(event) : EventHandle(event),
                                    AssertWatch(failed_asserts(), QueueId{}));
}

}  // namespace hfb::opencl
