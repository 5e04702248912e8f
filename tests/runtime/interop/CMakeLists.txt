# HIP beside a program's own calls to the driver, and beside SYCL.
hfb_add_test(interop_test SOURCES native_test.cpp LIBRARIES hfb_test_binaries DEPENDS hfb_ze_cpu_driver)
hfb_add_test(interop_full_test SOURCES sycl_test.cpp LIBRARIES hfb_test_binaries DEPENDS hfb_ze_cpu_driver FULL)
