// A stream-ordered memory pool: device memory that has been freed on a stream, and is kept to be handed out again.
//
// A block can go to the stream that freed it at once, since that stream's order keeps its two uses apart. Any other
// stream gets it only when the first has passed the free. A block is never split or joined.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "hip/hip_runtime_api.h"
#include "runtime/device/device.h"

namespace hfb::hip {

class Lease;

// Safe from any thread. Memory is never freed under its lock.
class MemoryPool : public std::enable_shared_from_this<MemoryPool> {
 public:
  explicit MemoryPool(Device& device, std::size_t max_size = 0, Coherence coherence = Coherence::usual)
      : device(device), coherence(coherence), max_size_(max_size ? max_size : SIZE_MAX) {}

  // A block that can serve work on `queue` from now on. Null if there is none.
  std::shared_ptr<Lease> reuse(std::size_t size, QueueId queue);

  // Whether a new block would stay within the pool's limit. It gives back idle blocks to make it so.
  bool make_room(std::size_t size);
  std::shared_ptr<Lease> adopt(std::shared_ptr<Memory> memory, std::size_t size);

  // Gives idle blocks back to the driver, until the pool holds no more than `size`.
  void trim(std::uint64_t size);

  Result<std::uint64_t> attribute(hipMemPoolAttr attribute);
  Status set_attribute(hipMemPoolAttr attribute, std::uint64_t value);

  // The other devices that may use its memory. Whoever adds one maps the blocks for it.
  std::vector<std::shared_ptr<Memory>> blocks();
  std::set<Device*> peers();
  void add_peer(Device& peer);
  void remove_peer(Device& peer);

  Device& device;
  const Coherence coherence;
  hipMemPool_t handle = nullptr;  // set once, before the pool is shared

 private:
  friend class Lease;

  // Blocks are sorted by who may take them, and then by size. A block gets a new serial number with each lease.
  enum class State { idle, freed, in_use };  // freed on a stream that has yet to get there
  static constexpr QueueId kAnyQueue{0};
  struct Key {
    State state;
    QueueId queue;
    std::size_t size;
    std::uint64_t serial;

    auto operator<=>(const Key&) const = default;
  };
  using Blocks = std::map<Key, std::shared_ptr<Memory>>;

  struct Gauge {
    std::uint64_t now = 0, high = 0;

    void add(std::size_t size) { high = std::max(high, now += size); }
  };

  // These need the lock held. Moving a block allocates nothing, so a lease's end cannot fail.
  Key move_block(Blocks::iterator block, State state, QueueId queue = kAnyQueue);
  std::shared_ptr<Lease> lease_out(Blocks::iterator block);

  void free_on(Key& key, QueueId queue);
  void end_lease(const Key& key);

  const std::size_t max_size_;
  std::mutex mutex_;
  Blocks blocks_;
  std::uint64_t last_serial_ = 0;
  Gauge reserved_, used_;
  std::uint64_t threshold_ = 0;
  std::array<bool, 3> reuse_policies_{true, true, true};  // in the order of their attributes
  std::set<Device*> peers_;
};

// One use of a block. Its owner lets go only when no work needs the block any more, which makes the block idle.
class Lease {
 public:
  Lease(std::shared_ptr<MemoryPool> pool, std::shared_ptr<Memory> memory)
      : pool(std::move(pool)), memory(std::move(memory)) {}
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() { pool->end_lease(key_); }

  // Lets the work that is given to `queue` from now on have the block.
  void free_on(QueueId queue) { pool->free_on(key_, queue); }

  const std::shared_ptr<MemoryPool> pool;
  const std::shared_ptr<Memory> memory;

 private:
  friend class MemoryPool;
  MemoryPool::Key key_{};
};

// Whether a block serves a request without wasting much.
inline bool is_good_fit(std::size_t block, std::size_t request) {
  return block >= request && block - request <= request / 4;
}

}  // namespace hfb::hip
