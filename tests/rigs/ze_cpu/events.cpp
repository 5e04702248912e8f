// Events and their pools.
#include <algorithm>

#include "tests/rigs/ze_cpu/driver.h"

struct _ze_event_pool_handle_t {
  ze_driver_handle_t driver;
  bool host_visible;
  std::vector<ze_event_handle_t> slots;
};

namespace hfb::ze_cpu {
namespace {

ze_result_t create_pool(ze_context_handle_t context, const ze_event_pool_desc_t* description, std::uint32_t,
                        ze_device_handle_t*, ze_event_pool_handle_t* out) {
  *out = new _ze_event_pool_handle_t{context->driver, (description->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE) != 0,
                                     std::vector<ze_event_handle_t>(description->count)};
  return ZE_RESULT_SUCCESS;
}

ze_result_t destroy_pool(ze_event_pool_handle_t pool) {
  require(std::ranges::none_of(pool->slots, std::identity()), "an event pool was destroyed before its events");
  delete pool;
  return ZE_RESULT_SUCCESS;
}

ze_result_t create_event(ze_event_pool_handle_t pool, const ze_event_desc_t* description, ze_event_handle_t* out) {
  const std::lock_guard lock(driver().mutex);
  require(description->index < pool->slots.size() && !pool->slots[description->index], "an event's index is not free");
  *out = pool->slots[description->index] =
      new _ze_event_handle_t{{}, pool, pool->driver, description->signal, description->wait};
  return ZE_RESULT_SUCCESS;
}

ze_result_t destroy_event(ze_event_handle_t event) {
  const std::lock_guard lock(driver().mutex);
  require(event->users == 0, "an event was destroyed while a command refers to it");
  *std::ranges::find(event->pool->slots, event) = nullptr;
  delete event;
  return ZE_RESULT_SUCCESS;
}

ze_result_t set_event(ze_event_handle_t event) {
  const std::lock_guard lock(driver().mutex);
  driver().set_event(event);
  return ZE_RESULT_SUCCESS;
}

ze_result_t reset_event(ze_event_handle_t event) {
  const std::lock_guard lock(driver().mutex);
  require(event->users == 0, "an event was reset while a command refers to it");
  require(!event->holds_output, "an event was reset before the host had found it set, so a kernel's output is lost");
  event->is_set = event->is_awaited = false;
  return ZE_RESULT_SUCCESS;
}

ze_result_t wait_for_event(ze_event_handle_t event, std::uint64_t nanoseconds) {
  require(event->pool->host_visible || (nanoseconds == 0 && driver().serves_sycl),
          "the host looked at an event that is not visible to it");
  require(nanoseconds == 0 || (event->signal_scope & ZE_EVENT_SCOPE_FLAG_HOST),
          "the host waited for an event that does not flush the device's caches for it");
  std::unique_lock lock(driver().mutex);
  event->is_awaited |= !event->is_set && nanoseconds > 0;
  if (driver().wait(lock, nanoseconds, [&] { return event->is_set; })) event->holds_output = false;
  return event->is_set ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

}  // namespace
}  // namespace hfb::ze_cpu

using namespace hfb::ze_cpu;

HFB_ZE_TABLE(EventPool, ze_event_pool_dditable_t) {
  table.pfnCreate = create_pool;
  table.pfnDestroy = destroy_pool;
}

HFB_ZE_TABLE(Event, ze_event_dditable_t) {
  table.pfnCreate = create_event;
  table.pfnDestroy = destroy_event;
  table.pfnHostSignal = set_event;
  table.pfnHostReset = reset_event;
  table.pfnHostSynchronize = wait_for_event;
  table.pfnQueryStatus = [](ze_event_handle_t event) { return wait_for_event(event, 0); };
}
