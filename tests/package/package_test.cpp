// What a user or a distribution gets: the package, its exports, and a build from source inside another project.
#include "runtime/base/text.h"
#include "tests/tools/cc/cc_support.h"

namespace hfb::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kSumOfSquares = "338350\n";

struct Package : CompilerTest {
  Package() : CompilerTest("folder") {}

  std::string output(const Command& command, const Environment& environment = {}) const {
    return must_run(command,
                    {.environment = environment, .directory = path(""), .time_limit = std::chrono::minutes(20)});
  }

  void build_example(const Command& settings) const {
    copy(source_path("examples/consumer"), path("consumer"));
    output(Command{"cmake", "-G", "Ninja", "-S", "consumer", "-B", "out", "-DHIP_FATBIN_OFFLOAD_ARCH=gfx906"} +
           settings);
    output({"ninja", "-C", "out", "-j", "2"});
  }
};
using FullPackage = Package;

// Under one soname a released line is never removed or changed. A new symbol gets a new line, and one of ours a new
// version node.
TEST_F(Package, ExportsAreTheListedOnesUnderAVersionedSoname) {
  const Path library = build_path("lib/libhip_fatbin.so");
  const std::string exported = output({"nm", "-D", "--defined-only", "--format=just-symbols", library});
  const std::string listed = read_file(source_path("tests/package/exported_symbols.txt"));
  EXPECT_THAT(split(exported, '\n'), testing::UnorderedElementsAreArray(split(listed, '\n')));
  EXPECT_THAT(output({"objdump", "-p", library}), HasSubstr(" libhip_fatbin.so.1\n"));
}

TEST_F(Package, DebHasTrueDependenciesShadowsNothingAndServesCmakeAndPkgConfig) {
  REQUIRE_TOOL("/usr/bin/dpkg-shlibdeps");
  REQUIRE_BACKEND(TestBackend::hsa);
  output({"cpack", "--config", build_path("CPackConfig.cmake"), "-D", "CPACK_DEBIAN_FILE_NAME=ours.deb"});
  EXPECT_THAT(output({"dpkg-deb", "--field", "ours.deb", "Depends"}),
              AllOf(HasSubstr("libelf1"), HasSubstr("libzstd1"), HasSubstr("zlib1g"), Not(HasSubstr("hsa")),
                    Not(HasSubstr("amdhip"))));
  EXPECT_THAT(output({"dpkg-deb", "--field", "ours.deb", "Maintainer"}),
              testing::MatchesRegex("[^<>]+ <[^<> @]+@[^<> @]+\\.[a-z]+>\n"));
  output({"dpkg-deb", "--extract", "ours.deb", "root"});
  for (const auto& file : std::filesystem::recursive_directory_iterator(path("root"))) {
    const std::string name = file.path().filename();
    if (name.starts_with("libamdhip64")) {
      EXPECT_EQ(file.path().parent_path().parent_path().filename(), "hip_fatbin");
    } else if (name.starts_with("libhiprtc") || name == "hipcc" || name == "hipconfig") {
      EXPECT_EQ(file.path().parent_path().parent_path(), path("root/usr/lib/hip_fatbin/rocm"));
    }
  }
  EXPECT_FALSE(exists(path("root/usr/include/hip")));
  EXPECT_TRUE(exists(path("root/usr/lib/libhip_fatbin_rtc.so.0")));
  EXPECT_THAT(output({path("root/usr/lib/hip_fatbin/rocm/bin/hipconfig"), "--version"}), testing::StartsWith("7.2."));

  build_example({"-DCMAKE_PREFIX_PATH=" + path("root/usr").string()});
  EXPECT_EQ(output_of("out/squares", TestBackend::hsa), kSumOfSquares);

  write("version.c", "#include <hip_fatbin.h>\n#include <stdio.h>\nint main(void) { puts(hfb_version()); }");
  const Environment found = {{"PKG_CONFIG_PATH", path("root/usr/lib/pkgconfig")},
                             {"LD_LIBRARY_PATH", path("root/usr/lib")}};
  output({"sh", "-c", "cc -std=c99 version.c $(pkg-config --cflags --libs hip_fatbin) -o version"}, found);
  EXPECT_EQ(output({"./version"}, found), output({"pkg-config", "--modversion", "hip_fatbin"}, found));
}

