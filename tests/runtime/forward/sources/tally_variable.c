/* OpenMP device code that needs no device runtime, which Debian does not build for AMD's GPUs. */
#pragma omp declare target
int tally = 100;
#pragma omp end declare target
