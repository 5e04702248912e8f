// What the test programs check with. A failure prints its line and the runtime's explanation, and exits with 1.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hip/hip_runtime_api.h"
#include "hip_fatbin.h"

#define CHECK(condition)                                                                     \
  do {                                                                                       \
    if (!(condition)) {                                                                      \
      printf("%s:%d: not true: %s\n%s\n", __FILE__, __LINE__, #condition, hfb_last_error()); \
      fflush(stdout);                                                                        \
      _Exit(1);                                                                              \
    }                                                                                        \
  } while (0)
#define OK(call) CHECK((call) == hipSuccess)

static inline hfb_counters counters(void) {
  hfb_counters totals = {sizeof totals};
  CHECK(hfb_get_counters(&totals) == HFB_OK);
  return totals;
}
