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

struct Region : Rows {
  using Rows::Rows;

  bool was_allocated = false;  // through HIP, when the command was made. A graph may be launched after it is freed.
};

struct Copy {
  Region to, from;
  Shape shape;
  hipMemcpyKind kind;  // only checked for being one. Where each pointer really lies decides what is done.

  bool does_nothing() const { return shape.is_empty() || to == from; }

  // `target` is a queue or a batch.
  auto give_to(auto& target) const {
    Copy merged = *this;
    merge_rows(merged.to, merged.from, merged.shape);
    return target.copy(merged.to, merged.from, merged.shape);
  }
};

struct Fill {
  Region to;
  Shape shape;
  std::uint32_t value;
  std::size_t value_size;  // 1, 2 or 4

  bool does_nothing() const { return shape.is_empty(); }

  auto give_to(auto& target) const {
    Copy merged{to, to, shape};
    merge_rows(merged.to, merged.from, merged.shape);
    return target.fill(merged.to, merged.shape, bytes_of(value).first(value_size));
  }
};

// Words of 4 or 8 bytes, each of which is to be written or waited for in its turn.
struct UseWords {
  struct Step {
    Region word;  // as devices address it
    std::size_t size;
    std::uint64_t value, mask;
    std::optional<WordRelation> relation;  // absent for a write
    const std::byte* on_host;              // null if the host cannot read it
  };

  std::vector<Step> steps;
  std::vector<hipStreamBatchMemOpParams> given;  // for the program to read back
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
Status run(Stream& stream, const UseWords& words);
Status run(Stream& stream, const HostCall& call);
Status run(Stream& stream, const RecordEvent& record);
Status run(Stream& stream, const WaitForEvent& wait);

}  // namespace hfb::hip
