// hip_fatbin_sources, in a project that finds an installation which has been moved.
#include "runtime/base/text.h"
#include "tests/tools/cc/cc_support.h"

namespace hfb::test {
namespace {

// Ninja cannot read a quote in a dependency file.
struct CmakeFunction : CompilerTest {
  CmakeFunction() : CompilerTest("a folder") {}
};

TEST_F(CmakeFunction, BuildsAnInstalledProjectAndFollowsItsHeaders) {
  REQUIRE_TRANSLATOR();
  REQUIRE_BACKEND(TestBackend::hsa);
  REQUIRE_BACKEND(TestBackend::opencl);
  must_run_here({"cmake", "--install", build_path(""), "--prefix", path("first")});
  rename(path("first"), path("prefix"));

  create_directory(path("include"));
  write("include/offset.h", "#define OFFSET 2");
  write("part.hip", R"(
    #ifdef __HIP_DEVICE_COMPILE__
    #include "offset.h"
    __device__ int add_offset(int x) { return x + OFFSET; }
    #endif)");
  write("answer.hip",
        concat("__device__ int add_offset(int);\n#define ANSWER add_offset(BASE)\n#define main run\n", kAnswerProgram));
  write("main.cpp", "#include <hip/hip_runtime.h>\nint run(); int main() { return hipInit(0) || run(); }");
  write("CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.25)
    project(user CXX)
    find_package(hip_fatbin REQUIRED)
    add_library(kernels STATIC)
    target_include_directories(kernels PRIVATE include)
    target_compile_definitions(kernels PRIVATE "BASE=4 * 10")
    hip_fatbin_sources(kernels answer.hip part.hip RDC OFFLOAD_ARCH gfx906 spirv OPTIONS -B ${TOOLS})
    add_executable(program main.cpp)
    target_link_libraries(program PRIVATE kernels))");
  must_run_here({"cmake", "-G", "Ninja", "-B", "out", "-DCMAKE_BUILD_TYPE=Release",
                 "-DCMAKE_PREFIX_PATH=" + path("prefix").string(), "-DTOOLS=" + toolchain_folder().string()});
  must_run_here({"ninja", "-C", "out"});
  EXPECT_EQ(output_of("out/program", TestBackend::hsa), "42");
  EXPECT_THAT(run_here({"ninja", "-C", "out"}).out, testing::HasSubstr("no work to do"));

  write("include/offset.h", "#define OFFSET 3");
  must_run_here({"ninja", "-C", "out"});
  EXPECT_EQ(output_of("out/program", TestBackend::opencl), "43");
}

}  // namespace
}  // namespace hfb::test
