// What all the launch calls share: finding the kernel, checking the sizes, and handing it to a stream.
#pragma once

#include <variant>

#include "runtime/core/session.h"

namespace hfb::hip {

// The address of each argument, or all of them packed as in a struct.
using Arguments = std::variant<void**, Bytes>;

struct LaunchRequest {
  std::array<std::uint64_t, 3> grid;  // in threads
  dim3 block;
  std::size_t shared_size;
  hipStream_t stream;
  Arguments arguments;
  hipEvent_t start = nullptr;
  hipEvent_t stop = nullptr;
  bool is_cooperative = false;
  const GridGroup* group = nullptr;
};

inline std::array<std::uint64_t, 3> in_threads(dim3 blocks, dim3 block) {
  return {std::uint64_t{blocks.x} * block.x, std::uint64_t{blocks.y} * block.y, std::uint64_t{blocks.z} * block.z};
}

// `kernel` is a registered host address, a hipFunction_t or a hipKernel_t. Each is taken wherever another is.
Result<Loaded<Kernel*>> find_kernel(Session& session, const void* kernel, Device& device);

// `extra` is a list of keys and values that gives the arguments as one buffer.
Result<Arguments> module_arguments(void** arguments, void** extra);

// The launch as a graph keeps it. The request's stream and events play no part.
Result<RecordedDispatch> record_launch(Session& session, Context& context, const void* kernel,
                                       const LaunchRequest& request);

Status launch(Session& session, const void* kernel, const LaunchRequest& request);

}  // namespace hfb::hip
