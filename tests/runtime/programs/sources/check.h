// What the test programs check with. A failure prints its line and the runtime's explanation, and exits with 1.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hip/hip_runtime_api.h"
#include "hip_fatbin.h"

static inline void check_failed(const char* file, int line, const char* condition) {
  printf("%s:%d: not true: %s\n%s\n", file, line, condition, hfb_last_error());
  fflush(stdout);
  _Exit(1);
}

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
#define OK(call) CHECK((call) == hipSuccess)

static inline hfb_counters counters(void) {
  hfb_counters totals = {sizeof totals};
  CHECK(hfb_get_counters(&totals) == HFB_OK);
  return totals;
}
