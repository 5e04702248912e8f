// The thunk's functions for queues and events.
#include <algorithm>

#include "tests/rigs/amd_gpu/events.h"
#include "tests/rigs/amd_gpu/packet_processor.h"
#include "tests/rigs/amd_gpu/queue.h"
#include "tests/rigs/amd_gpu/thunk/allocations.h"

using namespace hfb::sim;

namespace {

// What a queue's ID points at.
struct QueueHandle {
  alignas(64) u64 doorbell = 0;
  alignas(64) Engine* queue = nullptr;
};

QueueHandle* handle_of(HSA_QUEUEID id) { return reinterpret_cast<QueueHandle*>(id); }

// In memory that every GPU sees.
struct Mailboxes {
  Mailboxes() {
    constexpr u64 kSize = Events::kLimit * sizeof(u64);
    const auto address = the<Allocations>().allocate(0, kSize, {});
    if (!address) fatal("no memory for the event mailboxes");
    the<Allocations>().map(*address, kSize, the<Settings>().gpu_nodes());
    words = reinterpret_cast<u64*>(*address);
    the<Events>().use_mailboxes(words);
  }

  u64* words;
};

}  // namespace

HSAKMT_STATUS hsaKmtCreateQueue(HSAuint32 node, HSA_QUEUE_TYPE type, HSAuint32, HSA_QUEUE_PRIORITY, void*, HSAuint64,
                                HsaEvent*, HsaQueueResource* resource) {
  // Refused an SDMA queue, ROCr copies with its kernels.
  if (type != HSA_QUEUE_COMPUTE_AQL) return HSAKMT_STATUS_NOT_SUPPORTED;
  auto* handle = new QueueHandle;
  const auto read_index = reinterpret_cast<Address>(resource->Queue_read_ptr_aql);
  handle->queue =
      &the<PacketProcessor>().add(std::make_unique<Queue>(node, read_index, handle->doorbell, std::nullopt));
  resource->QueueId = reinterpret_cast<HSA_QUEUEID>(handle);
  resource->Queue_DoorBell_aql = &handle->doorbell;
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtUpdateQueue(HSA_QUEUEID id, HSAuint32 percentage, HSA_QUEUE_PRIORITY, void*, HSAuint64, HsaEvent*) {
  the<PacketProcessor>().set_paused(*handle_of(id)->queue, percentage == 0);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtDestroyQueue(HSA_QUEUEID id) {
  the<PacketProcessor>().remove(*handle_of(id)->queue);
  delete handle_of(id);
  return HSAKMT_STATUS_SUCCESS;
}

// A mask changes only speed, and the simulator does the trap handler's work itself.
HSAKMT_STATUS hsaKmtSetQueueCUMask(HSA_QUEUEID, HSAuint32, HSAuint32*) { return HSAKMT_STATUS_SUCCESS; }
HSAKMT_STATUS hsaKmtSetTrapHandler(HSAuint32, void*, HSAuint64, void*, HSAuint64) { return HSAKMT_STATUS_SUCCESS; }

HSAKMT_STATUS hsaKmtAllocQueueGWS(HSA_QUEUEID id, HSAuint32 count, HSAuint32* first) {
  reinterpret_cast<QueueHandle*>(id)->queue->is_cooperative = count > 0;
  if (first) *first = 0;
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtCreateEvent(HsaEventDescriptor* descriptor, bool manual_reset, bool is_set, HsaEvent** event) {
  u64* mailboxes = the<Mailboxes>().words;
  const auto id =
      the<Events>().create({.for_faults = descriptor->EventType == HSA_EVENTTYPE_MEMORY, .auto_reset = !manual_reset});
  if (!id) return HSAKMT_STATUS_ERROR;
  if (is_set) the<Events>().set(*id);
  *event = new HsaEvent{.EventId = *id};
  (*event)->EventData.EventType = descriptor->EventType;
  (*event)->EventData.HWData2 = reinterpret_cast<Address>(&mailboxes[*id]);  // ROCr's signals point at this
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtDestroyEvent(HsaEvent* event) {
  if (!event) return HSAKMT_STATUS_INVALID_HANDLE;
  the<Events>().destroy(event->EventId);
  delete event;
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
  std::vector<Events::Watch> watches(count);
  for (u32 i = 0; i < count; ++i) watches[i].id = events[i]->EventId;
  const Events::Woken woken = the<Events>().wait(watches, for_all, std::chrono::milliseconds(milliseconds));
  for (u32 i = 0; i < count; ++i) {
    if (!watches[i].fault) continue;
    HsaMemoryAccessFault& fault = events[i]->EventData.EventData.MemoryAccessFault;
    fault = {.NodeId = watches[i].fault->node,
             .VirtualAddress = watches[i].fault->page,
             .Flags = HSA_EVENTID_MEMORY_FATAL_PROCESS};
    fault.Failure.NotPresent = 1;
  }
  if (woken == Events::Woken::kNoSuchEvent) return HSAKMT_STATUS_INVALID_HANDLE;
  return woken == Events::Woken::kByEvents ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_WAIT_TIMEOUT;
}

HSAKMT_STATUS hsaKmtWaitOnEvent(HsaEvent* event, HSAuint32 milliseconds) {
  return event ? hsaKmtWaitOnMultipleEvents(&event, 1, true, milliseconds) : HSAKMT_STATUS_INVALID_HANDLE;
}
