#include "tests/rigs/amd_gpu/kfd/queues.h"

#include <cerrno>
#include <string>

#include "tests/rigs/amd_gpu/kfd/copy_engine.h"
#include "tests/rigs/amd_gpu/kfd/device.h"
#include "tests/rigs/amd_gpu/packet_processor.h"
#include "tests/rigs/amd_gpu/queue.h"

namespace hfb::sim::kfd {
namespace {

constexpr u32 kSdmaOnChosenEngine = 4;  // a queue type that is newer than Debian 12's header

// The start of a queue's context save area, which the thunk fills in.
struct SaveAreaHeader {
  u32 wave_state[4];
  u32 debugger_area[2];
  volatile i64* error_reasons;
  EventId error_event;
};

}  // namespace

int Queues::create(kfd_ioctl_create_queue_args& args) {
  const std::optional<Node> node = node_of(args.gpu_id);
  if (!node || args.queue_priority > KFD_MAX_QUEUE_PRIORITY) return EINVAL;
  const std::lock_guard lock(mutex_);
  u32 id = 0;
  while (queues_.contains(id)) ++id;
  if (id == DeviceFile::kDoorbellsPerGpu) return ENOMEM;
  std::unique_ptr<Engine> engine = make_engine(*node, args, the<DeviceFile>().doorbell(*node, id));
  if (!engine) return ENOTSUP;
  if (the<Settings>().traces_driver) {
    trace("queue create id=%u gpu=%u kind=%s priority=%u", id, *node - 1,
          args.queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL ? "compute" : "copy", args.queue_priority);
  }
  queues_[id] = &the<PacketProcessor>().add(std::move(engine));
  args.queue_id = id;
  args.doorbell_offset = DeviceFile::doorbell_offset(*node, id);
  return 0;
}

int Queues::update(const kfd_ioctl_update_queue_args& args) {
  const std::lock_guard lock(mutex_);
  const auto found = queues_.find(args.queue_id);
  if (found == queues_.end() || args.queue_priority > KFD_MAX_QUEUE_PRIORITY) return EINVAL;
  const bool paused = bits(args.queue_percentage, 0, 8) == 0 || args.ring_base_address == 0;
  if (the<Settings>().traces_driver) {
    trace("queue update id=%u priority=%u paused=%d", args.queue_id, args.queue_priority, paused);
  }
  the<PacketProcessor>().set_paused(*found->second, paused);
  return 0;
}

int Queues::destroy(u32 id) {
  const std::lock_guard lock(mutex_);
  const auto entry = queues_.extract(id);
  if (!entry) return EINVAL;
  if (the<Settings>().traces_driver) trace("queue destroy id=%u", id);
  the<PacketProcessor>().remove(*entry.mapped());
  return 0;
}

int Queues::give_global_barriers(kfd_ioctl_alloc_queue_gws_args& args) {
  const std::lock_guard lock(mutex_);
  const auto found = queues_.find(args.queue_id);
  if (found == queues_.end()) return EINVAL;
  found->second->is_cooperative = args.num_gws > 0;
  args.first_gws = 0;
  return 0;
}

// A mask changes only speed, so it is only traced.
int Queues::set_mask(const kfd_ioctl_set_cu_mask_args& args) {
  constexpr u32 kWordBits = 32;
  const std::lock_guard lock(mutex_);
  if (!queues_.contains(args.queue_id) || args.num_cu_mask == 0 || args.num_cu_mask % kWordBits != 0) return EINVAL;
  if (!the<Settings>().traces_driver) return 0;
  std::string units;
  for (u32 unit = 0; unit < args.num_cu_mask; ++unit) {
    if (bits(reinterpret_cast<const u32*>(args.cu_mask_ptr)[unit / kWordBits], unit % kWordBits, 1) == 0) continue;
    units.append(units.empty() ? "" : ",").append(std::to_string(unit));
  }
  trace("queue mask id=%u units=%s", args.queue_id, units.c_str());
  return 0;
}

std::unique_ptr<Engine> Queues::make_engine(Node node, const kfd_ioctl_create_queue_args& args, u64& doorbell) const {
  switch (args.queue_type) {
    case KFD_IOC_QUEUE_TYPE_COMPUTE_AQL: {
      const auto& header = *reinterpret_cast<const SaveAreaHeader*>(args.ctx_save_restore_address);
      std::optional<ErrorPost> errors;
      if (posts_errors && header.error_reasons) errors = {header.error_reasons, header.error_event};
      return std::make_unique<Queue>(node, args.read_pointer_address, doorbell, errors);
    }
    case KFD_IOC_QUEUE_TYPE_SDMA:
    case KFD_IOC_QUEUE_TYPE_SDMA_XGMI:
    case kSdmaOnChosenEngine: {
      const std::span ring(reinterpret_cast<const u32*>(args.ring_base_address), args.ring_size / sizeof(u32));
      return std::make_unique<CopyEngine>(node, ring, *reinterpret_cast<u64*>(args.read_pointer_address), doorbell);
    }
    default: return nullptr;
  }
}

}  // namespace hfb::sim::kfd
