/* Prints "42 40" if the region ran on a device, with its own copy of the variable. */
int printf(const char*, ...);

#pragma omp declare target
int base = 40;
#pragma omp end declare target

int main(void) {
  int answer = 0;
#pragma omp target map(tofrom : answer)
  {
    answer = base + 2;
    base = 0;
  }
  return printf("%d %d\n", answer, base) < 0;
}
