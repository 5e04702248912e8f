#include "backends/hsa/transfer.h"

#include <algorithm>

#include "backends/hsa/place.h"

namespace hfb::hsa {
namespace {

// Below this, a kernel is done before an engine has started.
constexpr std::size_t kShortestForAnEngine = std::size_t{64} << 10;

// ROCr makes and clears a queue of megabytes for an engine at its first use. A program that moves less is spared that.
constexpr std::uint64_t kBytesBeforeEngines = std::uint64_t{1} << 20;

// Pinning costs by the page, so rows that are further apart than this many times their width are staged.
constexpr std::size_t kSparsestToPin = 16;

constexpr std::size_t kStep = StagingPool::kBlockSize;

// How much of a fill by the engines the host writes. The rest is made by doubling that on the device.
constexpr std::size_t kFillSeedSize = std::size_t{64} << 10;

// Something that a copy needs until it is done.
using Resource = std::shared_ptr<const void>;

struct DmaCopy {
  DeviceStatus& status;
  std::byte* to;
  hsa_agent_t to_agent;
  const std::byte* from;
  hsa_agent_t from_agent;
  std::size_t size;
  SignalRef done;

  // `before` is null if there is nothing to wait for.
  Status start(const Signal* before) const {
    const hsa_signal_t dependency = before ? before->get() : hsa_signal_t{};
    status.watch_copy(done);
    return check(api().amd_memory_async_copy(to, to_agent, from, from_agent, size, before ? 1 : 0,
                                             before ? &dependency : nullptr, done->get()),
                 "start a copy");
  }
};

// The barrier behind it keeps it alive.
struct LaterCopy {
  DmaCopy copy;
  SignalRef before;
  Resource staging;
};

// ROCr's event thread starts it.
Status start_when_due(LaterCopy& later) {
  const auto start = [](hsa_signal_value_t, void* data) {
    const auto& due = *static_cast<const LaterCopy*>(data);
    if (const Status started = due.copy.start(due.before.get()); !started) due.copy.status.report(started.error());
    return false;
  };
  return check(api().amd_signal_async_handler(later.before->get(), HSA_SIGNAL_CONDITION_LT, 1, start, &later),
               "schedule a copy");
}

bool is_long_line(Shape shape) { return shape.is_line() && shape.width >= kShortestForAnEngine; }

Place place_in(const StagingBuffer& buffer, Shape shape) { return {Rows::packed(buffer.bytes.data(), shape)}; }

class Transfer {
 public:
  explicit Transfer(Ring& ring) : device_(ring.device()), ring_(ring) {}

  Status copy(const Rows& to, const Rows& from, Shape shape) {
    HFB_TRY(const std::optional<Place> target, locate(device_, to, shape, Access::read_and_write));
    HFB_TRY(const std::optional<Place> source, locate(device_, from, shape, Access::read));
    if (target && source) return move(*target, *source, shape);
    if (!target && !source) {
      HFB_CHECK(ring_.synchronize());
      copy_rows(to, from, shape);
      return {};
    }
    const Rows& host = target ? from : to;
    if (const auto pinned = pin(host, shape, target ? *target : *source)) {
      const Place alias{{pinned->bytes().data(), host.row_pitch, host.slice_pitch}};
      HFB_CHECK(clear_the_way(shape));
      Status moved = move(target.value_or(alias), source.value_or(alias), shape);
      HFB_CHECK(ring_.synchronize());
      return moved;
    }
    return target ? upload(*target, from, shape) : download(to, *source, shape);
  }

  Status fill(const Rows& to, Shape shape, Bytes pattern) {
    HFB_TRY(const std::optional<Place> located, locate(device_, to, shape, Access::read_and_write));
    // The caller vouches for it. On an APU with the full profile, a module's variables are plain host memory.
    const Place target = located.value_or(Place{to});
    HFB_TRY(HsaDevice * worker, worker_for(target, target));
    HFB_TRY(const BuiltinKernels* kernels, worker->builtin_kernels());
    if (kernels) return run_on(*worker, kernels->fill(target.rows, shape, pattern, target.gpu == worker), nullptr);

    HFB_TRY(const StagingBuffer seed, stage(std::min(shape.width, kFillSeedSize)));
    for (std::size_t at = 0; at < seed.bytes.size(); ++at) seed.bytes[at] = pattern[at % pattern.size()];
    return for_each_row(shape, [&](const Piece& piece) -> Status {
      const Place row = target.at(piece);
      HFB_CHECK(move_by_engine(row, {seed.bytes.data()}, seed.bytes.size(), seed.block));
      for (std::size_t filled = seed.bytes.size(); filled < shape.width; filled *= 2) {
        HFB_CHECK(move_by_engine(row.at({filled}), row, std::min(filled, shape.width - filled), nullptr));
      }
      return {};
    });
  }

