hfb_add_test(package_test SOURCES package_test.cpp DEPENDS hip-fatbin hip_fatbin_forward hfb_sim_amd_gpu)
