// HIP and SYCL on one device, over Level Zero or OpenCL. Header-only, C++17, for DPC++.
//
//   hip_fatbin::shared_queue both(queue);
//   scale<<<blocks, threads, 0, both.to_hip()>>>(data);
//   both.to_sycl().parallel_for(count, [=](sycl::id<1> i) { data[i] += 1; });
#ifndef HIP_FATBIN_SYCL_HPP
#define HIP_FATBIN_SYCL_HPP

#include <hip/hip_runtime_api.h>
#include <hip_fatbin.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <string_view>
#include <sycl/backend/opencl.hpp>
#include <sycl/ext/oneapi/backend/level_zero.hpp>
#include <sycl/sycl.hpp>
#include <vector>

namespace hip_fatbin {
namespace detail {

inline constexpr auto kLevelZero = sycl::backend::ext_oneapi_level_zero;
inline constexpr auto kOpenCl = sycl::backend::opencl;
inline constexpr auto kKeep = sycl::ext::oneapi::level_zero::ownership::keep;

inline void check(hfb_status status) {
  if (status != HFB_OK) throw sycl::exception(sycl::errc::runtime, hfb_last_error());
}

inline void check(hipError_t status) { check(status == hipSuccess ? HFB_OK : HFB_FAILED); }

struct destroyer {
  void operator()(hipEvent_t event) const { static_cast<void>(hipEventDestroy(event)); }
  void operator()(hipStream_t stream) const { static_cast<void>(hipStreamDestroy(stream)); }
};
using owned_event = std::unique_ptr<ihipEvent_t, destroyer>;
using owned_stream = std::unique_ptr<ihipStream_t, destroyer>;

inline const char* backend_name(sycl::backend backend) {
  if (backend == kLevelZero) return "level-zero";
  if (backend == kOpenCl) return "opencl";
  throw sycl::exception(sycl::errc::backend_mismatch, "HIP shares only Level Zero and OpenCL with SYCL");
}

// Of a context or a device.
template <class Object>
std::uint64_t handle_of(const Object& object) {
  if (object.get_backend() == kOpenCl) return reinterpret_cast<std::uint64_t>(sycl::get_native<kOpenCl>(object));
  return reinterpret_cast<std::uint64_t>(sycl::get_native<kLevelZero>(object));
}

template <class Handle>
Handle as(std::uint64_t handle) {
  return reinterpret_cast<Handle>(handle);
}

inline hfb_native native_device(int device) {
  hfb_native native{};
  native.struct_size = sizeof native;
  check(hfb_get_native_device(device, &native));
  return native;
}

}  // namespace detail

// Starts HIP in the context, with its devices in their order, and keeps it for the rest of the process. It must come
// before any HIP call, unless HIP has that context already. Like all that follows, it throws sycl::exception.
inline void start_on(const sycl::context& context) {
  const char* backend = detail::backend_name(context.get_backend());
  std::vector<std::uint64_t> devices;
  for (const sycl::device& device : context.get_devices()) devices.push_back(detail::handle_of(device));
  auto kept = std::make_unique<sycl::context>(context);
  int started = 0;
  detail::check(hfb_start_on(backend, detail::handle_of(context), devices.data(), devices.size(), &started));
  if (started != 0) static_cast<void>(kept.release());
}

// The number that hipSetDevice takes for a device, once HIP has started.
inline int hip_device(const sycl::device& device) {
  int count = 0;
  detail::check(hipGetDeviceCount(&count));
  const std::string_view backend = detail::backend_name(device.get_backend());
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    const hfb_native native = detail::native_device(ordinal);
    if (native.backend == backend && native.device == detail::handle_of(device)) return ordinal;
  }
  throw sycl::exception(sycl::errc::invalid, "HIP does not use " + device.get_info<sycl::info::device::name>());
}

// The other way round: HIP's own context as SYCL's, with one of its devices.
inline sycl::context sycl_context(int device) {
  using detail::as;
  const hfb_native native = detail::native_device(device);
  const std::string_view backend = native.backend;
  if (backend == "opencl") return sycl::make_context<detail::kOpenCl>(as<cl_context>(native.context));
  if (backend != "level-zero") {
    throw sycl::exception(sycl::errc::backend_mismatch, "HIP runs on an AMD GPU, which it cannot share with SYCL");
  }
  const sycl::device gpu = sycl::make_device<detail::kLevelZero>(as<ze_device_handle_t>(native.device));
  return sycl::make_context<detail::kLevelZero>({as<ze_context_handle_t>(native.context), {gpu}, detail::kKeep});
}

// A SYCL queue and a HIP stream that take turns. Each hand-over is a wait on the device, and the host goes on.
//
// The two are separate queues of the driver's. One would not do, since a sycl::queue may put its copies and kernels in
// different ones. For one thread at a time.
class shared_queue {
 public:
  // Starts HIP in the queue's context, if it has not started, and makes a stream on its device.
  explicit shared_queue(sycl::queue queue) : queue_(std::move(queue)) {
    start_on(queue_.get_context());
    const int device = hip_device(queue_.get_device());
    place_ = detail::native_device(device);
    int current = 0;
    detail::check(hipGetDevice(&current));
    detail::check(hipSetDevice(device));
    const hipError_t created = hipStreamCreateWithFlags(&stream_, hipStreamNonBlocking);
    own_stream_.reset(stream_);
    static_cast<void>(hipSetDevice(current));
    detail::check(created);
  }

  // Makes an in-order queue in HIP's context, on the stream's device. The stream must outlive this.
  explicit shared_queue(hipStream_t stream)
      : queue_(queue_beside(stream)), stream_(stream), place_(detail::native_device(device_of(stream))) {}

