# Stand-ins for hardware. They are built for tests and benchmarks, and never installed.
add_subdirectory(amd_gpu)
add_subdirectory(ze_cpu)
