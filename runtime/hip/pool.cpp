// Stream-ordered allocation, and the pools behind it.

#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

Status allocate_from(Session& session, void** pointer, size_t size, MemoryPool& pool, Stream& stream) {
  HFB_CHECK(store(pointer, nullptr));
  if (size == 0) return {};
  HFB_TRY(*pointer, session.allocate_in_order(pool, size, stream));
  return {};
}

// Turns a body that takes the Session and a MemoryPool into one that takes the Session.
auto on_pool(hipMemPool_t handle, auto body) {
  return [handle, body](Session& session) -> Status {
    HFB_TRY(const auto pool, session.pools.find(handle));
    return body(session, *pool);
  };
}

bool is_switch(hipMemPoolAttr attribute) { return attribute < hipMemPoolAttrReleaseThreshold; }

// With the blocks that have become idle by now taken into account.
MemoryPool& up_to_date(Session& session, MemoryPool& pool) {
  session.context_of(pool.device).pending_frees.collect();
  return pool;
}

Result<Device*> device_at(Session& session, hipMemLocation location) {
  HFB_CHECK(require(location.type == hipMemLocationTypeDevice, "the location must be a device"));
  HFB_TRY(const Context* context, session.context(location.id));
  return &context->device();
}

Status set_access(MemoryPool& pool, Device& user, hipMemAccessFlags flags) {
  HFB_CHECK(require(flags == hipMemAccessFlagsProtNone || flags == hipMemAccessFlagsProtRead ||
                        flags == hipMemAccessFlagsProtReadWrite,
                    "the access flags are unknown"));
  if (flags == hipMemAccessFlagsProtNone) {
    if (&user == &pool.device) return fail(Errc::invalid_device, "a pool's own device always has access");
    pool.remove_peer(user);
    return {};
  }
  if (&user == &pool.device) return {};
  HFB_TRY(const bool can_access, user.can_access(pool.device));
  if (!can_access) return fail(Errc::no_peer_access, "device ", user.ordinal(), " cannot reach the pool's device");
  pool.add_peer(user);
  Status mapped = map_blocks(user, pool.blocks());
  if (!mapped) pool.remove_peer(user);
  return mapped;
}

// The pool behind a device's allocation nodes, and the attribute of it that answers.
Result<std::pair<MemoryPool*, hipMemPoolAttr>> graph_memory(Session& session, int device,
                                                            hipGraphMemAttributeType attribute, const void* value) {
  constexpr std::array kAttributes = {hipMemPoolAttrUsedMemCurrent, hipMemPoolAttrUsedMemHigh,
                                      hipMemPoolAttrReservedMemCurrent, hipMemPoolAttrReservedMemHigh};
  HFB_TRY(const Context* context, session.context(device));
  const std::size_t index = attribute;
  HFB_CHECK(require(value && index < kAttributes.size(), "the value is null, or the attribute is unknown"));
  return std::pair(&up_to_date(session, *context->graph_pool), kAttributes.at(index));
}

}  // namespace

hipError_t hipMallocAsync(void** pointer, size_t size, hipStream_t stream) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto target, session.stream(stream));
    return allocate_from(session, pointer, size, *session.current_pool(target->context()), *target);
  });
}

hipError_t hipMallocFromPoolAsync(void** pointer, size_t size, hipMemPool_t pool, hipStream_t stream) {
  const auto body = [&](Session& session, MemoryPool& found) -> Status {
    HFB_TRY(const auto target, session.stream(stream));
    return allocate_from(session, pointer, size, found, *target);
  };
  return entry(__func__, on_pool(pool, body));
}

hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t* pool, int device) {
  return query_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Context* context, session.context(device));
    return store(pool, context->default_pool->handle);
  });
}

hipError_t hipDeviceGetMemPool(hipMemPool_t* pool, int device) {
  return query_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Context* context, session.context(device));
    return store(pool, session.current_pool(*context)->handle);
  });
}

hipError_t hipDeviceSetMemPool(int device, hipMemPool_t pool) {
  const auto body = [&](Session& session, MemoryPool& found) -> Status {
    HFB_TRY(Context * context, session.context(device));
    if (&found.device != &context->device()) return refuse(hipErrorInvalidDevice, "the pool belongs to another device");
    context->current_pool = pool;
    return {};
  };
  return entry(__func__, on_pool(pool, body));
}

