// Outside judges of the device suite's SPIR-V: the Khronos validator and Intel's real driver.
#include <gmock/gmock.h>

#include <cstdlib>

#include "backends/level_zero/backend.h"
#include "backends/spirv/rewrite.h"
#include "tests/device/suite.h"
#include "tests/runtime/programs/spirv/support.h"
#include "tests/runtime/spirv/spirv_tools.h"
#include "tests/support/intel_chips.h"

namespace hfb::test {
namespace {

Path device_cases() { return build_path("tests/device/device_cases"); }

Path intel_cases() { return build_path("tests/runtime/programs/spirv/intel_cases"); }

// No kernel runs, so values are wrong. With this a case goes on regardless, and makes all its calls.
constexpr std::pair<const char*, const char*> kCallsOnly = {"DEVICE_CASES_IGNORE_VALUES", "1"};

// All but the cases where the device's own work decides what a call answers, or whether it returns.
std::vector<std::string> cases_that_need_no_execution() {
  std::vector<std::string> names = list_cases(device_cases());
  std::erase(names, "Groups.GridThatWasNotLaunchedToSynchroniseFailsAndSaysWhy");
  std::erase(names, "Words.WriteFollowsItsStreamsWorkAndReleasesAnotherStream");
  return names;
}

// The driver of 2022, on a chip with doubles.
Environment skylake() { return capture_environment("skl", build_path("test-cache/hip-fatbin")); }

TEST(DeviceSuiteSpirv, EveryRewrittenModuleIsValid) {
  const std::string program = read_file(device_cases());
  const std::vector<Bytes> images = spirv_images_in(program);
  ASSERT_FALSE(images.empty());
  for (const Bytes image : images) {
    for (const spirv::Flavour flavour :
         {spirv::Flavour::portable, spirv::Flavour::without_doubles, spirv::Flavour::opencl_cpu}) {
      const auto rewritten = spirv::rewrite(image, flavour);
      ASSERT_TRUE(rewritten) << rewritten.error().message;
      EXPECT_EQ(objections_to(rewritten->words), "");
      // Only code for a GPU is ever stored rewritten, and so met again.
      if (flavour == spirv::Flavour::opencl_cpu) continue;
      EXPECT_TRUE(spirv::rewrite(rewritten->bytes(), flavour)->words == rewritten->words);
    }
  }
}

TEST(DeviceSuiteSpirv, IntelsDriverAcceptsEveryKernelAndVariable) {
  REQUIRE_INTEL_DRIVER();
  const std::string program = read_file(device_cases());
  const std::vector<Bytes> images = spirv_images_in(program);
  ASSERT_FALSE(images.empty());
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

TEST(DeviceSuiteSpirv, IntelsDriverAcceptsTheCallsOfEveryCase) {
  REQUIRE_INTEL_DRIVER();
  Environment environment = skylake();
  environment.insert(kCallsOnly);
  for (const std::string& name : cases_that_need_no_execution()) {
    const Outcome outcome = run({device_cases(), name}, {environment});
    EXPECT_TRUE(outcome.ok()) << outcome;
  }
}

// The cases of intel/ that need neither the test driver nor a second GPU.
std::vector<std::string> cases_for_one_real_gpu() {
  std::vector<std::string> names = list_cases(intel_cases());
  std::erase_if(names,
                [](const std::string& name) { return name.starts_with("Rig.") || name.starts_with("TwoGpus."); });
  return names;
}

constexpr const char* kLaunchOfDoubles = "Doubles.KernelWithThemLaunchesOrSaysWhyNot";

TEST(IntelsDriverOf2022, ArcCardTakesHighPointersDoublesAndRegisteredMemory) {
  REQUIRE_INTEL_DRIVER();
  Environment environment = capture_environment("dg2", build_path("test-cache/hip-fatbin"));
  environment.insert({kCallsOnly, {"HardwareInfoOverride", "2x4x16"}});
  environment["ZE_ENABLE_VALIDATION_LAYER"] = "0";  // it refuses Intel's own flag for mapping memory
  for (const std::string& name : cases_for_one_real_gpu()) {
    const Outcome outcome = run({intel_cases(), name}, {environment});
    EXPECT_TRUE(outcome.ok()) << outcome;
  }
  EXPECT_EQ(must_run({intel_cases(), kLaunchOfDoubles}, {environment}), "launched\n");
}

// Without the flag for emulation, this compiler refuses any double.
TEST(IntelsDriverOf2022, ModulesBuildOnceTheirKernelsWithDoublesAreDropped) {
  REQUIRE_INTEL_DRIVER();
  const TempDir folder;
  const auto builds = [&](const spirv::Rewritten& module) {
    write_file(folder / "module.spv", as_text(module.bytes()));
    return run({"ocloc", "compile", "-spirv_input", "-file", "module.spv", "-device", "tgllp"},
               {.directory = folder.path()})
        .ok();
  };
  const std::string program = read_file(intel_cases());
  int with_doubles = 0;
  for (const Bytes image : spirv_images_in(program)) {
    const spirv::Rewritten whole = *spirv::rewrite(image);
    if (!whole.uses_doubles) continue;
    ++with_doubles;
    EXPECT_FALSE(builds(whole));
    EXPECT_TRUE(builds(*spirv::rewrite(image, spirv::Flavour::without_doubles)));
  }
  EXPECT_EQ(with_doubles, 1);
}

class IntelsCurrentDriver : public testing::TestWithParam<std::string> {};

// An integrated chip, Arc A, Arc B and Max.
INSTANTIATE_TEST_SUITE_P(, IntelsCurrentDriver, testing::Values("adlp", "dg2", "bmg", "pvc"),
                         [](const auto& chip) { return chip.param; });

TEST_P(IntelsCurrentDriver, NoCallOfTheDeviceSuiteFails) {
  REQUIRE_STACK(Stack::intel);
  const auto run_on_chip = [](const Path& program, const std::string& name) {
    const Outcome outcome =
        run(on_intel_chip(GetParam(), {program, name},
                          {kCallsOnly, {"ZE_ENABLE_VALIDATION_LAYER", "1"}, {"ZE_ENABLE_PARAMETER_VALIDATION", "1"}}));
    EXPECT_TRUE(outcome.ok()) << outcome;
    return outcome.out;
  };
  for (const std::string& name : cases_that_need_no_execution()) run_on_chip(device_cases(), name);
  for (const std::string& name : cases_for_one_real_gpu()) run_on_chip(intel_cases(), name);
  EXPECT_EQ(run_on_chip(intel_cases(), kLaunchOfDoubles), "launched\n");
}

}  // namespace
}  // namespace hfb::test
