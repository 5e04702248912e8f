// The driver's record of the queues that it has handed to the packet processor.
#pragma once

#include <linux/kfd_ioctl.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "tests/rigs/amd_gpu/engine.h"

namespace hfb::sim::kfd {

// Thread-safe. The functions give 0 or an errno.
class Queues {
 public:
  int create(kfd_ioctl_create_queue_args& args);
  int update(const kfd_ioctl_update_queue_args& args);
  int destroy(u32 id);
  int give_global_barriers(kfd_ioctl_alloc_queue_gws_args& args);
  int set_mask(const kfd_ioctl_set_cu_mask_args& args);

  // Once ROCr has offered itself to debuggers, it expects a queue's errors by the debugger's route.
  std::atomic<bool> posts_errors{false};

 private:
  std::unique_ptr<Engine> make_engine(Node node, const kfd_ioctl_create_queue_args& args, u64& doorbell) const;

  std::mutex mutex_;
  std::map<u32, Engine*> queues_;  // by ID, which is also the doorbell's index
};

}  // namespace hfb::sim::kfd
