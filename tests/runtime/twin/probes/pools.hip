// Stream-ordered memory pools.

#include "probe.h"

namespace {

constexpr hipMemPoolProps kProperties{hipMemAllocationTypePinned, hipMemHandleTypeNone, {hipMemLocationTypeDevice, 0}};

hipMemPool_t new_pool() {
  hipMemPool_t pool;
  must(hipMemPoolCreate(&pool, &kProperties));
  return pool;
}

void probe_pool_handles(const Fixtures& with) {
  const auto creation = [](const char* what, auto change) {
    hipMemPoolProps properties = kProperties;
    change(properties);
    PROBE(hipMemPoolCreate, what, out<hipMemPool_t>(), &properties);
  };
  creation("ordinary", [](auto&) {});
  creation("no type", [](auto& pool) { pool.allocType = hipMemAllocationTypeInvalid; });
  creation("no place", [](auto& pool) { pool.location.type = hipMemLocationTypeInvalid; });
  creation("device 2", [](auto& pool) { pool.location.id = 2; });
  creation("shareable", [](auto& pool) { pool.handleTypes = hipMemHandleTypePosixFileDescriptor; });
  PROBE(hipMemPoolCreate, "no result", nullptr, &kProperties);
  PROBE(hipMemPoolCreate, "no properties", out<hipMemPool_t>(), nullptr);

  const auto of_device = [](auto probe) {
    probe("ordinary", out<hipMemPool_t>(), 1);
    probe("no result", nullptr, 0);
    for (const auto& [what, device] : kBadDevices) probe(what, out<hipMemPool_t>(), device);
  };
  of_device(CALL(hipDeviceGetDefaultMemPool));
  of_device(CALL(hipDeviceGetMemPool));

  const hipMemPool_t pool = new_pool();
  PROBE(hipDeviceSetMemPool, "no pool", 0, nullptr);
  PROBE(hipDeviceSetMemPool, "another device's pool", 1, pool);
  PROBE(hipDeviceSetMemPool, "device 2", 2, pool);
  PROBE(hipDeviceSetMemPool, "ordinary", 0, pool);
  PROBE(hipMallocFromPoolAsync, "ordinary", out<void*>(), kSize, pool, with.stream);
  PROBE(hipMallocFromPoolAsync, "size 0", out<void*>(), 0, pool, with.stream);
  PROBE(hipMallocFromPoolAsync, "too large", out<void*>(), kTooLarge, pool, with.stream);
  PROBE(hipMallocFromPoolAsync, "no pool", out<void*>(), kSize, nullptr, with.stream);
  PROBE(hipMallocFromPoolAsync, "no result", nullptr, kSize, pool, with.stream);
  PROBE(hipMemPoolTrimTo, "ordinary", pool, 0);
  PROBE(hipMemPoolTrimTo, "no pool", nullptr, 0);
  PROBE(hipMemPoolDestroy, "current, and in use", pool);
  PROBE(hipMemPoolDestroy, "no pool", nullptr);
  hipMemPool_t current;
  must(hipDeviceGetMemPool(&current, 0));
  PROBE(hipMemPoolDestroy, "default pool", current);
}

void probe_pool_attributes(const Fixtures& with) {
  constexpr size_t kBlock = 2 << 20;
  const hipMemPool_t pool = new_pool();
  void* memory;
  must(hipMallocFromPoolAsync(&memory, kBlock, pool, with.stream));
  for (int number = 0; number <= 9; ++number) {
    const auto attribute = static_cast<hipMemPoolAttr>(number);
    PROBE(hipMemPoolGetAttribute, "attribute " + text_of(number), pool, attribute, out<uint64_t>());
    for (uint64_t value : {1, 0}) {
      PROBE(hipMemPoolSetAttribute, "attribute " + text_of(number) + " to " + text_of(value), pool, attribute, &value);
    }
    PROBE(hipMemPoolGetAttribute, "attribute " + text_of(number) + " once set", pool, attribute, out<uint64_t>());
  }
  PROBE(hipMemPoolGetAttribute, "no result", pool, hipMemPoolAttrReleaseThreshold, nullptr);
  PROBE(hipMemPoolSetAttribute, "no value", pool, hipMemPoolAttrReleaseThreshold, nullptr);
  must(hipFreeAsync(memory, with.stream));
  PROBE(hipMemPoolGetAttribute, "used after a free", pool, hipMemPoolAttrUsedMemCurrent, out<uint64_t>());

  const auto access = [&](const std::string& what, hipMemLocation place, int flags) {
    const hipMemAccessDesc wanted{place, static_cast<hipMemAccessFlags>(flags)};
    PROBE(hipMemPoolSetAccess, what, pool, &wanted, 1);
    PROBE(hipMemPoolGetAccess, what, out<hipMemAccessFlags>(), pool, &place);
  };
  access("own device, none", {hipMemLocationTypeDevice, 0}, hipMemAccessFlagsProtNone);
  access("unknown flags", {hipMemLocationTypeDevice, 1}, 4);
  access("peer", {hipMemLocationTypeDevice, 1}, hipMemAccessFlagsProtReadWrite);
  access("device 2", {hipMemLocationTypeDevice, 2}, hipMemAccessFlagsProtReadWrite);
  access("no place", {hipMemLocationTypeInvalid, 0}, hipMemAccessFlagsProtReadWrite);
  PROBE(hipMemPoolSetAccess, "no list", pool, nullptr, 1);
}

void probe_graph_memory() {
  for (int number = 0; number <= 4; ++number) {
    const auto attribute = static_cast<hipGraphMemAttributeType>(number);
    PROBE(hipDeviceGetGraphMemAttribute, "attribute " + text_of(number), 0, attribute, out<uint64_t>());
    PROBE(hipDeviceSetGraphMemAttribute, "attribute " + text_of(number), 0, attribute, ignored<uint64_t>());
  }
  PROBE(hipDeviceGetGraphMemAttribute, "device 2", 2, hipGraphMemAttrUsedMemHigh, out<uint64_t>());
  PROBE(hipDeviceGraphMemTrim, "ordinary", 0);
  PROBE(hipDeviceGraphMemTrim, "device 2", 2);
}

}  // namespace

void probe_pools() {
  const Fixtures with;
  probe_pool_handles(with);
  probe_pool_attributes(with);
  probe_graph_memory();
}
