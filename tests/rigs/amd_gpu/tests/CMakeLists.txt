hfb_add_test(amd_gpu_test
  SOURCES amd_hip_test.cpp instructions_test.cpp machine.cpp misuse_test.cpp queues_test.cpp
  LIBRARIES hsa-runtime64
  DEPENDS hfb_sim_kfd)
target_compile_options(amd_gpu_test PRIVATE -ffp-contract=off)
# The test calls only ROCr. With the simulator loaded first, ROCr's need for the thunk is already met.
target_link_libraries(amd_gpu_test PRIVATE -Wl,--push-state,--no-as-needed hfb_sim_amd_gpu -Wl,--pop-state)

hfb_add_test(amd_gpu_opcodes_test SOURCES opcodes_test.cpp LIBRARIES hfb_sim_core)
