hfb_add_test(hfb_unit_tests
  SOURCES base_test.cpp bundle_test.cpp code_object_test.cpp device_printf_test.cpp hip_state_test.cpp
    layers_test.cpp registry_test.cpp selection_test.cpp stream_test.cpp
  LIBRARIES hfb_hip hfb_core hfb_backends hfb_registry hfb_hsa hfb_test_bundles hfb_test_programs)
