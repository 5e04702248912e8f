# Stand-ins for hardware and for a faulty runtime. They are built for tests and benchmarks, and never installed.
add_subdirectory(amd_gpu)
add_subdirectory(broken_runtime)
add_subdirectory(comgr)
add_subdirectory(interposer)
add_subdirectory(ze_cpu)

# Their files give one name to different things, so they cannot be compiled in batches.
set_target_properties(hfb_sim_core hfb_ze_cpu_driver PROPERTIES UNITY_BUILD OFF)