hipError_t hipMemPoolCreate(hipMemPool_t* pool, const hipMemPoolProps* properties) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(pool && properties, "a pointer is null"));
    const bool is_uncached = properties->allocType == hipMemAllocationTypeUncached;
    HFB_CHECK(require(is_uncached || properties->allocType == hipMemAllocationTypePinned, "allocType is unknown"));
    HFB_TRY(Device * device, device_at(session, properties->location));
    if (properties->handleTypes != hipMemHandleTypeNone) {
      return fail(Errc::unsupported, "a pool cannot be shared with another process");
    }
    const auto made = std::make_shared<MemoryPool>(*device, properties->maxSize,
                                                   is_uncached ? Coherence::uncached : Coherence::usual);
    return store(pool, made->handle = session.pools.add(made));
  });
}

// Its allocations stay valid until they are freed.
hipError_t hipMemPoolDestroy(hipMemPool_t pool) {
  const auto body = [&](Session& session, MemoryPool& found) -> Status {
    HFB_CHECK(
        require(&found != session.context_of(found.device).default_pool.get(), "the default pool cannot be destroyed"));
    HFB_CHECK(session.pools.remove(pool));
    HFB_CHECK(found.set_attribute(hipMemPoolAttrReleaseThreshold, 0));
    up_to_date(session, found).trim(0);
    return {};
  };
  return cleanup_entry(__func__, on_pool(pool, body));
}

hipError_t hipMemPoolTrimTo(hipMemPool_t pool, size_t size) {
  const auto body = [&](Session& session, MemoryPool& found) {
    up_to_date(session, found).trim(size);
    return Status();
  };
  return cleanup_entry(__func__, on_pool(pool, body));
}

hipError_t hipMemPoolGetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value) {
  const auto body = [&](Session& session, MemoryPool& found) -> Status {
    HFB_TRY(const std::uint64_t answer, up_to_date(session, found).attribute(attribute));
    if (is_switch(attribute)) return store(static_cast<int*>(value), static_cast<int>(answer));
    return store(static_cast<std::uint64_t*>(value), answer);
  };
  return entry(__func__, on_pool(pool, body));
}

hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value) {
  const auto body = [&](Session&, MemoryPool& found) -> Status {
    HFB_CHECK(require(value, "the value is null"));
    const std::uint64_t number =
        is_switch(attribute) ? *static_cast<unsigned*>(value) : *static_cast<std::uint64_t*>(value);
    HFB_CHECK(found.set_attribute(attribute, number));
    if (attribute == hipMemPoolAttrReleaseThreshold) found.trim(number);
    return {};
  };
  return entry(__func__, on_pool(pool, body));
}

// A driver maps memory for reading and writing alike, so that is what a device gets if it asks for either.
hipError_t hipMemPoolGetAccess(hipMemAccessFlags* flags, hipMemPool_t pool, hipMemLocation* location) {
  const auto body = [&](Session& session, MemoryPool& found) -> Status {
    HFB_CHECK(require(location, "the location is null"));
    HFB_TRY(Device * user, device_at(session, *location));
    const bool has_access = user == &found.device || found.peers().contains(user);
    return store(flags, has_access ? hipMemAccessFlagsProtReadWrite : hipMemAccessFlagsProtNone);
  };
  return entry(__func__, on_pool(pool, body));
}

hipError_t hipMemPoolSetAccess(hipMemPool_t pool, const hipMemAccessDesc* list, size_t count) {
  const auto body = [&](Session& session, MemoryPool& found) -> Status {
    HFB_CHECK(require(list, "the list is null"));
    for (const hipMemAccessDesc& access : std::span(list, count)) {
      HFB_TRY(Device * user, device_at(session, access.location));
      HFB_CHECK(set_access(found, *user, access.flags));
    }
    return {};
  };
  return entry(__func__, on_pool(pool, body));
}

hipError_t hipDeviceGetGraphMemAttribute(int device, hipGraphMemAttributeType attribute, void* value) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto asked, graph_memory(session, device, attribute, value));
    HFB_TRY(*static_cast<std::uint64_t*>(value), asked.first->attribute(asked.second));
    return {};
  });
}

hipError_t hipDeviceSetGraphMemAttribute(int device, hipGraphMemAttributeType attribute, void* value) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto asked, graph_memory(session, device, attribute, value));
    return asked.first->set_attribute(asked.second, *static_cast<std::uint64_t*>(value));
  });
}

// A node's memory goes with the last graph that has the node, so only what was waiting for a stream is left to release.
hipError_t hipDeviceGraphMemTrim(int device) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(Context * context, session.context(device));
    context->pending_frees.collect();
    return {};
  });
}
