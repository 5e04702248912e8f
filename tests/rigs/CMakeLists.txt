# Stand-ins for hardware and for a faulty runtime. They are built for tests and benchmarks, and never installed.
add_subdirectory(amd_gpu)
add_subdirectory(broken_runtime)
add_subdirectory(interposer)
add_subdirectory(ze_cpu)
