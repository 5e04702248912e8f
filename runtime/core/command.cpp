#include "runtime/core/command.h"

namespace hfb::hip {
namespace {

// `transfer` takes a queue and the same row of both regions. Rows with no gaps between them count as one.
Status run_rows(Stream& stream, const Region& to, const Region& from, Shape shape, auto transfer) {
  if (shape.is_empty()) return {};
  if (shape.height == 1 || (to.row_pitch == shape.width && from.row_pitch == shape.width)) {
    shape = {shape.width * shape.height, 1, shape.depth};
    if (to.slice_pitch == shape.width && from.slice_pitch == shape.width) shape = {shape.width * shape.depth};
  }
  return stream.submit([&](Queue& queue) -> Status {
    for (std::size_t slice = 0; slice < shape.depth; ++slice) {
      for (std::size_t row = 0; row < shape.height; ++row) {
        const auto row_of = [&](const Region& region) {
          return MutableBytes(region.start + slice * region.slice_pitch + row * region.row_pitch, shape.width);
        };
        HFB_CHECK(transfer(queue, row_of(to), row_of(from)));
      }
    }
    return {};
  });
}

}  // namespace

Status run(Stream& stream, const Copy& copy) {
  if (copy.to == copy.from) return {};
  return run_rows(stream, copy.to, copy.from, copy.shape,
                  [](Queue& queue, MutableBytes to, Bytes from) { return queue.copy(to, from); });
}

Status run(Stream& stream, const Fill& fill) {
  const Bytes pattern = bytes_of(fill.value).first(fill.value_size);
  return run_rows(stream, fill.to, fill.to, fill.shape,
                  [&](Queue& queue, MutableBytes to, Bytes) { return queue.fill(to, pattern); });
}

Status run(Stream& stream, const HostCall& call) {
  return stream.call_on_host(
      [call](const Status& reached) {
        if (reached) call.function(call.data);
      },
      Stream::Failures::fatal);
}

Status run(Stream& stream, const RecordEvent& record) { return record.event->record(stream); }

Status run(Stream& stream, const WaitForEvent& wait) {
  const std::shared_ptr<Event> recorded = wait.event->get().event;
  return recorded ? stream.wait_for(recorded) : Status();
}

}  // namespace hfb::hip
