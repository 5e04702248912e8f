# The test builds probes/ itself, against headers that may be fetched only after CMake has configured.
hfb_add_test(twin_test FULL
  SOURCES allowances.cpp answers.cpp packets.cpp twin_test.cpp
  LIBRARIES hfb_format_elf
  DEPENDS hfb_compat_7 hfb_sim_kfd)
