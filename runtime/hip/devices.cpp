// Choosing a device, and its settings.

#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

Error unsupported_limit(hipLimit_t limit) {
  if (limit >= hipLimitRange) return fail(Errc::invalid_argument, "there is no limit ", static_cast<int>(limit));
  return refuse(hipErrorUnsupportedLimit, "limit ", static_cast<int>(limit), " cannot be used that way");
}

Result<Context*> peer_of(Session& session, int ordinal) {
  HFB_TRY(Context * peer, session.context(ordinal));
  if (peer == &session.current()) return fail(Errc::invalid_device, "a device is not its own peer");
  Device& user = session.current().device();
  HFB_TRY(const bool allowed, user.can_access(peer->device()));
  if (!allowed) {
    return fail(Errc::no_peer_access, "device ", user.ordinal(), " cannot reach the memory of device ", ordinal);
  }
  return peer;
}

}  // namespace

hipError_t hipInit(unsigned flags) {
  return entry(__func__, [&](Session&) { return require(flags == 0, "the flags must be 0"); });
}

hipError_t hipDriverGetVersion(int* version) {
  return entry(__func__, [&] { return store(version, reported_version()); });
}

hipError_t hipRuntimeGetVersion(int* version) {
  return entry(__func__, [&] { return store(version, reported_version()); });
}

hipError_t hipGetDeviceCount(int* count) {
  if (count) *count = 0;
  return query_entry(__func__, [&](Session& session) { return store(count, session.device_count()); });
}

hipError_t hipGetDevice(int* device) {
  return query_entry(__func__, [&](Session&) { return store(device, thread_state().device); });
}

hipError_t hipSetDevice(int device) {
  return query_entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(session.context(device));
    thread_state().device = device;
    return {};
  });
}

hipError_t hipDeviceGet(hipDevice_t* device, int ordinal) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(session.context(ordinal));
    return store(device, ordinal);
  });
}

hipError_t hipGetDeviceFlags(unsigned* flags) {
  return entry(__func__, [&](Session& session) {
    return store(flags, session.current().flags().value_or(hipDeviceScheduleSpin));
  });
}

hipError_t hipSetDeviceFlags(unsigned flags) {
  return entry(__func__, [&](Session& session) { return session.current().set_flags(flags); });
}

hipError_t hipDeviceSynchronize() {
  return waiting_entry(__func__, [](Session& session) -> Status {
    HFB_CHECK(session.captures.check_may_wait_for(session.current()));
    return session.current().synchronize();
  });
}

hipError_t hipDeviceReset() {
  return cleanup_entry(__func__, [](Session& session) { return session.reset(session.current()); });
}

hipError_t hipDeviceGetLimit(size_t* value, hipLimit_t limit) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require_outputs(value));
    const Context& context = session.current();
    if (limit == hipLimitStackSize) return store(value, context.stack_size);
    if (limit == hipLimitMallocHeapSize) return store(value, context.heap_size);
    return unsupported_limit(limit);
  });
}

hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t value) {
  return entry(__func__, [&](Session& session) -> Status {
    Context& context = session.current();
    // The heap grows as it is used, so any size that fits the device is already met.
    if (limit == hipLimitMallocHeapSize) {
      HFB_CHECK(require(value <= context.device().info().total_memory, "the heap cannot be larger than the device"));
      context.heap_size = value;
      return {};
    }
    if (limit != hipLimitStackSize) return unsupported_limit(limit);
    const std::uint32_t most = context.device().info().max_stack_size;
    HFB_CHECK(require(value <= most, concat("a stack can have at most ", most, " bytes")));
    context.stack_size = static_cast<std::uint32_t>(align_up(value, 16));
    return {};
  });
}

// No device that we drive can trade cache for shared memory or change its bank size. The setters are hints.

hipError_t hipDeviceGetCacheConfig(hipFuncCache_t* config) {
  return entry(__func__, [&](Session&) { return store(config, hipFuncCachePreferNone); });
}

