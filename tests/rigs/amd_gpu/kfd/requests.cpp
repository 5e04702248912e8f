#include "tests/rigs/amd_gpu/kfd/requests.h"

#include <cerrno>
#include <ctime>

#include "tests/rigs/amd_gpu/events.h"
#include "tests/rigs/amd_gpu/kfd/buffers.h"
#include "tests/rigs/amd_gpu/kfd/exported_buffer.h"
#include "tests/rigs/amd_gpu/kfd/queues.h"
#include "tests/rigs/amd_gpu/kfd/shared_pages.h"
#include "tests/rigs/amd_gpu/packet_processor.h"
#include "tests/rigs/amd_gpu/settings.h"
#include "tests/rigs/amd_gpu/topology.h"

namespace hfb::sim::kfd {
namespace {

constexpr kfd_ioctl_get_version_args kInterfaceVersion{1, 17};
constexpr u64 kNanosecondsPerSecond = 1'000'000'000;

// Requests that are newer than Debian 12's header.
constexpr u32 kExportDmaBuf = 0x24, kIpcImport = 0x80, kIpcExport = 0x81;
constexpr u32 kRuntimeEnable = 0x25;
struct RuntimeEnableArgs {
  u64 debugger_list;
  u32 modes;
  u32 capabilities;
};

int known(bool is_known) { return is_known ? 0 : EINVAL; }

int list_apertures(kfd_ioctl_get_process_apertures_new_args& args) {
  constexpr u64 kApertureLimit = 0xffff'ffff;
  constexpr Address kLowestAddress = 0x1'0000;
  auto* apertures = reinterpret_cast<kfd_process_device_apertures*>(args.kfd_process_device_apertures_ptr);
  for (Node node = 1; node < node_count() && node <= args.num_of_nodes; ++node) {
    apertures[node - 1] = {.lds_base = kLdsAperture,
                           .lds_limit = kLdsAperture + kApertureLimit,
                           .scratch_base = kPrivateAperture,
                           .scratch_limit = kPrivateAperture + kApertureLimit,
                           .gpuvm_base = kLowestAddress,
                           .gpuvm_limit = kAddressLimit - 1,
                           .gpu_id = gpu_id_of(node)};
  }
  args.num_of_nodes = node_count() - 1;
  return 0;
}

int read_clocks(kfd_ioctl_get_clock_counters_args& args) {
  the<PacketProcessor>().nudge();
  timespec uptime{};  // ROCr reads this clock itself, and expects the driver's to agree
  clock_gettime(CLOCK_BOOTTIME, &uptime);
  args.gpu_clock_counter = args.cpu_clock_counter = now_ns();
  args.system_clock_counter =
      static_cast<u64>(uptime.tv_sec) * kNanosecondsPerSecond + static_cast<u64>(uptime.tv_nsec);
  args.system_clock_freq = kNanosecondsPerSecond;
  return 0;
}

int tell_free_vram(kfd_ioctl_get_available_memory_args& args) {
  const std::optional<Node> node = node_of(args.gpu_id);
  if (node) args.available = the<Buffers>().free_vram(*node);
  return known(node.has_value());
}

int describe_exported(kfd_ioctl_get_dmabuf_info_args& args) {
  const std::optional<ExportedBuffer> buffer = ExportedBuffer::read(static_cast<int>(args.dmabuf_fd));
  if (!buffer) return EINVAL;
  args.size = buffer->size;
  args.gpu_id = gpu_id_of(buffer->node);
  args.flags = buffer->flags;
  args.metadata_size = 0;
  return 0;
}

int share_pages(kfd_ioctl_svm_args& args) {
  if (!the<Settings>().shared_virtual_memory) return EPERM;
  const Range range{args.start_addr, args.start_addr + args.size};
  const std::span attributes(&args.attrs[0], args.nattr);
  if (args.op == KFD_IOCTL_SVM_OP_SET_ATTR) return the<SharedPages>().set(range, attributes);
  return args.op == KFD_IOCTL_SVM_OP_GET_ATTR ? the<SharedPages>().get(range, attributes) : EINVAL;
}

// A negative mode only asks.
int set_xnack(kfd_ioctl_set_xnack_mode_args& args) {
  if (args.xnack_enabled >= 0) the<SharedPages>().xnack = args.xnack_enabled != 0;
  args.xnack_enabled = the<SharedPages>().xnack;
  return 0;
}

int enable_runtime(RuntimeEnableArgs& args) {
  constexpr u32 kDriverDumpsCores = 1U << 31;  // or ROCr would write a core file at each trap
  the<Queues>().posts_errors = bits(args.modes, 0, 1) != 0;
  args.capabilities = kDriverDumpsCores;
  return 0;
}

// Only images would use the tables.
int list_no_tiles(kfd_ioctl_get_tile_config_args& args) {
  args.num_tile_configs = args.num_macro_tile_configs = 0;
  return 0;
}

int create_event(kfd_ioctl_create_event_args& args) {
  // The first request has the handle of the mailboxes' buffer here.
  the<Buffers>().hold_mailboxes(args.event_page_offset);
  const std::optional<EventId> id =
      the<Events>().create({.for_faults = args.event_type == KFD_IOC_EVENT_MEMORY, .auto_reset = args.auto_reset != 0});
  if (!id) return ENOSPC;
  args.event_id = args.event_trigger_data = args.event_slot_index = *id;
  // The thunk gives the event its mailbox only if this is not zero.
  args.event_page_offset = args.event_type == KFD_IOC_EVENT_SIGNAL ? DeviceFile::kMailboxOffset : 0;
  return 0;
}

int set_event(const kfd_ioctl_set_event_args& args) {
  const bool is_known = the<Events>().set(args.event_id);
  the<PacketProcessor>().nudge();  // a barrier packet may be waiting for this signal
  return known(is_known);
}

// Since interface 1.14, the entry of a signal's event starts with its age.
int wait_for_events(kfd_ioctl_wait_events_args& args) {
  the<PacketProcessor>().nudge();
  const std::span entries(reinterpret_cast<kfd_event_data*>(args.events_ptr), args.num_events);
  std::vector<Events::Watch> watches;
  watches.reserve(entries.size());
  for (const kfd_event_data& entry : entries) watches.push_back({entry.event_id, read_as<u64>(&entry)});
  const Events::Woken woken =
      the<Events>().wait(watches, args.wait_for_all != 0, std::chrono::milliseconds(args.timeout));
  if (woken == Events::Woken::kNoSuchEvent) return EINVAL;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (const std::optional<Events::Fault>& fault = watches[i].fault) {
      entries[i].memory_exception_data = {
          .failure = {.NotPresent = 1}, .va = fault->page, .gpu_id = gpu_id_of(fault->node)};
    } else {
      std::memcpy(&entries[i], &watches[i].age, sizeof(u64));
    }
  }
  args.wait_result = woken == Events::Woken::kByEvents ? KFD_IOC_WAIT_RESULT_COMPLETE : KFD_IOC_WAIT_RESULT_TIMEOUT;
  return 0;
}

template <class Args>
Args& as(void* args) {
  return *static_cast<Args*>(args);
}

}  // namespace

