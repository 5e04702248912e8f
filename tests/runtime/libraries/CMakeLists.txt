# The tests compile the programs of this folder, whose headers may be fetched after CMake has run.
hfb_add_test(hfb_library_tests SOURCES libraries_test.cpp llama_test.cpp tiny_model.cpp
  DEPENDS hip-fatbin hfb_compat_6 hfb_compat_7 hfb_sim_kfd FULL)
hfb_add_test(hfb_package_tests SOURCES imports_test.cpp own_tests_test.cpp rocblas_test.cpp
  DEPENDS hfb_compat_6 hfb_compat_7 hfb_sim_kfd PROGRAMS)
