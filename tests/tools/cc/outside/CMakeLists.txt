# The tests compile the programs of this folder, whose headers may be fetched after CMake has run.
set(needed DEPENDS hip-fatbin hip_fatbin hfb_sim_amd_gpu hfb_ze_cpu_driver)
hfb_add_test(hfb_source_tests SOURCES sample_test.cpp ${needed} FULL)
hfb_add_test(hfb_large_source_tests SOURCES large_test.cpp ${needed} PROGRAMS)
