#include "tests/rigs/ze_cpu/driver.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "backends/opencl/backend.h"
#include "backends/opencl/exit_guard.h"
#include "runtime/base/settings.h"
#include "tests/rigs/ze_cpu/command_list.h"

namespace hfb::ze_cpu {
namespace {

void report(std::string_view message) { std::fputs(concat("ze_cpu_driver: ", message, '\n').c_str(), stderr); }

// The engine waits at exit for the compiling that it knows of, so none may start afterwards. This is made after the
// engine's own guard, and so is destroyed before it.
struct ExitNotice {
  pid_t process = getpid();

  ~ExitNotice() {
    if (process != getpid()) return;  // in a forked child the lock may never be free
    const std::lock_guard lock(driver().mutex);
    driver().exiting = true;
  }
};

}  // namespace

void require(bool condition, std::string_view broken_rule) {
  if (condition) return;
  report(broken_rule);
  std::abort();
}

const Chip& chip() {
  static const Chip chosen = [] {
    const std::string name = setting("ZE_CPU_CHIP").value_or("max");
    require(name == "max" || name == "arc-a" || name == "arc-b", "ZE_CPU_CHIP is not max, arc-a or arc-b");
    if (name == "arc-a") return Chip{.id = 0x56a0};
    if (name == "arc-b") return Chip{.id = 0xe20b, .has_doubles = true, .has_host_atomics = true};
    return Chip{.id = 0x0bd5, .has_doubles = true};
  }();
  return chosen;
}

bool is_old_release() {
  static const bool is_old = setting("ZE_CPU_RELEASE") == "2022";
  return is_old;
}

void Driver::set_event(ze_event_handle_t event) {
  event->is_set = true;
  event->will_be_set = false;
  std::erase_if(stalls, [&](const Stall& stall) { return stall.event == event; });
  if (event->is_awaited) event_set.notify_all();
  wake_lists();
}

void Driver::wake_lists() const {
  for (CommandList* list : busy_lists) list->wake();
}

bool Driver::wait(std::unique_lock<std::mutex>& lock, std::uint64_t nanoseconds, const std::function<bool()>& is_over) {
  if (nanoseconds == 0 || is_over()) return is_over();
  constexpr std::uint64_t kAsGoodAsForever = std::uint64_t{1} << 60;
  ++waiting_threads;
  wake_lists();
  event_set.wait_for(lock, std::chrono::nanoseconds(std::min(nanoseconds, kAsGoodAsForever)), is_over);
  --waiting_threads;
  return is_over();
}

Driver& driver() {
  static Driver& never_destroyed = *new Driver;
  return never_destroyed;
}

ze_result_t initialize() {
  static const bool has_engine = [] {
    auto engine = opencl::open_backend();
    if (!engine) {
      report(engine.error().message);
      return false;
    }
    driver().engine = *std::move(engine);
    driver().cpu = driver().engine->devices().front();
    return true;
  }();
  if (!has_engine) return ZE_RESULT_ERROR_UNINITIALIZED;
  notice_exit_of_this_thread();
  return ZE_RESULT_SUCCESS;
}

void notice_exit_of_this_thread() {
  if (gettid() != getpid()) return;
  opencl::guard_exit_of_this_thread();
  thread_local const ExitNotice notice;
}

ze_result_t copy_out(Bytes content, std::size_t* size, void* out) {
  if (out) std::ranges::copy(content.first(std::min(*size, content.size())), static_cast<std::byte*>(out));
  *size = content.size();
  return ZE_RESULT_SUCCESS;
}

}  // namespace hfb::ze_cpu

const hfb::ze_cpu::Region* _ze_driver_handle_t::region_at(const void* address) const {
  const auto after = regions.upper_bound(hfb::address_of(address));
  if (after == regions.begin()) return nullptr;
  const hfb::ze_cpu::Region& region = std::prev(after)->second;
  return hfb::contains(region.bytes, address) ? &region : nullptr;
}

// How often Intel's driver would have flushed the last-level cache of an Arc A card. Tests find it with dlsym.
extern "C" ZE_DLLEXPORT std::uint64_t ze_cpu_cache_flushes() {
  const std::lock_guard lock(hfb::ze_cpu::driver().mutex);
  return hfb::ze_cpu::driver().cache_flushes;
}

// How many allocations, modules, kernels, events and lists there are.
extern "C" ZE_DLLEXPORT long ze_cpu_live_objects() { return hfb::ze_cpu::Counted::live; }
