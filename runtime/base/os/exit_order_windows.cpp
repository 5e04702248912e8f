// Nothing needs moving here: a DLL's static objects are destroyed as it is detached, after the program's.
#include "runtime/base/os/exit_order.h"

namespace hfb {

DriverLoading::DriverLoading() = default;
void DriverLoading::count_new_libraries() const { static_cast<void>(loaded_before_); }
void count_as_program(const void*) {}

}  // namespace hfb
