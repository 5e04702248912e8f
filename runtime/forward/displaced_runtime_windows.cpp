#include "runtime/forward/displaced_runtime.h"

namespace hfb::forward {

// Every import names its DLL, so neither runtime can take a call that was meant for the other.
void warn_of_amds_runtime() noexcept {}

}  // namespace hfb::forward
