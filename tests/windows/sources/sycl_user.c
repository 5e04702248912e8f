/* Calls into the SYCL runtime, as any SYCL code does. */
#include "say.h"

void sycl_submit(void);

EXPORTED void run(void) { sycl_submit(); }