// pkg-config lets the system's HIP headers win, and Debian 12's are those of HIP 5.
TEST_F(Package, ProgramBuiltOnTheSystemsHeadersGetsTheirMemoryTypes) {
  REQUIRE_HIP_5_2();
  REQUIRE_BACKEND(TestBackend::hsa);
  output({"cmake", "--install", build_path(""), "--prefix", path("prefix")});
  write("type.c", R"(
    #include <hip/hip_runtime_api.h>
    #include <stdio.h>
    int main(void) {
      void* memory;
      hipDeviceProp_t device;
      union { hipPointerAttribute_t all; hipMemoryType first; } attributes;
      hipMemoryType type;
      if (hipMalloc(&memory, 8) || hipGetDeviceProperties(&device, 0)) return 1;
      if (hipPointerGetAttributes(&attributes.all, memory)) return 2;
      if (hipPointerGetAttribute(&type, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, memory)) return 3;
      printf("%d %d %d", device.warpSize, attributes.first == hipMemoryTypeDevice, type == hipMemoryTypeDevice);
    })");
  EXPECT_EQ(output({"sh", "-c",
                    "cc -D__HIP_PLATFORM_AMD__ -w type.c $(pkg-config --cflags --libs hip_fatbin) "
                    "-Wl,-rpath,$PWD/prefix/lib -o type 2>&1"},
                   {{"PKG_CONFIG_PATH", path("prefix/lib/pkgconfig")}}),
            "");
  EXPECT_EQ(output_of("type", TestBackend::hsa), "64 1 1");
}

TEST_F(Package, ToolchainFileBuildsAProjectWrittenForRocm) {
  REQUIRE_TRANSLATOR();
  REQUIRE_BACKEND(TestBackend::hsa);
  REQUIRE_BACKEND(TestBackend::opencl);
  output({"cmake", "--install", build_path(""), "--prefix", path("first")});
  rename(path("first"), path("a prefix"));

  write("answer.hip", kAnswerProgram);
  write("count.c", R"(
    #include <hip/hip_runtime_api.h>
    #include <stdio.h>
    int main(void) { int count = 0; return hipGetDeviceCount(&count) || printf("%d", count) < 0; })");
  write("CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.21)
    project(user C)
    enable_language(HIP)
    add_executable(answer answer.hip)
    find_package(hip 5 REQUIRED)
    add_executable(count count.c)
    target_link_libraries(count hip::host hip::amdhip64))");
  output({"cmake", "-G", "Ninja", "-B", "out", "--toolchain", path("a prefix/lib/hip_fatbin/toolchain.cmake"),
          "-DCMAKE_HIP_ARCHITECTURES=gfx906;spirv",
          concat("-DCMAKE_HIP_FLAGS=-B \"", toolchain_folder().string(), '"')});
  output({"ninja", "-C", "out"});
  EXPECT_EQ(output_of("out/answer", TestBackend::hsa), "42");
  EXPECT_EQ(output_of("out/answer", TestBackend::opencl), "42");
  EXPECT_EQ(output_of("out/count", TestBackend::opencl), "1");
  EXPECT_THAT(output({"ldd", "out/answer", "out/count"}), Not(HasSubstr("amdhip")));
}

TEST_F(FullPackage, FetchContentBuildsNoTestsAndOnlyTheChosenBackend) {
  REQUIRE_TOOL("/usr/bin/git");
  REQUIRE_BACKEND(TestBackend::hsa);
  // The repository has the sources as they are now, committed or not, and no tests to build.
  create_directory(path("repository"));
  for (const char* part : {"CMakeLists.txt", "LICENSE", "backends", "cmake", "include", "runtime", "tools"}) {
    copy(source_path(part), path("repository") / part, std::filesystem::copy_options::recursive);
  }
  const Command git = {"git",         "-C", "repository",          "-c", "user.name=test", "-c",
                       "user.email=", "-c", "commit.gpgsign=false"};
  output(git + Command{"init", "-b", "main"});
  output(git + Command{"add", "."});
  output(git + Command{"commit", "-m", "Sources"});

  build_example({"-DHIP_FATBIN_URL=file://" + path("repository").string(), "-DHIP_FATBIN_LEVEL_ZERO=OFF",
                 "-DHIP_FATBIN_OPENCL=OFF", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=16"});
  EXPECT_EQ(output_of("out/squares", TestBackend::hsa), kSumOfSquares);
  EXPECT_THAT(run_here({path("out/squares")}, {{"HIP_FATBIN_BACKEND", "opencl"}}).err,
              HasSubstr("built without this backend"));
}

}  // namespace
}  // namespace hfb::test
