# These run on both stand-ins.
add_library(amd_gpu_cases OBJECT machine.cpp misuse_test.cpp queues_test.cpp)
target_link_libraries(amd_gpu_cases PUBLIC hfb_test_support hsa-runtime64)

# kfd_test.cpp runs this program's tests on a newer ROCr.
add_executable(amd_gpu_kfd_cases kfd_cases.cpp)
target_link_libraries(amd_gpu_kfd_cases PRIVATE amd_gpu_cases GTest::gtest_main)

hfb_add_test(amd_gpu_test
  SOURCES amd_hip_test.cpp instructions_test.cpp kfd_test.cpp
  LIBRARIES amd_gpu_cases
  DEPENDS amd_gpu_kfd_cases hfb_sim_kfd)
target_compile_options(amd_gpu_test PRIVATE -ffp-contract=off)
# The test calls only ROCr. With the simulator loaded first, ROCr's need for the thunk is already met.
target_link_libraries(amd_gpu_test PRIVATE -Wl,--push-state,--no-as-needed hfb_sim_amd_gpu -Wl,--pop-state)

hfb_add_test(amd_gpu_opcodes_test SOURCES opcodes_test.cpp LIBRARIES hfb_sim_core)
