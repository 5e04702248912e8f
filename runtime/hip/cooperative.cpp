// Launches whose blocks all run at once and may wait for each other, and launches on several devices.

#include "runtime/core/launch.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

struct Part {
  const void* kernel;
  LaunchRequest request;
};

LaunchRequest request_for(dim3 grid, dim3 block, void** arguments, size_t shared_size, hipStream_t stream) {
  return {.grid = in_threads(grid, block),
          .block = block,
          .shared_size = shared_size,
          .stream = stream,
          .arguments = arguments,
          .is_cooperative = true};
}

Part part_of(const hipLaunchParams& given) {
  return {given.func, request_for(given.gridDim, given.blockDim, given.args, given.sharedMem, given.stream)};
}

Part part_of(const hipFunctionLaunchParams& given) {
  return {given.function, request_for({given.gridDimX, given.gridDimY, given.gridDimZ},
                                      {given.blockDimX, given.blockDimY, given.blockDimZ}, given.kernelParams,
                                      given.sharedMemBytes, given.hStream)};
}

std::uint64_t threads_of(const Part& part) {
  return part.request.grid[0] * part.request.grid[1] * part.request.grid[2];
}

// A grid would wait for ever for one that was refused, so all are checked before any is launched.
Result<std::vector<std::shared_ptr<Stream>>> check_parts(Session& session, std::span<const Part> parts) {
  std::vector<std::shared_ptr<Stream>> streams;
  for (const Part& part : parts) {
    if (!part.request.stream) return fail(Errc::invalid_handle, "each launch needs a stream, to name its device");
    HFB_TRY(auto stream, session.stream(part.request.stream));
    HFB_CHECK(session.captures.check_may_run(*stream));
    const auto is_beside = [&](const auto& other) { return &other->context() == &stream->context(); };
    if (std::ranges::any_of(streams, is_beside)) return fail(Errc::invalid_device, "two launches are for one device");
    HFB_CHECK(record_launch(session, stream->context(), part.kernel, part.request));
    streams.push_back(std::move(stream));
  }
  return streams;
}

// Makes each wait for what all hold now.
Status join_streams(std::span<const std::shared_ptr<Stream>> streams) {
  std::vector<std::shared_ptr<Event>> events;
  for (const auto& stream : streams) {
    HFB_TRY(events.emplace_back(), stream->record());
  }
  for (const auto& stream : streams) {
    for (const auto& event : events) HFB_CHECK(stream->wait_for(event));
  }
  return {};
}

Status launch_as_group(Session& session, std::span<Part> parts, std::span<const std::shared_ptr<Stream>> streams) {
  for (const auto& stream : streams) {
    if (stream->context().device().info().has_host_atomics) continue;
    return fail(Errc::unsupported, "grids meet by atomics on host memory, which a device here cannot do");
  }
  HFB_TRY(const std::shared_ptr<Memory> barrier,
          streams.front()->context().device().allocate({MemoryKind::pinned, sizeof(std::uint64_t), Coherence::fine}));
  std::ranges::fill(barrier->bytes(), std::byte{0});
  GridGroup group{barrier->bytes().data(), 0, static_cast<std::uint32_t>(parts.size())};
  for (const Part& part : parts) group.threads += threads_of(part);
  for (; group.rank < group.count; ++group.rank) {
    Part& part = parts[group.rank];
    Stream& stream = *streams[group.rank];
    part.request.group = &group;
    HFB_CHECK(launch(session, part.kernel, part.request));
    const Result<std::shared_ptr<Event>> end = stream.tail();
    if (!end) std::ignore = new std::shared_ptr(barrier);  // nothing will tell when the grid is done with it
    HFB_CHECK(end);
    stream.context().pending_frees.add(stream.id(), *end, barrier);
    group.threads_before += threads_of(part);
  }
  return {};
}

hipError_t launch_on_devices(const char* call, const auto* launches, std::int64_t count, unsigned flags,
                             bool is_cooperative) {
  return entry(call, [&](Session& session) -> Status {
    constexpr unsigned kKnown = hipCooperativeLaunchMultiDeviceNoPreSync | hipCooperativeLaunchMultiDeviceNoPostSync;
    HFB_CHECK(require(launches && count > 0 && count <= session.device_count() && !(flags & ~kKnown),
                      "the flags are unknown, or there are no launches or more than there are devices"));
    std::vector<Part> parts;
    for (const auto& given : std::span(launches, static_cast<size_t>(count))) {
      parts.emplace_back(part_of(given)).request.is_cooperative = is_cooperative;
    }
    HFB_TRY(const auto streams, check_parts(session, parts));
    if (!(flags & hipCooperativeLaunchMultiDeviceNoPreSync)) HFB_CHECK(join_streams(streams));
    if (is_cooperative) {
      HFB_CHECK(launch_as_group(session, parts, streams));
    } else {
      for (const Part& part : parts) HFB_CHECK(launch(session, part.kernel, part.request));
    }
    if (flags & hipCooperativeLaunchMultiDeviceNoPostSync) return {};
    // Programs read the results at once, since AMD's runtime waits here.
    for (const auto& stream : streams) HFB_CHECK(stream->synchronize());
    return {};
  });
}

}  // namespace

hipError_t hipLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, unsigned shared_size,
                                      hipStream_t stream) {
  return entry(__func__, [&](Session& session) {
    return launch(session, kernel, request_for(grid, block, arguments, shared_size, stream));
  });
}

hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                            unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_size,
                                            hipStream_t stream, void** arguments) {
  return entry(__func__, [&](Session& session) -> Status {
    if (!function) return fail(Errc::invalid_handle, "the function is null");
    return launch(session, function,
                  request_for({grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, arguments, shared_size, stream));
  });
}

hipError_t hipLaunchCooperativeKernelMultiDevice(hipLaunchParams* launches, int count, unsigned flags) {
  return launch_on_devices(__func__, launches, count, flags, true);
}

hipError_t hipModuleLaunchCooperativeKernelMultiDevice(hipFunctionLaunchParams* launches, unsigned count,
                                                       unsigned flags) {
  return launch_on_devices(__func__, launches, count, flags, true);
}

hipError_t hipExtLaunchMultiKernelMultiDevice(hipLaunchParams* launches, int count, unsigned flags) {
  return launch_on_devices(__func__, launches, count, flags, false);
}
