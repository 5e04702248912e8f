// Unchanged binaries on our libamdhip64, compared with AMD's runtime on the same simulator and with reference code.

#include <set>

#include "runtime/base/text.h"
#include "runtime/format/amdgpu/code_object_metadata.h"
#include "tests/runtime/programs/hip_project.h"

namespace hfb::test {
namespace {

using ::testing::HasSubstr;

class AgainstAmd : public ::testing::Test {
 protected:
  void SetUp() override { REQUIRE_HIP_5_2(); }

  // The log proves whose runtime the loader picked.
  std::string on_ours(const Command& command, Environment environment = {}) {
    environment["HIP_FATBIN_LOG"] = "info";
    const Outcome outcome = project.run(command, environment);
    EXPECT_TRUE(outcome.ok()) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr("hip-fatbin: using the hsa backend"));
    return outcome.out;
  }

  std::string on_amds(const Command& command, Environment environment = {}) {
    environment["HIP_FATBIN_LOG"] = "info";
    const Outcome outcome = project.run(command, on_amd_runtime(environment));
    EXPECT_TRUE(outcome.ok() && outcome.err.empty()) << outcome;
    return outcome.out;
  }

  HipProject project;
};

class Rocrand : public AgainstAmd {
 protected:
  void SetUp() override {
    REQUIRE_TOOL("/usr/include/rocrand/rocrand.h");
    REQUIRE_TOOL("/usr/include/Random123/philox.h");
    project.step({"g++", program_source("random_numbers.cpp"), "-lrocrand", "-lamdhip64", "-o", "app"});
  }

  static std::size_t distinct_lines(const std::string& text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    return std::set(lines.begin(), lines.end()).size();
  }
};

TEST_F(Rocrand, PhiloxEqualsRandom123) {
  const std::string numbers = on_ours({"app", "philox"});
  EXPECT_GT(distinct_lines(numbers), 19990U);
  EXPECT_TRUE(numbers == project.run({"app", "random123"}).out);
}

TEST_F(Rocrand, XorwowEqualsAmdsRuntime) {
  const std::string numbers = on_ours({"app", "xorwow"});
  EXPECT_GT(distinct_lines(numbers), 19990U);
  EXPECT_TRUE(numbers == on_amds({"app", "xorwow"}));
}

// The trace's lines with the kernarg block cut down to its explicit arguments: padding and hidden arguments may differ.
std::vector<std::string> explicit_dispatches(const std::string& trace, const std::vector<KernelMetadata>& kernels) {
  std::vector<std::string> dispatches;
  for (const std::string_view line : split(trace, '\n')) {
    for (const KernelMetadata& kernel : kernels) {
      if (line.find(concat("kernel=", kernel.name, ' ')) == std::string_view::npos) continue;
      const std::size_t block = line.rfind('=') + 1;
      std::string& dispatch = dispatches.emplace_back(line.substr(0, block));
      for (const ArgumentMetadata& argument : kernel.arguments) {
        if (argument.is_hidden()) continue;
        dispatch += concat(line.substr(block + std::size_t{2} * argument.offset, std::size_t{2} * argument.size), ' ');
      }
    }
  }
  return dispatches;
}

TEST_F(AgainstAmd, DispatchSizesAndExplicitArgumentsAreEqual) {
  const std::string code_object =
      read_file(project / project.hipcc_program("arguments.hip", {"--genco", "--no-gpu-bundle-output"}));
  const auto metadata = read_all_kernel_metadata(as_bytes(code_object));
  ASSERT_TRUE(metadata) << metadata.error().message;
  const std::string app = project.hipcc_program("arguments.hip");

  EXPECT_EQ(on_ours({app}, {{"SIM_TRACE", "ours"}}), "1099511628036.75\n");
  EXPECT_EQ(on_amds({app}, {{"SIM_TRACE", "amds"}}), "1099511628036.75\n");
  const std::vector<std::string> ours = explicit_dispatches(read_file(project / "ours"), *metadata);
  ASSERT_EQ(ours.size(), 6U);
  EXPECT_THAT(ours[0], HasSubstr("kernarg=ff feff 03000000 0000000000010000 0000003f 000000000000d03f 01 "));
  EXPECT_EQ(ours, explicit_dispatches(read_file(project / "amds"), *metadata));
}

}  // namespace
}  // namespace hfb::test
