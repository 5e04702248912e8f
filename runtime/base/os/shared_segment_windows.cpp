#include <process.h>

#include "runtime/base/os/shared_segment.h"

namespace hfb {

std::uint32_t process_id() { return static_cast<std::uint32_t>(_getpid()); }

bool SharedSegment::exists() { return false; }

Result<std::unique_ptr<SharedSegment>> SharedSegment::create() {
  return fail(Errc::unsupported, "on Windows, nothing can be shared with another process");
}

Result<std::unique_ptr<SharedSegment>> SharedSegment::open(Number) { return create(); }

SharedSegment::~SharedSegment() {}

bool SharedSegment::is_alive(Number) { return false; }

}  // namespace hfb