 private:
  // A GPU that reaches both, and the ring's own if that does. Null if there is none.
  Result<HsaDevice*> worker_for(const Place& to, const Place& from) const {
    for (HsaDevice* candidate : {&device_, from.gpu, to.gpu}) {
      if (!candidate) continue;
      HFB_TRY(const bool writes, to.is_reached_by(*candidate));
      HFB_TRY(const bool reads, from.is_reached_by(*candidate));
      if (writes && reads) return candidate;
    }
    return nullptr;
  }

  Status move(const Place& to, const Place& from, Shape shape, const Resource& resource = nullptr) {
    HFB_TRY(HsaDevice * worker, worker_for(to, from));
    if (!worker) return relay(to, from, shape);
    // ROCr picks an engine by what it knows of an address, which for memory that is mapped by hand may be nothing.
    if (to.gpu != from.gpu && to.users.empty() && from.users.empty() && is_long_line(shape)) {
      const bool pays = suits_an_engine(shape);
      device_.bytes_in_long_copies += shape.width;
      if (pays && ring_.is_free_for_engine()) return move_by_engine(to, from, shape.width, resource);
    }
    HFB_TRY(const BuiltinKernels* kernels, worker->builtin_kernels());
    if (kernels) {
      return run_on(*worker, kernels->copy(to.rows, from.rows, shape, {to.gpu == worker, from.gpu == worker}),
                    resource);
    }
    return for_each_row(
        shape, [&](const Piece& row) { return move_by_engine(to.at(row), from.at(row), shape.width, resource); });
  }

  bool suits_an_engine(Shape shape) const {
    return is_long_line(shape) && device_.bytes_in_long_copies + shape.width >= kBytesBeforeEngines;
  }

  Status run_on(HsaDevice& worker, const BuiltinCall& call, const Resource& resource) {
    const auto add_to = [&](Ring& ring) -> Status {
      if (!resource) return call.add_to(ring);
      // The signal is had first, since nothing else would hold the buffer of a kernel that is under way.
      HFB_TRY(SignalRef done, worker.signals().take_pending());
      HFB_CHECK(call.add_to(ring));
      return ring.hold(resource, std::move(done));
    };
    if (&worker == &device_) return add_to(ring_);
    HFB_TRY(Ring * errands, worker.errands_for(ring_));
    return ring_.detour(*errands, [&] { return add_to(*errands); });
  }

  // The agents choose the engine. ROCr may pick either of two GPUs, so one that sees only its own end must not be
  // named. Naming the CPU twice would have it start a thread, so a GPU does that too.
  Result<std::pair<hsa_agent_t, hsa_agent_t>> agents_for(const Place& to, const Place& from) const {
    if (!to.gpu && !from.gpu) return std::pair(device_.gpu().agent, device_.gpu().agent);
    if (!to.gpu || !from.gpu) return std::pair(device_.agent_of(to.gpu), device_.agent_of(from.gpu));
    HFB_TRY(const bool can_push, to.is_reached_by(*from.gpu));
    HFB_TRY(const bool can_pull, from.is_reached_by(*to.gpu));
    const HsaDevice* neither = can_push || can_pull ? nullptr : &device_;
    return std::pair(device_.agent_of(can_pull   ? to.gpu
                                      : can_push ? from.gpu
                                                 : neither),
                     device_.agent_of(can_push   ? from.gpu
                                      : can_pull ? to.gpu
                                                 : neither));
  }

  Status move_by_engine(const Place& to, const Place& from, std::size_t size, const Resource& resource) {
    HFB_CHECK(device_.status().check());
    HFB_TRY(const auto agents, agents_for(to, from));
    HFB_TRY(const SignalRef done, device_.signals().take_pending());
    const DmaCopy copy{device_.status(), to.rows.start, agents.first, from.rows.start, agents.second, size, done};
    const Status started = start_now_or_later(copy, resource);
    if (!started) api().signal_store_screlease(done->get(), 0);
    return started;
  }

  Status start_now_or_later(const DmaCopy& copy, const Resource& resource) {
    HFB_TRY(const bool is_started,
            ring_.start_copy(copy.done, resource, [&copy](const Signal* before) { return copy.start(before); }));
    if (is_started) return {};
    HFB_TRY(SignalRef before, ring_.tail());
    const auto later = std::make_shared<LaterCopy>(LaterCopy{copy, std::move(before), resource});
    // The barrier comes first, since a copy cannot be taken back and nothing else would hold its signals and its
    // buffer.
    HFB_CHECK(ring_.barrier(copy.done, later));
    return start_when_due(*later);
  }

  // For a copy that the host must wait for in any case. Waiting first lets an engine have it.
  Status clear_the_way(Shape shape) {
    return suits_an_engine(shape) && !ring_.is_free_for_engine() ? ring_.synchronize() : Status();
  }

  std::unique_ptr<Memory> pin(const Rows& host, Shape shape, const Place& other) {
    const MutableBytes extent = host.extent(shape);
    if (shape.size() <= kStep || extent.size() / kSparsestToPin > shape.size()) return nullptr;
    std::vector<hsa_agent_t> users{device_.gpu().agent};
    if (other.gpu && other.gpu != &device_) users.push_back(other.gpu->gpu().agent);
    return borrow_pages(device_.machine(), device_.gpu().host, extent, std::move(users));
  }