  shared_queue(const shared_queue&) = delete;
  shared_queue& operator=(const shared_queue&) = delete;

  // Waits until the hand-overs have happened, since each needs its events until then.
  ~shared_queue() {
    for (hand_over& pending : pending_) {
      static_cast<void>(hipEventSynchronize(pending.hip_side.get()));
      if (!try_to_wait(pending.sycl_side)) static_cast<void>(pending.hip_side.release());  // it may still be awaited
    }
  }

  // The stream. What you give it next runs after all that the queue holds now.
  hipStream_t to_hip() {
    follow_in_hip(queue_.ext_oneapi_submit_barrier());
    return stream_;
  }

  // The queue. What you give it next runs after all that the stream holds now.
  sycl::queue& to_sycl() {
    follow_in_sycl();
    return queue_;
  }

  // A new event, which you destroy. It completes after `event`, which the stream now waits for.
  [[nodiscard]] hipEvent_t to_hip(const sycl::event& event) {
    follow_in_hip(queue_.ext_oneapi_submit_barrier({event}));
    return record().release();
  }

  // An event that completes after the latest recording of `event`, which the stream and the queue now wait for.
  sycl::event to_sycl(hipEvent_t event) {
    detail::check(hipStreamWaitEvent(stream_, event, 0));
    return follow_in_sycl();
  }

  // With no hand-over.
  sycl::queue& queue() { return queue_; }
  hipStream_t stream() const { return stream_; }

 private:
  // Both runtimes reuse the driver's event once they let go of it, which would strand a command of the other's that has
  // yet to see it signalled. So the awaited event is kept, until one that follows the wait has completed too.
  struct hand_over {
    sycl::event sycl_side;
    detail::owned_event hip_side;
  };

  static bool is_complete(const sycl::event& event) {
    return event.get_info<sycl::info::event::command_execution_status>() == sycl::info::event_command_status::complete;
  }

  // The program hears of a failure when it waits for the queue itself.
  static bool try_to_wait(sycl::event& event) try {
    event.wait();
    return true;
  } catch (const sycl::exception&) {
    return false;
  }

  static int device_of(hipStream_t stream) {
    hipDevice_t device = 0;
    detail::check(hipStreamGetDevice(stream, &device));
    return device;
  }

  static sycl::queue queue_beside(hipStream_t stream) {
    const sycl::context context = sycl_context(device_of(stream));
    return {context, context.get_devices().front(), sycl::property::queue::in_order()};
  }

  detail::owned_event record() {
    hipEvent_t made = nullptr;
    detail::check(hipEventCreateWithFlags(&made, hipEventDisableTiming));
    detail::owned_event event(made);
    detail::check(hipEventRecord(made, stream_));
    return event;
  }

  void follow_in_hip(const sycl::event& barrier) {
    forget_finished();
    // Work behind a host task has not reached the driver. DPC++ has no handle for it, and crashes if asked for one.
    if (barrier.get_info<sycl::info::event::reference_count>() == 0) return follow_on_host(barrier);
    hfb_native native = place_;
    const bool is_opencl = queue_.get_backend() == detail::kOpenCl;  // whose get_native retains the handle
    native.event = is_opencl ? reinterpret_cast<std::uint64_t>(sycl::get_native<detail::kOpenCl>(barrier).at(0))
                             : reinterpret_cast<std::uint64_t>(sycl::get_native<detail::kLevelZero>(barrier));
    hipEvent_t made = nullptr;
    detail::check(hfb_wrap_event(&native, is_opencl ? HFB_TAKE_OVER : HFB_BORROW, &made));
    const detail::owned_event wrapped(made);
    detail::check(hipStreamWaitEvent(stream_, made, 0));
    pending_.push_back({barrier, record()});
  }

  void follow_on_host(const sycl::event& barrier) {
    if (is_complete(barrier)) return;
    const hipHostFn_t wait = [](void* argument) {
      const std::unique_ptr<sycl::event> awaited(static_cast<sycl::event*>(argument));
      try_to_wait(*awaited);
    };
    auto awaited = std::make_unique<sycl::event>(barrier);
    detail::check(hipLaunchHostFunc(stream_, wait, awaited.get()));
    static_cast<void>(awaited.release());
    pending_.push_back({barrier, record()});
  }

  sycl::event follow_in_sycl() {
    using detail::as;
    forget_finished();
    detail::owned_event recorded = record();
    hfb_native native = place_;
    detail::check(hfb_get_native_event(recorded.get(), &native));
    const sycl::context context = queue_.get_context();
    const sycl::event wrapped =
        queue_.get_backend() == detail::kOpenCl
            ? sycl::make_event<detail::kOpenCl>({as<cl_event>(native.event)}, context)
            : sycl::make_event<detail::kLevelZero>({as<ze_event_handle_t>(native.event), detail::kKeep}, context);
    pending_.push_back({queue_.ext_oneapi_submit_barrier({wrapped}), std::move(recorded)});
    return pending_.back().sycl_side;
  }

  void forget_finished() {
    const auto has_finished = [](const hand_over& pending) {
      return is_complete(pending.sycl_side) && hipEventQuery(pending.hip_side.get()) == hipSuccess;
    };
    while (!pending_.empty() && has_finished(pending_.front())) pending_.pop_front();
  }

  sycl::queue queue_;
  hipStream_t stream_ = nullptr;
  detail::owned_stream own_stream_;
  hfb_native place_{};
  std::deque<hand_over> pending_;
};

}  // namespace hip_fatbin

#endif