hipError_t hipDeviceSetCacheConfig(hipFuncCache_t config) {
  return entry(__func__, [&](Session&) { return require(config <= hipFuncCachePreferEqual, "unknown configuration"); });
}

hipError_t hipDeviceGetSharedMemConfig(hipSharedMemConfig* config) {
  return entry(__func__, [&](Session&) { return store(config, hipSharedMemBankSizeFourByte); });
}

hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig config) {
  return entry(__func__,
               [&](Session&) { return require(config <= hipSharedMemBankSizeEightByte, "unknown bank size"); });
}

hipError_t hipDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Context* user, session.context(device));
    HFB_TRY(const Context* owner, session.context(peer));
    HFB_TRY(const bool allowed, user == owner ? Result<bool>(false) : user->device().can_access(owner->device()));
    return store(can_access, allowed);
  });
}

hipError_t hipDeviceGetP2PAttribute(int* value, hipDeviceP2PAttr attribute, int device, int peer) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require_outputs(value));
    HFB_TRY(const Context* user, session.context(device));
    HFB_TRY(const Context* owner, session.context(peer));
    if (user == owner) return fail(Errc::invalid_device, "a device is not its own peer");
    HFB_CHECK(require(attribute <= hipDevP2PAttrHipArrayAccessSupported, "unknown attribute"));
    if (attribute == hipDevP2PAttrPerformanceRank || attribute == hipDevP2PAttrNativeAtomicSupported) {
      HFB_TRY(const PeerLink link, user->device().link_to(owner->device()));
      return store(value, attribute == hipDevP2PAttrPerformanceRank ? static_cast<int>(link.kind) : link.has_atomics);
    }
    HFB_TRY(const bool allowed, user->device().can_access(owner->device()));
    const bool is_alike = user->device().info().targets.accepted == owner->device().info().targets.accepted;
    return store(value, allowed && (is_alike || attribute == hipDevP2PAttrAccessSupported));
  });
}

hipError_t hipExtGetLinkTypeAndHopCount(int device, int peer, uint32_t* link_type, uint32_t* hops) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require_outputs(link_type, hops));
    HFB_CHECK(require(device != peer && device >= 0 && peer >= 0, "it needs two different devices"));
    HFB_TRY(const Context* user, session.context(device));
    HFB_TRY(const Context* owner, session.context(peer));
    HFB_TRY(const PeerLink link, user->device().link_to(owner->device()));
    *link_type = link.kind;
    return store(hops, link.hops);
  });
}

// No profiler listens to us, so there is nothing to start or stop.
hipError_t hipProfilerStart() {
  return entry(__func__, [] { return Status(); });
}
hipError_t hipProfilerStop() {
  return entry(__func__, [] { return Status(); });
}

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(flags == 0, "the flags must be 0"));
    HFB_TRY(Context * owner, peer_of(session, peer));
    Device& user = session.current().device();
    if (!owner->add_peer(user)) return refuse(hipErrorPeerAccessAlreadyEnabled, "access is already enabled");
    // A graph's memory exists even while it is not allocated.
    std::vector<std::shared_ptr<Memory>> blocks = owner->graph_pool->blocks();
    for (const Allocation& allocation : session.allocations.owned_by(owner->device())) {
      if (allocation.origin == Origin::device && !allocation.belongs_to_graph) blocks.push_back(allocation.memory);
    }
    Status mapped = map_blocks(user, blocks);
    if (!mapped) owner->remove_peer(user);  // or a second try would be told that all is mapped
    return mapped;
  });
}

// What is mapped stays mapped. Only later allocations are kept from the device.
hipError_t hipDeviceDisablePeerAccess(int peer) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(Context * owner, peer_of(session, peer));
    if (!owner->remove_peer(session.current().device()))
      return refuse(hipErrorPeerAccessNotEnabled, "access is not enabled");
    return {};
  });
}
