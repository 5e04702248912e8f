// libhip_fatbin replaces AMD's HIP. With both in a process, each call goes to whichever comes first.
#pragma once

namespace hfb::forward {

// Warns if AMD's runtime is loaded, once in a process. It does not take the lock that the dynamic loader holds while it
// runs constructors.
void warn_of_amds_runtime() noexcept;

}  // namespace hfb::forward
