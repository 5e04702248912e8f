// Both halves as one file, for builds without -fgpu-rdc.
#include "account_kernel.hip"
#include "account_state.hip"
