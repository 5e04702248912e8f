// Later releases of ROCr and of the Level Zero loader than Debian's, which `./dev test --full` fetches.
#include <hsa/amd_hsa_queue.h>

#include "backends/hsa/api.h"
#include "tests/runtime/drivers/scenarios.h"

namespace hfb::test {
namespace {

Path loader() { return source_path(".toolchain/level-zero-1.33/lib"); }

TEST(FullReleases, HsaBackendCompilesAgainstTheHeadersOfRocr72) {
  REQUIRE_STACK(Stack::rocr_7_2);
  // As one unit, which is several times quicker.
  std::string unit;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("backends/hsa"))) {
    if (entry.path().extension() == ".cpp") unit += concat("#include \"", entry.path().string(), "\"\n");
  }
  unit += R"(
    static_assert(hfb::hsa::kAgentInfoMemoryAvailable == HSA_AMD_AGENT_INFO_MEMORY_AVAIL);
    static_assert(hfb::hsa::kAgentInfoTimestampFrequency == HSA_AMD_AGENT_INFO_TIMESTAMP_FREQUENCY);
    static_assert(hfb::hsa::kAgentInfoMemoryProperties == HSA_AMD_AGENT_INFO_MEMORY_PROPERTIES);
    static_assert(hfb::hsa::kAgentInfoXccCount == HSA_AMD_AGENT_INFO_NUM_XCC);
    static_assert(hfb::hsa::kSystemInfoExtensionMinorVersion == HSA_AMD_SYSTEM_INFO_EXT_VERSION_MINOR);
    static_assert(hfb::hsa::kPoolHasExtendedScope == HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_EXTENDED_SCOPE_FINE_GRAINED);
    static_assert(hfb::hsa::kAllocateContiguous == HSA_AMD_MEMORY_POOL_CONTIGUOUS_FLAG);
    static_assert(hfb::hsa::kAllocateExecutable == HSA_AMD_MEMORY_POOL_EXECUTABLE_FLAG);
    static_assert(hfb::hsa::kAllocateUncached == HSA_AMD_MEMORY_POOL_UNCACHED_FLAG);
    static_assert(hfb::hsa::kVersionWithUncachedFlag <= HSA_AMD_INTERFACE_VERSION_MINOR);
    static_assert(hfb::hsa::kPointerTypeReserved == HSA_EXT_POINTER_TYPE_RESERVED_ADDR);
    static_assert(hfb::hsa::kMemoryPropertyIsApu == HSA_AMD_MEMORY_PROPERTY_AGENT_IS_APU);
    static_assert(hfb::hsa::kMemoryErrorEvent == HSA_AMD_GPU_MEMORY_ERROR_EVENT);
    static_assert(offsetof(hsa_amd_event_t, hw_exception.agent) == offsetof(hsa_amd_event_t, memory_fault.agent));
    static_assert(offsetof(hsa_amd_event_t, memory_error.agent) == offsetof(hsa_amd_event_t, memory_fault.agent));
  )";
  // One binary serves every release, so what it reads from ROCr's queues must not have moved.
  unit += concat("static_assert(offsetof(amd_queue_t, group_segment_aperture_base_hi) == ",
                 offsetof(amd_queue_t, group_segment_aperture_base_hi), ");\n",
                 "static_assert(sizeof(hsa_amd_memory_pool_link_info_t) == ", sizeof(hsa_amd_memory_pool_link_info_t),
                 ");\n");
  const TempDir folder;
  write_file(folder / "unit.cpp", unit);
  // Only these, and not the headers of that root's C library.
  create_directory_symlink(stack_prefix(Stack::rocr_7_2) / "include/hsa", folder / "hsa");
  const Outcome outcome = run({"g++", "-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-Wconversion", "-Werror",
                               "-Wno-missing-field-initializers", "-Wno-subobject-linkage", "-isystem", folder.path(),
                               "-I", source_path(""), folder / "unit.cpp"});
  EXPECT_TRUE(outcome.ok()) << outcome;
}

TEST(FullReleases, LevelZeroBackendRunsUnderLoader133) {
  REQUIRE_TOOL(loader() / "libze_loader.so.1");
  REQUIRE_BACKEND(TestBackend::level_zero);
  Environment machine = {{"LD_LIBRARY_PATH", loader()}, {"ZE_CPU_SECOND_DEVICE", "peer"}};
  for (const char* scenario : {"copies", "streams", "peers", "kernels", "refusal"}) {
    EXPECT_THAT(run_scenario(scenario, TestBackend::level_zero, machine), Says("done\n"));
  }
  // A program that returns from `main` has the loader's destructors to get through.
  machine["LD_DEBUG"] = "libs";
  const Outcome outcome = run({build_path("tests/device/device_cases"), "Ordering.EventsPassWorkBetweenStreams"},
                              {on_rig(TestBackend::level_zero, machine)});
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_THAT(outcome.err, testing::ContainsRegex("calling init: [^\n]*1.33/lib/[./]*libze_validation_layer"));
}

}  // namespace
}  // namespace hfb::test
