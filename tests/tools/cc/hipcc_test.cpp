// Builds that were written for AMD's hipcc, with the installed stand-in.
#include <cstdlib>

#include "runtime/base/text.h"
#include "tests/tools/cc/cc_support.h"

namespace hfb::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// Neither make nor ninja can take a quote in a path.
class Hipcc : public CompilerTest {
 protected:
  Hipcc() : CompilerTest("folder") {}

  void SetUp() override {
    CompilerTest::SetUp();
    REQUIRE_TRANSLATOR();
    REQUIRE_BACKEND(TestBackend::hsa);
    REQUIRE_BACKEND(TestBackend::opencl);
    write("answer.cpp", kAnswerProgram);
  }

  // Gives the settings of a machine with a gfx906, and with the stand-in on PATH.
  Environment install() const {
    must_run_here({"cmake", "--install", build_path(""), "--prefix", path("first")});
    rename(path("first"), path("prefix"));
    Environment settings = backend_environment(TestBackend::hsa);
    settings["PATH"] = concat(path("prefix/lib/hip_fatbin/rocm/bin").native(), ':', toolchain_folder().native(), ':',
                              std::getenv("PATH"));
    return settings;
  }

  std::string images_of(const Path& file) const { return must_run(tool() + Command{"list", path(file)}); }
};

TEST_F(Hipcc, BuildsAMakefileForThisMachine) {
  REQUIRE_TOOL("make");
  write("version.c", R"(
    #include <hip/hiprtc.h>
    int main(void) { int major = 0, minor = 0; return hiprtcVersion(&major, &minor) || major != 9; })");
  write("Makefile",
        "HIP_PATH := $(shell hipconfig --path)\n"
        "CXX = $(HIP_PATH)/bin/hipcc\n"
        "CFLAGS = $(shell hipconfig --cpp_config)\n"
        "all: answer version\n"
        "answer: answer.o\n"
        "\t$(CXX) $^ -L$(HIP_PATH)/lib -lamdhip64 -o $@\n"
        "version: LDLIBS = -L$(HIP_PATH)/lib -lhiprtc -Wl,-rpath,$(HIP_PATH)/../..\n");
  Environment settings = install();
  settings["HIPCC_COMPILE_FLAGS_APPEND"] = "-O1 -DANSWER=43";
  must_run({"make"}, {.environment = settings, .directory = path("")});
  EXPECT_EQ(output_of("answer", TestBackend::hsa), "43");
  EXPECT_THAT(images_of("answer"), AllOf(HasSubstr("gfx906"), Not(HasSubstr("spirv"))));
  EXPECT_THAT(must_run({"ldd", path("answer")}), Not(HasSubstr("amdhip")));
  must_run({path("version")});
}

TEST_F(Hipcc, IsTheCxxCompilerOfACmakeProject) {
  write("CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.16)
    project(user CXX)
    find_package(hip REQUIRED)
    find_package(hiprtc REQUIRED)
    find_library(MATHS m REQUIRED)
    add_executable(answer answer.cpp)
    target_link_libraries(answer hip::device hiprtc::hiprtc))");
  RunOptions options = {.environment = install(), .directory = path("")};
  options.environment["CXX"] = "hipcc";
  must_run({"cmake", "-G", "Ninja", "-B", "out", "-DGPU_TARGETS=gfx906;spirv"}, options);
  must_run({"ninja", "-C", "out"}, options);
  EXPECT_EQ(output_of("out/answer", TestBackend::hsa), "42");
  EXPECT_EQ(output_of("out/answer", TestBackend::opencl), "42");
  EXPECT_THAT(run_here({"ninja", "-C", "out"}).out, HasSubstr("no work to do"));
}

TEST_F(Hipcc, TargetsComeFromTheFlagsTheSettingOrTheDevices) {
  write("empty.cc", "__global__ void empty() {}");
  const auto targets = [&](const Command& flags, TestBackend backend, Environment settings = {}) {
    settings.merge(backend_environment(backend));
    must_run(cc() + Command{"--hipcc", "--genco", "empty.cc", "-o", "out"} + flags,
             {.environment = settings, .directory = path("")});
    return images_of("out");
  };
  EXPECT_THAT(
      targets({"--offload-arch=native", "--amdgpu-target=gfx900"}, TestBackend::hsa, {{"SIM_GPUS", "gfx906,gfx1030"}}),
      AllOf(HasSubstr("gfx900"), HasSubstr("gfx906"), HasSubstr("gfx1030")));
  EXPECT_THAT(targets({"--offload-arch=native"}, TestBackend::opencl), HasSubstr("spirv"));
  EXPECT_THAT(targets({}, TestBackend::hsa, {{"SIM_GPUS", ""}}), HasSubstr("spirv"));
  EXPECT_THAT(targets({}, TestBackend::hsa, {{"HCC_AMDGPU_TARGET", "gfx900"}}),
              AllOf(HasSubstr("gfx900"), Not(HasSubstr("gfx906"))));

  Environment no_device = backend_environment(TestBackend::hsa);
  no_device["SIM_GPUS"] = "";
  EXPECT_THAT(refusal({"--offload-arch=native", "-x", "hip", "-c", "empty.cc"}, no_device), HasSubstr("no device"));
  EXPECT_THAT(refusal({"-c", "empty.cc"}), HasSubstr("unknown type name '__global__'"));
  EXPECT_THAT(refusal({"--hipcc", "-c", "empty.cc"}, {{"HIP_COMPILE_CXX_AS_HIP", "0"}}),
              HasSubstr("unknown type name '__global__'"));
}

}  // namespace
}  // namespace hfb::test
