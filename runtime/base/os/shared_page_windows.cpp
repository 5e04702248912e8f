#include <process.h>

#include "runtime/base/os/shared_page.h"

namespace hfb {

std::uint32_t process_id() { return static_cast<std::uint32_t>(_getpid()); }

bool SharedPage::exists() { return false; }

Result<std::unique_ptr<SharedPage>> SharedPage::create() {
  return fail(Errc::unsupported, "on Windows, nothing can be shared with another process");
}

Result<std::unique_ptr<SharedPage>> SharedPage::open(Number) { return create(); }

SharedPage::~SharedPage() = default;

bool SharedPage::is_shared() const { return start != nullptr; }

}  // namespace hfb
