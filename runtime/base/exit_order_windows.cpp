// Nothing needs moving here: a DLL's static objects are destroyed as it is detached, after the program's.
#include "runtime/base/exit_order.h"

namespace hfb {

DriverLoading::DriverLoading() = default;
DriverLoading::~DriverLoading() = default;

}  // namespace hfb
