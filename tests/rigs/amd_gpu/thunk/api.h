// The thunk's own declarations, which are all that this library exports.
#pragma once

#pragma GCC visibility push(default)
#include <hsakmt.h>
#pragma GCC visibility pop