int serve(u32 number, void* args) {
#define REQUEST(name) _IOC_NR(AMDKFD_IOC_##name)
#define ARGS(name) as<kfd_ioctl_##name##_args>(args)
  switch (number) {
    case REQUEST(GET_VERSION): ARGS(get_version) = kInterfaceVersion; return 0;
    case REQUEST(GET_PROCESS_APERTURES_NEW): return list_apertures(ARGS(get_process_apertures_new));
    case REQUEST(GET_CLOCK_COUNTERS): return read_clocks(ARGS(get_clock_counters));
    case REQUEST(GET_TILE_CONFIG): return list_no_tiles(ARGS(get_tile_config));
    case kRuntimeEnable: return enable_runtime(as<RuntimeEnableArgs>(args));

    case REQUEST(ALLOC_MEMORY_OF_GPU): return the<Buffers>().allocate(ARGS(alloc_memory_of_gpu));
    case REQUEST(FREE_MEMORY_OF_GPU): return the<Buffers>().free(ARGS(free_memory_of_gpu).handle);
    case REQUEST(MAP_MEMORY_TO_GPU): return the<Buffers>().map(ARGS(map_memory_to_gpu));
    case REQUEST(UNMAP_MEMORY_FROM_GPU): return the<Buffers>().unmap(ARGS(unmap_memory_from_gpu));
    case REQUEST(AVAILABLE_MEMORY): return tell_free_vram(ARGS(get_available_memory));
    case kExportDmaBuf: return the<Buffers>().export_descriptor(as<ExportArgs>(args));
    case REQUEST(GET_DMABUF_INFO): return describe_exported(ARGS(get_dmabuf_info));
    case REQUEST(IMPORT_DMABUF): return the<Buffers>().import_descriptor(ARGS(import_dmabuf));
    case kIpcExport: return the<Buffers>().export_name(as<IpcExportArgs>(args));
    case kIpcImport: return the<Buffers>().import_name(as<IpcImportArgs>(args));
    case REQUEST(SVM): return share_pages(ARGS(svm));
    case REQUEST(SET_XNACK_MODE): return set_xnack(ARGS(set_xnack_mode));

    case REQUEST(CREATE_QUEUE): return the<Queues>().create(ARGS(create_queue));
    case REQUEST(UPDATE_QUEUE): return the<Queues>().update(ARGS(update_queue));
    case REQUEST(ALLOC_QUEUE_GWS): return the<Queues>().give_global_barriers(ARGS(alloc_queue_gws));
    case REQUEST(SET_CU_MASK): return the<Queues>().set_mask(ARGS(set_cu_mask));
    case REQUEST(DESTROY_QUEUE): return the<Queues>().destroy(ARGS(destroy_queue).queue_id);

    case REQUEST(CREATE_EVENT): return create_event(ARGS(create_event));
    case REQUEST(DESTROY_EVENT): return known(the<Events>().destroy(ARGS(destroy_event).event_id));
    case REQUEST(SET_EVENT): return set_event(ARGS(set_event));
    case REQUEST(RESET_EVENT): return known(the<Events>().reset(ARGS(reset_event).event_id));
    case REQUEST(WAIT_EVENTS): return wait_for_events(ARGS(wait_events));

    // There are no caches or page tables, waves bring their own private memory, and the
    // simulator does the trap handler's work itself.
    case REQUEST(ACQUIRE_VM):
    case REQUEST(SET_MEMORY_POLICY):
    case REQUEST(SET_SCRATCH_BACKING_VA):
    case REQUEST(SET_TRAP_HANDLER): return 0;
    default: return ENOTTY;
  }
#undef ARGS
#undef REQUEST
}

}  // namespace hfb::sim::kfd
