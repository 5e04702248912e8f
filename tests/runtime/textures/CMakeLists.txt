hfb_add_test(textures_test SOURCES textures_test.cpp LIBRARIES hfb_test_programs DEPENDS hip-fatbin hfb_sim_kfd)
