/* Makes a program out of what is otherwise a DLL. */
#include "say.h"

void run(void);

int main(void) {
  run();
  hfb_counters totals = {sizeof totals};
  CHECK(hfb_get_counters(&totals) == HFB_OK);
  say("calls %d, registered %d\n", (int)totals.register_calls, (int)totals.fat_binaries_registered);
  return 0;
}
