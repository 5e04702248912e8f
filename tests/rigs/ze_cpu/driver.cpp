#include "tests/rigs/ze_cpu/driver.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "backends/opencl/backend.h"
#include "backends/opencl/exit_guard.h"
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

const Region* Driver::region_at(const void* address) const {
  const auto after = regions.upper_bound(address_of(address));
  if (after == regions.begin()) return nullptr;
  const Region& region = std::prev(after)->second;
  return contains(region.bytes, address) ? &region : nullptr;
}

void Driver::wake_lists() const {
  for (CommandList* list : busy_lists) list->wake();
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
