#include <cxxabi.h>
#include <link.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <set>

#include "runtime/base/address_map.h"
#include "runtime/base/attempt.h"
#include "runtime/base/os/address_space.h"
#include "runtime/base/os/exit_handler_list.h"
#include "runtime/base/os/exit_order.h"
#include "runtime/base/os/module_walk_linux.h"

namespace hfb {
namespace {

// Each from the start of its first segment to the end of its last.
std::vector<Bytes> loaded_extents() {
  return collect_from_modules<Bytes>([](const dl_phdr_info& module, auto add) {
    std::uintptr_t start = UINTPTR_MAX;
    std::uintptr_t end = 0;
    for (const auto& header : std::span(module.dlpi_phdr, module.dlpi_phnum)) {
      if (header.p_type != PT_LOAD) continue;
      start = std::min(start, module.dlpi_addr + header.p_vaddr);
      end = std::max(end, module.dlpi_addr + header.p_vaddr + header.p_memsz);
    }
    if (start < end) add(Bytes(reinterpret_cast<const std::byte*>(start), end - start));
  });
}

struct DriverLibraries {
  std::mutex mutex;
  AddressMap<std::monostate> extents;
  std::set<const void*> in_programs;
  std::optional<ExitHandler> newest_when_ordered;
  std::atomic<bool> are_known = false;
  void (*announce)() = nullptr;
  std::set<const void*> announced;  // the modules that have a handler which calls `announce`
};

DriverLibraries& driver_libraries() {
  static DriverLibraries& never_destroyed = *new DriverLibraries;
  return never_destroyed;
}

// It stands in for a module's handle, and marks our own entry in the list.
constinit char announcer = 0;

void announce_for(const void* module) {
  abi::__cxa_atexit([](void*) { driver_libraries().announce(); }, nullptr, const_cast<void*>(module));
}

}  // namespace

DriverLoading::DriverLoading() {
  for (const Bytes extent : loaded_extents()) loaded_before_.insert(extent.data());
}

void DriverLoading::count_new_libraries() const {
  attempt("a look at the driver's libraries", [this] {
    const std::vector<Bytes> all = loaded_extents();
    const std::lock_guard lock(driver_libraries().mutex);
    for (const Bytes extent : all) {
      if (!loaded_before_.contains(extent.data())) driver_libraries().extents.insert(extent, {});
    }
  });
}

void count_as_driver(const void* address) {
  const std::vector<Bytes> all = loaded_extents();
  const std::lock_guard lock(driver_libraries().mutex);
  for (const Bytes extent : all) {
    if (contains(extent, address)) driver_libraries().extents.insert(extent, {});
  }
}

void count_as_program(const void* address) {
  const void* segment = loaded_segment_of(address).data();  // one for all of a library's fat binaries
  const std::lock_guard lock(driver_libraries().mutex);
  driver_libraries().in_programs.insert(segment);
}

void before_drivers_exit(void (*announce)()) {
  DriverLibraries& driver = driver_libraries();
  const std::lock_guard lock(driver.mutex);
  driver.announce = announce;
  announce_for(&announcer);
  driver.are_known = driver.extents.size() > 0;
}

void postpone_drivers_exit() {
  DriverLibraries& driver = driver_libraries();
  if (!driver.are_known) return;
  const std::lock_guard lock(driver.mutex);
  // One destructor can make a great many calls.
  if (newest_exit_handler(&announcer) == driver.newest_when_ordered) return;
  for (const void* address : std::exchange(driver.in_programs, {})) {
    if (const auto* found = driver.extents.find(address)) driver.extents.erase(*found);
  }
  const auto is_drivers = [&](const ExitHandler& handler) {
    return handler.kind == ExitHandler::Kind::cxa &&
           (handler.module == &announcer || driver.extents.find(handler.module));
  };
  // The loader chooses which library to finalise first, and then runs that one's handlers.
  for (const ExitHandler* handler : pending_exit_handlers(&announcer)) {
    if (is_drivers(*handler) && driver.announced.insert(handler->module).second) announce_for(handler->module);
  }
  // Another thread may add to the list meanwhile, but only behind these.
  const std::vector<ExitHandler*> places = pending_exit_handlers(&announcer);
  std::vector<ExitHandler> handlers;
  handlers.reserve(places.size());
  for (const ExitHandler* place : places) handlers.push_back(*place);
  if (!std::ranges::is_partitioned(handlers, is_drivers)) {
    std::ranges::stable_partition(handlers, is_drivers);
    for (std::size_t index = 0; index < places.size(); ++index) *places[index] = handlers[index];
  }
  if (!handlers.empty()) driver.newest_when_ordered = handlers.back();
}

}  // namespace hfb
