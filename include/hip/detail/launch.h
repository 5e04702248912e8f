// Launching without the <<<...>>> syntax.
#ifndef HIP_DETAIL_LAUNCH_H
#define HIP_DETAIL_LAUNCH_H

// Shields the commas in a template kernel's name.
#define HIP_KERNEL_NAME(...) __VA_ARGS__

// clang-format off
#define hipLaunchKernelGGL(kernel, grid, block, shared_size, stream, ...)     \
  do {                                                                        \
    (kernel)<<<(grid), (block), (shared_size), (stream)>>>(__VA_ARGS__);      \
  } while (false)
// clang-format on

#endif
