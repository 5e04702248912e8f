// What is particular to a Windows process: its exit, the loader lock, and where it finds files and the driver.
#include "tests/windows/fixture.h"

namespace hfb::test {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

const Environment kWaitNeverReturns = {{"RECORDER_STALL", "wait"}};

// The rig's record of `run` in untidy.hip.
const std::string kEndless = "module 1: SPIR-V\nendless: 1x1x1 of 1x1x1, device+0\n";

TEST_F(Windows, FormatRegistryAndSystemUnitTestsPass) {
  const Outcome outcome = wine({"unit_tests.exe"});
  EXPECT_TRUE(outcome.ok()) << outcome;
  for (const char* suite : {"Bundle", "PackFormat", "RegistryTest", "MappedFile"}) {
    EXPECT_THAT(outcome.out, HasSubstr(concat("[       OK ] ", suite, '.')));
  }
}

TEST_F(Windows, ProgramExitsWhileTheDriversWaitNeverReturns) {
  for (const Abi abi : kAbis) {
    EXPECT_THAT(wine({untidy(abi, ".exe")}, kWaitNeverReturns),
                Records(kEndless + "calls 1, registered 1\nfree 0, destroy 0, device 0\n"));
    // A thread of ours is inside that wait, and one of the program's waits for it.
    const std::string dll = untidy(abi, ".dll");
    EXPECT_THAT(host({"load:" + dll, "call:" + dll + ":run_and_call_back", "start:" + dll + ":synchronize",
                      "call:ze_loader.dll:recorder_await_stall", "sleep"},
                     kWaitNeverReturns),
                Records(kEndless + "free 0, destroy 0, device 0\n"));
  }
}

TEST_F(Windows, ProgramExitsWhileABuildNeverReturnsOrAKilledThreadHoldsALock) {
  const std::string dll = untidy(Abi::microsoft, ".dll");
  EXPECT_THAT(
      host({"load:ze_loader.dll", "load:" + dll, "start:" + dll + ":run", "call:ze_loader.dll:recorder_await_stall"},
           {{"RECORDER_STALL", "build"}}),
      Records("free 0, destroy 0, device 0\n"));
  for (int round = 0; round < 8; ++round) {
    EXPECT_THAT(host({"load:" + dll, "start:" + dll + ":register_for_ever", "sleep"}), Records(""));
  }
}

TEST_F(Windows, FreeLibraryWaitsForNoDeviceEvenIfADestructorFreesItsMemory) {
  const std::string dll = untidy(Abi::mingw, ".dll");
  const Outcome outcome =
      host({"load:" + dll, "call:" + dll + ":run", "free:" + dll, "is_loaded:" + dll, "is_loaded:hip_fatbin.dll"},
           kWaitNeverReturns);
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_THAT(outcome.out, AllOf(EndsWith("free 0, destroy 0, device 0\nnot loaded\nloaded\n"),
                                 Not(HasSubstr("a wait")), Not(HasSubstr("zeMemFree"))));
}

TEST_F(Windows, DllStaysMappedWhileAnotherThreadLoadsItsImage) {
  const std::string dll = two_files(Abi::mingw, true, ".dll");
  const std::string loader = link(Abi::mingw, "files.dll", {compile(Abi::mingw, "files.c")});
  EXPECT_THAT(host({"load:ze_loader.dll", "load:" + loader, "load:" + dll, "start:files.dll:preload_all",
                    "call:ze_loader.dll:recorder_await_stall", "free:" + dll, "is_loaded:" + dll,
                    "call:ze_loader.dll:recorder_resume", "join", "is_loaded:" + dll},
                   {{"RECORDER_STALL", "build"}}),
              Records("loaded\nmodule 1: native, in a module\nnot loaded\n"));
}

TEST_F(Windows, ConstructorOfADllMayAskForAnImageThatAnotherThreadIsLoading) {
  const std::string dll = two_files(Abi::mingw, true, ".dll");
  const std::string loader = link(Abi::mingw, "files.dll", {compile(Abi::mingw, "files.c")});
  const std::string eager = link(
      Abi::mingw, "eager.dll", {compile(Abi::mingw, "files.c", "-eager", {"-DPRELOADS_ON_LOADING"}), "ze_loader.dll"});
  EXPECT_THAT(host({"load:ze_loader.dll", "load:" + loader, "load:" + dll, "start:files.dll:preload_all",
                    "call:ze_loader.dll:recorder_await_stall", "load:" + eager, "join"},
                   {{"RECORDER_STALL", "build"}}),
              Records("module 1: native, in a module\n"));
}

TEST_F(Windows, ManagedVariableOfADllOpensNoDriverUnderTheLoaderLock) {
  const std::string object = compile(Abi::microsoft, "managed.hip");
  const std::string launch = "module 1: SPIR-V\nadd: 1x1x1 of 1x1x1, host+0\ntotal 7\n";
  EXPECT_THAT(host({"load:" + link(Abi::microsoft, "managed.dll", {object}), "is_loaded:ze_loader.dll",
                    "call:managed.dll:run"}),
              Records("not loaded\n" + launch));
  EXPECT_THAT(wine({link(Abi::microsoft, "managed.exe", {object})}), Records(launch + "calls 1, registered 1\n"));
}

TEST_F(Windows, FilesAreReadAndWhatIsLeftOutIsRefusedByName) {
  const std::string dll = link(Abi::mingw, "files.dll", {compile(Abi::mingw, "files.c")});
  copy_file(folder() / scale_bundle(), folder() / "\u03b3.hipfb");
  copy_file(build_path("lib/libhip_fatbin.so"), folder() / "linux.so");
  step({llvm_tool(19, "llvm-lib"), "/out:static.lib", compile(Abi::microsoft, "first.hip")});
  const Outcome outcome = host({"load:" + dll, "call:files.dll:list:\u03b3.hipfb", "call:files.dll:load:\u03b3.hipfb",
                                "call:files.dll:list:" + compile(Abi::microsoft, "first.hip"),
                                "call:files.dll:list:linux.so", "call:files.dll:list:static.lib"});
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("gfx906\nspirv\ngfx906 gets 0\nmodule 1: SPIR-V\nspirv\ngfx906 gets -1\n"),
                                 HasSubstr("linux.so: an ELF program, library or object cannot be read"),
                                 HasSubstr("static.lib: a static library cannot be read")));

  const Command load = {"load:" + dll, "call:files.dll:load:absent"};
  EXPECT_THAT(host(load, {{"HIP_FATBIN_BACKEND", "hsa"}}).err, HasSubstr("hsa: HSA does not exist on Windows"));
  EXPECT_THAT(host(load, {{"HIP_FATBIN_BACKEND", "opencl"}}).err, HasSubstr("Windows build has no OpenCL backend"));
}

TEST_F(Windows, DriverIsNotTakenFromTheWorkingDirectoryOrPath) {
  const std::string dll = link(Abi::mingw, "files.dll", {compile(Abi::mingw, "files.c")});
  create_directory(folder() / "apart");
  for (const char* file : {"host.exe", "hip_fatbin.dll", "zstd.dll"})
    copy_file(folder() / file, folder() / "apart" / file);
  EXPECT_THAT(wine({"apart/host.exe", "load:" + dll, "call:files.dll:load:absent"}, {{"WINEPATH", folder()}}).err,
              HasSubstr("level-zero: cannot load ze_loader.dll"));
}

}  // namespace
}  // namespace hfb::test
