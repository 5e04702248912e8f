/* As tally.hip, for OpenMP. It returns -1 if the region ran on the host. */
#pragma omp declare target
static int tally = FIRST;
#pragma omp end declare target

int ENTRY(int amount) {
  int sum = 0;
#pragma omp target map(from : sum)
  sum = tally += amount;
  return tally == FIRST ? sum : -1;
}
