/* Uses two linked accounts in turn, and prints their balances and how many fat binaries there are. */
#include "check.h"

int first(int amount);
int second(int amount);

int main(void) {
  CHECK(counters().modules_loaded == 0);
  printf("%d ", first(1));
  printf("%d ", second(2));
  printf("%d ", first(10));
  printf("%d ", second(20));
  printf("from %d\n", (int)counters().register_calls);
  return 0;
}
