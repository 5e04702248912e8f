// The thunk's functions for queues and events.
#include <cstddef>

#include "tests/rigs/amd_gpu/events.h"
#include "tests/rigs/amd_gpu/packet_processor.h"
#include "tests/rigs/amd_gpu/thunk.h"

using namespace hfb::sim;

namespace {

Queue& queue_of(HSA_QUEUEID id) { return *reinterpret_cast<Queue*>(id); }

}  // namespace

HSAKMT_STATUS hsaKmtCreateQueue(HSAuint32 node, HSA_QUEUE_TYPE type, HSAuint32, HSA_QUEUE_PRIORITY, void*, HSAuint64,
                                HsaEvent*, HsaQueueResource* resource) {
  // Refused an SDMA queue, ROCr copies with its kernels.
  if (type != HSA_QUEUE_COMPUTE_AQL) return HSAKMT_STATUS_NOT_SUPPORTED;
  // Firmware also finds the queue's structure from its read index.
  const Address shared =
      reinterpret_cast<Address>(resource->Queue_read_ptr_aql) - offsetof(amd_queue_t, read_dispatch_id);
  Queue& queue = the<PacketProcessor>().add(node, *reinterpret_cast<amd_queue_t*>(shared));
  resource->QueueId = reinterpret_cast<HSA_QUEUEID>(&queue);
  resource->Queue_DoorBell_aql = queue.doorbell();
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtUpdateQueue(HSA_QUEUEID id, HSAuint32 percentage, HSA_QUEUE_PRIORITY, void*, HSAuint64, HsaEvent*) {
  the<PacketProcessor>().set_paused(queue_of(id), percentage == 0);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtDestroyQueue(HSA_QUEUEID id) {
  the<PacketProcessor>().remove(queue_of(id));
  return HSAKMT_STATUS_SUCCESS;
}

// A mask changes only speed, and the simulator does the trap handler's work itself.
HSAKMT_STATUS hsaKmtSetQueueCUMask(HSA_QUEUEID, HSAuint32, HSAuint32*) { return HSAKMT_STATUS_SUCCESS; }
HSAKMT_STATUS hsaKmtSetTrapHandler(HSAuint32, void*, HSAuint64, void*, HSAuint64) { return HSAKMT_STATUS_SUCCESS; }

HSAKMT_STATUS hsaKmtAllocQueueGWS(HSA_QUEUEID, HSAuint32, HSAuint32*) { return HSAKMT_STATUS_NOT_SUPPORTED; }

HSAKMT_STATUS hsaKmtCreateEvent(HsaEventDescriptor* descriptor, bool manual_reset, bool is_set, HsaEvent** event) {
  *event = the<Events>().create(descriptor->EventType, manual_reset, is_set);
  return *event ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_ERROR;
}

HSAKMT_STATUS hsaKmtDestroyEvent(HsaEvent* event) {
  if (!event) return HSAKMT_STATUS_INVALID_HANDLE;
  the<Events>().destroy(*event);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtSetEvent(HsaEvent* event) {
  if (!event) return HSAKMT_STATUS_INVALID_HANDLE;
  the<Events>().set(event->EventId);
  the<PacketProcessor>().nudge();  // a barrier packet may be waiting for this signal
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtWaitOnMultipleEvents(HsaEvent* events[], HSAuint32 count, bool for_all, HSAuint32 milliseconds) {
  if (!events) return HSAKMT_STATUS_INVALID_HANDLE;
  the<PacketProcessor>().nudge();
  const bool fired = the<Events>().wait({events, count}, for_all, std::chrono::milliseconds(milliseconds));
  return fired ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_WAIT_TIMEOUT;
}

HSAKMT_STATUS hsaKmtWaitOnEvent(HsaEvent* event, HSAuint32 milliseconds) {
  return event ? hsaKmtWaitOnMultipleEvents(&event, 1, true, milliseconds) : HSAKMT_STATUS_INVALID_HANDLE;
}
