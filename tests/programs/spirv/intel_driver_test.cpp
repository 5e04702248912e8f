// Outside judges of the device suite's SPIR-V: the Khronos validator and Intel's real driver.
#include <gmock/gmock.h>

#include <cstdlib>

#include "backends/level_zero/backend.h"
#include "backends/spirv/rewrite.h"
#include "tests/device/suite.h"
#include "tests/programs/spirv/support.h"
#include "tests/spirv/spirv_tools.h"

namespace hfb::test {
namespace {

Path device_cases() { return build_path("tests/device/device_cases"); }

// A chip with doubles.
Environment skylake() { return capture_environment("skl", build_path("test-cache/hip-fatbin")); }

TEST(DeviceSuiteSpirv, EveryRewrittenModuleIsValid) {
  const std::string program = read_file(device_cases());
  const std::vector<Bytes> images = spirv_images_in(program);
  REQUIRE_THAT(!images.empty(), "the device suite was built without SPIR-V");
  for (const Bytes image : images) {
    for (const spirv::Flavour flavour : {spirv::Flavour::portable, spirv::Flavour::opencl_cpu}) {
      const auto rewritten = spirv::rewrite(image, flavour);
      ASSERT_TRUE(rewritten) << rewritten.error().message;
      EXPECT_EQ(objections_to(rewritten->words), "");
      EXPECT_TRUE(spirv::rewrite(rewritten->bytes(), flavour)->words == rewritten->words);
    }
  }
}

TEST(DeviceSuiteSpirv, IntelsDriverAcceptsEveryKernelAndVariable) {
  REQUIRE_INTEL_DRIVER();
  const std::string program = read_file(device_cases());
  const std::vector<Bytes> images = spirv_images_in(program);
  REQUIRE_THAT(!images.empty(), "the device suite was built without SPIR-V");
  for (const auto& [name, value] : skylake()) setenv(name.c_str(), value.c_str(), 1);
  const auto backend = level_zero::open_backend();
  ASSERT_TRUE(backend) << backend.error().message;

  for (const Bytes image : images) {
    const auto module = (*backend)->devices().front()->load({Architecture::spirv, image});
    EXPECT_TRUE(module) << module.error().message;
    if (!module) continue;
    const spirv::Rewritten described = *spirv::rewrite(image);
    for (const auto& [name, signature] : described.signatures) {
      const auto kernel = (*module)->kernel(name);
      EXPECT_TRUE(kernel) << name << ": " << kernel.error().message;
    }
    for (const auto& [name, variable] : described.variables) {
      const auto bytes = (*module)->variable(name);
      EXPECT_TRUE(bytes) << bytes.error().message;
    }
  }
}

// No kernel runs, so a case stops at the first value that it checks. No call may fail before then.
TEST(DeviceSuiteSpirv, IntelsDriverAcceptsTheCallsOfEveryCase) {
  REQUIRE_INTEL_DRIVER();
  REQUIRE_THAT(!spirv_images_in(read_file(device_cases())).empty(), "the device suite was built without SPIR-V");
  constexpr int kWrongValue = 1;
  for (const std::string& name : list_cases(device_cases())) {
    const Outcome outcome = run({device_cases(), name}, {skylake()});
    EXPECT_THAT(outcome.status, testing::AnyOf(0, kWrongValue)) << outcome;
  }
}

}  // namespace
}  // namespace hfb::test
