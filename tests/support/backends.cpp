#include "tests/support/backends.h"

#include "runtime/base/settings.h"
#include "runtime/base/text.h"

namespace hfb::test {
namespace {

Path simulator_folder() { return build_path("rigs/amd-gpu"); }
Path level_zero_driver() { return build_path("rigs/libze_cpu_driver.so"); }

Path engine_vendors() {
  return setting("OCL_ICD_VENDORS").value_or(source_path(".toolchain/pocl/etc/OpenCL/vendors").string());
}

std::optional<std::string> unless_built(const Path& rig) {
  if (exists(rig)) return std::nullopt;
  return rig.string() + " has not been built";
}

}  // namespace

std::string backend_name(TestBackend backend) {
  switch (backend) {
    case TestBackend::hsa: return "hsa";
    case TestBackend::level_zero: return "level-zero";
    case TestBackend::opencl: break;
  }
  return "opencl";
}

std::ostream& operator<<(std::ostream& stream, TestBackend backend) {
  return stream << (backend == TestBackend::level_zero ? "level_zero" : backend_name(backend));
}

Environment backend_environment(TestBackend backend) {
  Environment environment = {{"HIP_FATBIN_BACKEND", backend_name(backend)},
                             {"HIP_FATBIN_CACHE_DIR", build_path("test-cache/hip-fatbin")},
                             {"POCL_CACHE_DIR", build_path("test-cache/pocl")}};
  if (backend == TestBackend::hsa) {
    const std::optional<std::string> inherited = setting("LD_LIBRARY_PATH");
    environment["LD_LIBRARY_PATH"] = concat(simulator_folder().string(), inherited ? ":" + *inherited : "");
    environment["SIM_GPUS"] = "gfx906";
    environment["ROCM_PATH"] = "/nonexistent";  // or a ROCm in /opt would be preferred to the one that is meant
    return environment;
  }
  environment["OCL_ICD_VENDORS"] = engine_vendors();
  if (backend == TestBackend::level_zero) {
    environment["ZE_ENABLE_ALT_DRIVERS"] = level_zero_driver();
    environment["ZE_ENABLE_VALIDATION_LAYER"] = "1";
    environment["ZE_ENABLE_PARAMETER_VALIDATION"] = "1";
  }
  return environment;
}

Environment capture_environment(const std::string& chip, const Path& cache) {
  return {{"HIP_FATBIN_BACKEND", "level-zero"},    {"HIP_FATBIN_CACHE_DIR", cache}, {"ZE_ENABLE_VALIDATION_LAYER", "1"},
          {"ZE_ENABLE_PARAMETER_VALIDATION", "1"}, {"NEOReadDebugKeys", "1"},       {"SetCommandStreamReceiver", "1"},
          {"AUBDumpCaptureFileName", "/dev/null"}, {"ProductFamilyOverride", chip}};
}

Path toolchain_folder() { return source_path(".toolchain/bin"); }

std::optional<std::string> why_unavailable(TestBackend backend) {
  if (backend == TestBackend::hsa) return unless_built(simulator_folder() / "libhsakmt.so.1");
  if (!exists(engine_vendors()))
    return "the CPU engine is not installed; ./dev test installs it if micromamba is present";
  return backend == TestBackend::level_zero ? unless_built(level_zero_driver()) : std::nullopt;
}

}  // namespace hfb::test
