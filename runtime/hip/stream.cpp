// The stream calls.

#include <algorithm>

#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

constexpr size_t kMaskWordBits = 32;

hipError_t create(const char* call, hipStream_t* stream, unsigned flags, Priority priority = Priority::normal) {
  return entry(call, [&](Session& session) -> Status {
    HFB_CHECK(require_outputs(stream));
    HFB_CHECK(require(flags == hipStreamDefault || flags == hipStreamNonBlocking, "unknown flags"));
    HFB_TRY(auto created, session.current().create_stream(flags, priority));
    return store(stream, session.streams.add(std::move(created)));
  });
}

// Turns a body that takes a Stream into one that takes the Session.
auto on_stream(hipStream_t handle, auto body) {
  return [handle, body](Session& session) -> Status {
    HFB_TRY(const auto stream, session.stream(handle));
    return body(*stream);
  };
}

// The same for a body that waits for the stream, or asks whether it would have to.
auto on_running_stream(hipStream_t handle, auto body) {
  return [handle, body](Session& session) -> Status {
    HFB_TRY(const auto stream, session.stream(handle));
    HFB_CHECK(session.captures.check_may_run(*stream));
    if (!names_null_stream(handle)) HFB_CHECK(session.captures.check_unsafe_call());
    return body(*stream);
  };
}

}  // namespace

hipError_t hipStreamCreate(hipStream_t* stream) { return create(__func__, stream, hipStreamDefault); }
hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) { return create(__func__, stream, flags); }

hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned flags, int priority) {
  return create(__func__, stream, flags, std::clamp(static_cast<Priority>(priority), Priority::high, Priority::low));
}

// Bits beyond the device's compute units mean nothing, and a mask that leaves it none means all.
hipError_t hipExtStreamCreateWithCUMask(hipStream_t* stream, uint32_t word_count, const uint32_t* words) {
  return entry(__func__, [&](Session& session) -> Status {
    if (!stream) return fail(Errc::invalid_handle, "the pointer for the result is null");
    HFB_CHECK(require(words && word_count > 0, "the mask is null or empty"));
    Context& context = session.current();
    std::vector<bool> mask(context.device().info().compute_units);
    for (size_t unit = 0; unit < mask.size() && unit / kMaskWordBits < word_count; ++unit) {
      mask[unit] = (words[unit / kMaskWordBits] >> unit % kMaskWordBits & 1) != 0;
    }
    if (std::ranges::count(mask, mask.front()) == std::ssize(mask)) mask.clear();
    HFB_TRY(auto created, context.create_stream(hipStreamDefault, Priority::normal, mask));
    return store(stream, session.streams.add(std::move(created)));
  });
}

hipError_t hipExtStreamGetCUMask(hipStream_t stream, uint32_t word_count, uint32_t* words) {
  const auto body = [&](Stream& found) -> Status {
    const size_t units = found.context().device().info().compute_units;
    const size_t needed = align_up(units, kMaskWordBits) / kMaskWordBits;
    HFB_CHECK(require(words && word_count >= needed, concat("the mask needs room for ", needed, " words")));
    std::fill_n(words, needed, 0);
    for (size_t unit = 0; unit < units; ++unit) {
      if (found.mask.empty() || found.mask[unit]) words[unit / kMaskWordBits] |= 1U << unit % kMaskWordBits;
    }
    return {};
  };
  return entry(__func__, on_stream(stream, body));
}

hipError_t hipDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return entry(__func__, [&](Session&) {
    if (least) *least = static_cast<int>(Priority::low);
    if (greatest) *greatest = static_cast<int>(Priority::high);
    return Status();
  });
}

hipError_t hipStreamGetPriority(hipStream_t stream, int* priority) {
  const auto body = [&](Stream& found) { return store(priority, static_cast<int>(found.priority())); };
  return entry(__func__, on_stream(stream, body));
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(std::shared_ptr<Stream> removed, session.streams.remove(stream));
    Context& context = removed->context();
    session.captures.abandon([&](const Stream& origin) { return &origin == removed.get(); });
    const Status finished = removed->borrows_queue ? removed->synchronize() : Status();
    removed = nullptr;
    context.collect_finished();
    return finished;
  });
}

hipError_t hipStreamGetFlags(hipStream_t stream, unsigned* flags) {
  return entry(__func__, on_stream(stream, [&](Stream& found) { return store(flags, found.flags()); }));
}

hipError_t hipStreamGetId(hipStream_t stream, unsigned long long* id) {
  const auto body = [&](Stream& found) { return store(id, static_cast<std::uint64_t>(found.id())); };
  return entry(__func__, on_stream(stream, body));
}

hipError_t hipStreamGetDevice(hipStream_t stream, hipDevice_t* device) {
  const auto body = [&](Stream& found) { return store(device, found.context().device().ordinal()); };
  return entry(__func__, on_stream(stream, body));
}

int hipGetStreamDeviceId(hipStream_t stream) {
  hipDevice_t device = -1;
  hipStreamGetDevice(stream, &device);
  return device;
}

hipError_t hipStreamQuery(hipStream_t stream) {
  return waiting_entry(__func__, on_running_stream(stream, [](Stream& found) { return require_done(found.query()); }));
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
  const auto body = [](Stream& found) -> Status {
    HFB_CHECK(found.synchronize());
    found.context().pending_frees.collect();
    return {};
  };
  return waiting_entry(__func__, on_running_stream(stream, body));
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(flags == hipEventWaitDefault || flags == hipEventWaitExternal, "unknown flags"));
    HFB_TRY(const auto target, session.stream(stream));
    HFB_TRY(auto slot, session.events.find(event));
    return session.wait(target, {event, std::move(slot)}, flags == hipEventWaitExternal);
  });
}

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void* data, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto target, session.stream(stream));
    HFB_CHECK(require(callback && flags == 0, "the callback is null, or the flags are not 0"));
    HFB_CHECK(session.captures.check_may_run(*target));
    return target->call_on_host([stream, callback, data](const Status& reached) {
      callback(stream, reached ? hipSuccess : to_hip_error(reached.error()), data);
    });
  });
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* data) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto target, session.stream(stream));
    HFB_CHECK(require(function, "the function is null"));
    HFB_CHECK(session.submit(*target, HostCall{function, data}));
    return {};
  });
}
