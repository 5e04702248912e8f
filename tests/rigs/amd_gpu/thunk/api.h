// The thunk's own declarations, which are all that this library exports.
#pragma once

#pragma GCC visibility push(default)
#if __has_include(<hsakmt/hsakmt.h>)
#include <hsakmt/hsakmt.h>
#else
#include <hsakmt.h>
#endif
#pragma GCC visibility pop
