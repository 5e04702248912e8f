// What a stream can be asked to do, as values that have been checked. A stream runs one, or records it in a graph.
#pragma once

#include "runtime/core/event.h"
#include "runtime/registry/loaded_binary.h"

namespace hfb::hip {

// It borrows the arguments, so a launch allocates nothing.
struct Dispatch {
  const void* function;  // as the program named it
  Device* device;
  Loaded<Kernel*> kernel;
  Launch launch;
};

// `depth` slices of `height` rows of `width` bytes.
struct Shape {
  std::size_t width;
  std::size_t height = 1;
  std::size_t depth = 1;

  bool is_empty() const { return width == 0 || height == 0 || depth == 0; }
};

// Where such rows lie.
struct Region {
  Region(const void* start, std::size_t row_pitch, std::size_t slice_pitch = 0)
      : start(static_cast<std::byte*>(const_cast<void*>(start))), row_pitch(row_pitch), slice_pitch(slice_pitch) {}

  bool operator==(const Region&) const = default;

  std::byte* start;
  std::size_t row_pitch;
  std::size_t slice_pitch;
  bool was_allocated = false;  // through HIP, when the command was made. A graph may be launched after it is freed.
};

struct Copy {
  Region to, from;
  Shape shape;
  hipMemcpyKind kind;  // only checked for being one. Where each pointer really lies decides what is done.
};

struct Fill {
  Region to;
  Shape shape;
  std::uint32_t value;
  std::size_t value_size;  // 1, 2 or 4
};

struct HostCall {
  hipHostFn_t function;
  void* data;
};

struct RecordEvent {
  hipEvent_t handle;
  std::shared_ptr<EventSlot> event;
};

struct WaitForEvent {
  hipEvent_t handle;
  std::shared_ptr<EventSlot> event;
};

inline Status run(Stream& stream, const Dispatch& dispatch) {
  return stream.submit([&](Queue& queue) { return queue.launch(*dispatch.kernel.value, dispatch.launch); });
}

Status run(Stream& stream, const Copy& copy);
Status run(Stream& stream, const Fill& fill);
Status run(Stream& stream, const HostCall& call);
Status run(Stream& stream, const RecordEvent& record);
Status run(Stream& stream, const WaitForEvent& wait);

}  // namespace hfb::hip