  Result<StagingBuffer> stage(std::size_t size) {
    StagingPool& pool = device_.staging();
    if (pool.is_crowded()) device_.collect_finished();
    // Small buffers are bounded by the depth of the ring.
    if (pool.is_crowded() && size > kFillSeedSize) HFB_CHECK(ring_.synchronize());
    return pool.take(size);
  }

  Status upload(const Place& to, const Rows& from, Shape shape) {
    if (shape.size() <= Ring::kMostInlineData && to.gpu == &device_) {
      HFB_TRY(const BuiltinKernels* kernels, device_.builtin_kernels());
      const auto prepare = [&](MutableBytes data) {
        const Rows packed = Rows::packed(data.data(), shape);
        copy_rows(packed, from, shape);
        return kernels->copy(to.rows, packed, shape, {.to = true, .from = false});
      };
      if (kernels) return ring_.dispatch_with_data(shape.size(), prepare);
    }
    return for_each_packed_piece(shape, kStep, [&](const Piece& piece) -> Status {
      HFB_TRY(const StagingBuffer buffer, stage(piece.shape.size()));
      const Place staged = place_in(buffer, piece.shape);
      copy_rows(staged.rows, from.at(piece), piece.shape);
      return move(to.at(piece), staged, piece.shape, buffer.block);
    });
  }

  // The device fills one buffer while the host empties the one before.
  Status download(const Rows& to, const Place& from, Shape shape) {
    struct Underway {
      Piece piece;
      StagingBuffer buffer;
      SignalRef done;
    } earlier;
    const auto collect = [&]() -> Status {
      if (!earlier.done) return {};
      HFB_CHECK(device_.status().wait(*earlier.done));
      copy_rows(to.at(earlier.piece), place_in(earlier.buffer, earlier.piece.shape).rows, earlier.piece.shape);
      return {};
    };
    HFB_CHECK(clear_the_way(shape));
    HFB_CHECK(for_each_packed_piece(shape, kStep, [&](const Piece& piece) -> Status {
      HFB_TRY(StagingBuffer buffer, stage(piece.shape.size()));
      HFB_CHECK(move(place_in(buffer, piece.shape), from.at(piece), piece.shape, buffer.block));
      HFB_TRY(SignalRef done, ring_.tail_for_host());
      HFB_CHECK(collect());
      earlier = {piece, std::move(buffer), std::move(done)};
      return {};
    }));
    return collect();
  }

  // Two GPUs need not be able to see each other's memory, but both can see the host's.
  Status relay(const Place& to, const Place& from, Shape shape) {
    return for_each_packed_piece(shape, kStep, [&](const Piece& piece) -> Status {
      HFB_TRY(const StagingBuffer buffer, stage(piece.shape.size()));
      const Place staged = place_in(buffer, piece.shape);
      HFB_CHECK(move(staged, from.at(piece), piece.shape, buffer.block));
      return move(to.at(piece), staged, piece.shape, buffer.block);
    });
  }

  HsaDevice& device_;
  Ring& ring_;
};

}  // namespace

Status copy_memory(Ring& ring, const Rows& to, const Rows& from, Shape shape) {
  return Transfer(ring).copy(to, from, shape);
}

Status fill_memory(Ring& ring, const Rows& to, Shape shape, Bytes pattern) {
  return Transfer(ring).fill(to, shape, pattern);
}

Status wait_for_word(Ring& ring, WordTest test) {
  HsaDevice& device = ring.device();
  HFB_TRY(const std::optional<Place> place, locate(device, test.word.data(), {test.word.size()}, Access::read));
  HFB_TRY(const bool is_in_reach, place ? place->is_reached_by(device) : false);
  if (!is_in_reach) return fail(Errc::invalid_argument, "the stream's device cannot read ", hex(test.word.data()));
  HFB_TRY(const BuiltinKernels* kernels, device.builtin_kernels());
  if (!kernels) return fail(Errc::unsupported, "the driver refuses the kernel that waits for a value");
  test.word = {place->rows.start, test.word.size()};
  HFB_CHECK(kernels->wait(test).add_to(ring));
  HFB_CHECK(ring.barrier());  // so that what follows sees all that the word's writer wrote before it
  return {};
}

Status prefetch_memory(Ring& ring, Bytes range, hsa_agent_t to) {
  HFB_TRY(const SignalRef before, ring.tail());
  HFB_TRY(const SignalRef done, ring.device().signals().take_pending());
  HFB_CHECK(ring.barrier(done, before));
  const hsa_signal_t dependency = before->get();
  const hsa_status_t status =
      api().amd_svm_prefetch_async(const_cast<std::byte*>(range.data()), range.size(), to, 1, &dependency, done->get());
  if (status != HSA_STATUS_SUCCESS) api().signal_store_screlease(done->get(), 0);
  return check(status, "start a prefetch");
}

}  // namespace hfb::hsa
