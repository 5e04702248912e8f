// Every function in the Level Zero backend's table.
#include "backends/level_zero/api.h"
#include "tests/rigs/interposer/interposer.h"

#define HFB_WRAP(name) \
  HFB_INTERPOSE(ze_result_t, name, reinterpret_cast<decltype(&name)>(hfb::interposer::real_function(#name)))
HFB_LEVEL_ZERO_FUNCTIONS(HFB_WRAP)
