// The Windows DLLs under Wine, over the recording rigs of tests/rigs/windows.
#include <sys/mman.h>

#include <fstream>

#include "backends/spirv/rewrite.h"
#include "runtime/format/bundle_writer.h"
#include "runtime/format/image_reader.h"
#include "runtime/format/inventory.h"
#include "runtime/format/pack_reference.h"
#include "runtime/format/pack_writer.h"
#include "tests/windows/wine.h"

namespace hfb::test {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr Abi kAbis[] = {Abi::microsoft, Abi::mingw};

const Environment kWaitNeverReturns = {{"RECORDER_STALL", "wait"}};

// What `run` of first.hip launches.
const std::string kFirst = "first: 2x3x4 of 5x6x7, device+8 78 04030201 22116162feffffff000000000000f03f\n";
const std::string kOthers =
    "second: 70000x1x9 of 64x2x1, device+0 0807060504030201 00000040\n"
    "_Z5twiceIiEvPT_: 8x1x1 of 16x1x1, device+4\n"
    "_Z5twiceIiEvPT_: 1x1x1 of 1x1x1, device+0\n";
const std::string kEndless = "module 1: SPIR-V\nendless: 1x1x1 of 1x1x1, device+0\n";

// The rig's record of that, with its modules numbered from `number`.
std::string two_files_record(bool is_rdc, int number = 1, std::string_view form = "SPIR-V") {
  const auto module = [&](int which) { return concat("module ", which, ": ", form, '\n'); };
  return module(number) + kFirst + (is_rdc ? "" : module(number + 1)) + kOthers;
}

std::string named(std::string_view stem, Abi abi, std::string_view ending) {
  return concat(stem, '-', testing::PrintToString(abi), ending);
}

class Windows : public WineTest {
 protected:
  static Command hip_fatbin() { return {build_path("bin/hip-fatbin")}; }
  static std::string read(const Path& name) { return read_file(folder() / name); }

  // Those for one target, from every fat binary of a file.
  static std::vector<std::string> images_in(const std::string& name, Architecture architecture) {
    const std::string file = read(name);
    const Result<Inventory> inventory = take_inventory(as_bytes(file));
    std::vector<std::string> images;
    for (const FatBinary& binary : inventory->fat_binaries) {
      for (const DeviceImage& image : binary.images) {
        if (image.entry.target.architecture == architecture) images.emplace_back(as_text(*ImageReader().read(image)));
      }
    }
    return images;
  }

  // What a driver should be given for the SPIR-V of a file that has one such image.
  static std::string module_of(const std::string& name) {
    return std::string(as_text(spirv::rewrite(as_bytes(images_in(name, Architecture::spirv).at(0)))->bytes()));
  }

  static std::string outlined(const std::string& object, const std::string& place, const Command& flags = {}) {
    return make(place + '/' + object, hip_fatbin() + Command{"outline", object} + flags);
  }

  // first.hip and second.hip for SPIR-V and for an Intel chip, and the device link of the two.
  static Command native_rdc_objects(Abi abi) {
    const Command flags = {"-fgpu-rdc", "--offload-arch=tgllp"};
    const Command objects = {cc(abi, "first.hip", "-cc", flags), cc(abi, "second.hip", "-cc", flags)};
    const Command device_link = {"cc", "--device-link", "--offload-arch=tgllp", "-B", toolchain_folder()};
    return objects + Command{make(named("device", abi, ".obj"), hip_fatbin() + device_link + objects)};
  }

  // Clang cannot do MinGW's device link with its usual driver, so there it is that of `hip-fatbin cc`.
  static std::string two_files(Abi abi, bool is_rdc, std::string_view ending) {
    const std::string name = named(is_rdc ? "rdc" : "plain", abi, ending);
    if (!is_rdc) return link(abi, name, {compile(abi, "first.hip"), compile(abi, "second.hip")});
    if (abi == Abi::mingw) return link(abi, name, native_rdc_objects(abi));
    const Command flags = {"-fgpu-rdc"};
    return link(
        abi, name, {compile(abi, "first.hip", "-rdc", flags), compile(abi, "second.hip", "-rdc", flags)},
        Command{llvm_tool(19, "clang++"), "-fgpu-rdc", "--hip-link", "-no-hip-rt", "-nogpulib", "--offload=spirv64"} +
            flags_for(abi));
  }

  static std::string untidy(Abi abi, std::string_view ending) {
    return link(abi, named("untidy", abi, ending), {compile(abi, "untidy.hip")});
  }

  // Device code for gfx906 and SPIR-V, with no host code.
  static std::string scale_bundle() {
    return make("scale.hipfb", hip_fatbin() + Command{"cc", "--offload-device-only", "--offload-arch=gfx906,spirv",
                                                      "-B", toolchain_folder(), windows_source("scale.hip")});
  }
};

TEST_F(Windows, FormatRegistryAndSystemUnitTestsPass) {
  const Outcome outcome = wine({"unit_tests.exe"});
  EXPECT_TRUE(outcome.ok()) << outcome;
  for (const char* suite : {"Bundle", "PackFormat", "RegistryTest", "MappedFile"}) {
    EXPECT_THAT(outcome.out, HasSubstr(concat("[       OK ] ", suite, '.')));
  }
}

class WindowsLinkMode : public Windows, public ::testing::WithParamInterface<std::tuple<Abi, bool>> {
 protected:
  const Abi abi = std::get<0>(GetParam());
  const bool is_rdc = std::get<1>(GetParam());
  const int fat_binaries = is_rdc ? 1 : 2;

  // Only the objects from `hip-fatbin cc` have native code.
  const bool is_native = is_rdc && abi == Abi::mingw;
  const std::string_view form = is_native ? "native, in a module" : "SPIR-V";
};

TEST_P(WindowsLinkMode, ProgramRegistersOnceAndLaunches) {
  const std::string program = two_files(abi, is_rdc, ".exe");
  ASSERT_THAT(wine({program}), Records(two_files_record(is_rdc, 1, form) +
                                       concat("calls ", fat_binaries, ", registered ", fat_binaries, '\n')));
  if (is_rdc) {
    EXPECT_TRUE(read("module-1.bin") ==
                (is_native ? images_in(program, Architecture::intel_gpu).at(0) : module_of(program)));
  } else {
    EXPECT_TRUE(read("module-1.bin") == module_of(compile(abi, "first.hip")));
    EXPECT_TRUE(read("module-2.bin") == module_of(compile(abi, "second.hip")));
  }
}

// The rig would report any call that FreeLibrary made.
TEST_P(WindowsLinkMode, DllRegistersOnceForEachLoadAndItsModulesGoAtTheNextCall) {
  const std::string dll = two_files(abi, is_rdc, ".dll");
  const Command round = {"load:" + dll, "call:" + dll + ":run", "free:" + dll, "is_loaded:" + dll, "counters"};
  const auto freed = [](int count) {
    return concat("not loaded\ncalls ", count, ", registered ", count, ", unregistered ", count, '\n');
  };
  const Outcome outcome = host(round + round);
  ASSERT_TRUE(outcome.ok() && outcome.err.empty()) << outcome;
  const std::string before = two_files_record(is_rdc, 1, form) + freed(fat_binaries);
  const std::string after = two_files_record(is_rdc, 1 + fat_binaries, form) + freed(2 * fat_binaries);
  const auto destroyed = [&](int one, int other) {
    return concat("module ", is_rdc ? 1 : one, " destroyed\n", is_rdc ? "" : concat("module ", other, " destroyed\n"));
  };
  EXPECT_THAT(outcome.out, ::testing::AnyOf(before + destroyed(1, 2) + after, before + destroyed(2, 1) + after));
}

INSTANTIATE_TEST_SUITE_P(Clang, WindowsLinkMode, ::testing::Combine(::testing::ValuesIn(kAbis), ::testing::Bool()),
                         [](const auto& info) {
                           return concat(testing::PrintToString(std::get<0>(info.param)),
                                         std::get<1>(info.param) ? "_rdc" : "_plain");
                         });

// That driver builds no SPIR-V, so the launch can only be refused.
TEST_F(Windows, NewOffloadDriverRegistersOnceAndAnImageForAmdIsExplained) {
  const Command flags = {"-fgpu-rdc", "--offload-new-driver", "--offload-arch=gfx906"};
  const std::string program =
      link(Abi::mingw, "new-driver.exe",
           {compile(Abi::mingw, "first.hip", "-amd", flags), compile(Abi::mingw, "second.hip", "-amd", flags)},
           Command{llvm_tool(19, "clang"), "--hip-link", "-no-hip-rt", "-nogpulib"} + flags + flags_for(Abi::mingw));
  const Outcome outcome = wine({program});
  EXPECT_THAT(outcome.out, EndsWith("calls 1, registered 1\n")) << outcome;
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("new-driver.exe has no code for device 0"), HasSubstr("gfx906")));
}

TEST_F(Windows, GuardMergesAcrossCAndCppAndStaysApartBetweenDlls) {
  for (const Abi abi : kAbis) {
    const auto object = [&](const std::string& language) {
      if (abi == Abi::microsoft)
        return compile(abi, "guarded.c", '-' + language, {"-x", language, "-Wall", "-fno-exceptions"});
      return make("guarded-gcc-" + language + ".obj",
                  {"x86_64-w64-mingw32-gcc-posix", "-c", "-Wall", "-Werror", "-I", source_path("include"), "-x",
                   language, windows_source("guarded.c")});
    };
    const std::string one = link(abi, named("guard-one", abi, ".dll"), {object("c"), object("c++")});
    const std::string two = link(abi, named("guard-two", abi, ".dll"), {object("c++"), object("c")});
    EXPECT_THAT(host({"load:" + one, "load:" + two, "call:" + one + ":run", "counters", "call:" + two + ":run",
                      "free:" + one, "counters", "free:" + two, "counters"}),
                Records("calls 1, registered 1, unregistered 0\ncalls 2, registered 2, unregistered 1\n"
                        "calls 2, registered 2, unregistered 2\n"));
  }
}

TEST_F(Windows, WrappedObjectRegistersOnceHoweverOftenItIsLinked) {
  const Command wrap = hip_fatbin() + Command{"wrap", "--format", "coff", "--name", "scale", scale_bundle()};
  const Command twice = {make("scale.obj", wrap), make("scale-again.obj", wrap)};
  const std::string launch = "module 1: SPIR-V\nscale: 1x2x3 of 4x5x6, device+0 09000000\n";
  for (const Abi abi : kAbis) {
    const Command inputs = twice + Command{compile(abi, "wrapped.c")};
    const std::string dll = link(abi, named("wrapped", abi, ".dll"), inputs);
    EXPECT_THAT(host({"load:" + dll, "call:" + dll + ":run", "free:" + dll, "counters"}),
                Records(launch + "calls 1, registered 1, unregistered 1\n"));
    EXPECT_TRUE(read("module-1.bin") == module_of(scale_bundle()));
    EXPECT_EQ(images_in(dll, Architecture::spirv).size(), 1U);
    EXPECT_THAT(wine({link(abi, named("wrapped", abi, ".exe"), inputs)}), Records(launch + "calls 1, registered 1\n"));
  }
  EXPECT_THAT(step({llvm_tool(19, "llvm-readobj"), "--unwind", "scale.obj"}), HasSubstr("0x08: ALLOC_SMALL size=88"));
}

TEST_F(Windows, WrappedObjectMayHaveMoreRelocationsThanASectionHeaderCounts) {
  std::string source = "#include <hip/hip_runtime.h>\nextern \"C\" {\n";
  for (int index = 0; index < 14'000; ++index) source += concat("__device__ int v", index, ";\n");
  write_file(folder() / "many.hip", source + "}\n");
  make("many.hipfb", hip_fatbin() + Command{"cc", "--offload-device-only", "--offload-arch=gfx906", "many.hip"});
  const std::string many = make("many.obj", hip_fatbin() + Command{"wrap", "--format", "coff", "many.hipfb"});
  for (const Abi abi : kAbis) {
    const std::string dll = link(abi, named("many", abi, ".dll"), {many});
    EXPECT_THAT(host({"load:" + dll, "free:" + dll, "counters"}), Records("calls 1, registered 1, unregistered 1\n"));
  }
}

TEST_F(Windows, OutlinedObjectsFindTheirPacksBesideTheProgram) {
  for (const Abi abi : kAbis) {
    const std::string plain =
        link(abi, named("out/plain", abi, ".exe"),
             {outlined(compile(abi, "first.hip"), "out"), outlined(compile(abi, "second.hip"), "out")});
    const Environment dlls = {{"WINEPATH", folder()}};
    ASSERT_THAT(wine({plain}, dlls), Records(two_files_record(false) + "calls 2, registered 2\n"));
    EXPECT_TRUE(read("module-2.bin") == module_of(compile(abi, "second.hip")));

    Command objects = native_rdc_objects(abi);
    const std::string native = images_in(objects.back(), Architecture::intel_gpu).at(0);
    objects.back() = outlined(objects.back(), "out");
    ASSERT_THAT(wine({link(abi, named("out/rdc", abi, ".exe"), objects)}, dlls),
                Records(two_files_record(true, 1, "native, in a mapped view") + "calls 1, registered 1\n"));
    EXPECT_TRUE(read("module-1.bin") == native);
  }
}

TEST_F(Windows, PacksAndTheCacheMayLieOutsideAsciiAndAMissingPackIsNamed) {
  Command objects = native_rdc_objects(Abi::mingw);
  const std::string native = images_in(objects.back(), Architecture::intel_gpu).at(0);
  const std::string far = concat("\u03b1\U0001f600/", std::string(200, 'a'), '/', std::string(100, 'b'));
  objects.back() = outlined(objects.back(), far, {"--compress"});
  copy_file(folder() / objects.back(), folder() / "compressed.obj");
  objects.back() = "compressed.obj";
  const std::string program = link(Abi::mingw, "\u00e9loign\u00e9.exe", objects);

  EXPECT_THAT(wine({program}).err, AllOf(HasSubstr("\u00e9loign\u00e9.exe"), HasSubstr(".hfbpack was not found")));
  const Environment settings = {{"HIP_FATBIN_PACK_PATH", "C:\\absent;Z:" + (folder() / far).string()},
                                {"HIP_FATBIN_CACHE_DIR", "cache \U0001f600"}};
  for (int round = 0; round < 2; ++round) {
    ASSERT_THAT(wine({program}, settings),
                Records(two_files_record(true, 1, "native, in a mapped view") + "calls 1, registered 1\n"));
    EXPECT_TRUE(read("module-1.bin") == native);
  }
  EXPECT_FALSE(is_empty(folder() / "cache \U0001f600/images"));
}

TEST_F(Windows, ImageBehindMoreThan4GiBOfOthersComesFromAMappedView) {
  // Not a multiple of 64 KiB, so that the view has to start before the image.
  constexpr std::size_t kFillerSize = (std::size_t{4200} << 20) + 1;
  void* zeros = mmap(nullptr, kFillerSize, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ASSERT_NE(zeros, MAP_FAILED);
  madvise(zeros, kFillerSize, MADV_HUGEPAGE);
  const Bytes filler(static_cast<const std::byte*>(zeros), kFillerSize);
  const std::string device = native_rdc_objects(Abi::microsoft).back();
  const std::string portable = images_in(device, Architecture::spirv).at(0);
  const std::string native = images_in(device, Architecture::intel_gpu).at(0);

  std::ofstream pack(folder() / "huge.hfbpack", std::ios::binary);
  PackWriter writer([&](Bytes bytes) {
    contains(filler, bytes.data()) ? pack.seekp(std::ssize(bytes), std::ios::cur) : pack << as_text(bytes);
    return Status();
  });
  std::vector<OutlinedImage> rows;
  for (const auto& [id, code] : {BundleEntry{"hipv4-amdgcn-amd-amdhsa--gfx906", filler},
                                 {"hip-spirv64----generic", as_bytes(portable)},
                                 {"hip-spir64_gen-unknown-unknown--tgllp", as_bytes(native)}}) {
    rows.push_back({id, "huge.hfbpack", code.size(), *writer.add(id, code, false)});
  }
  ASSERT_TRUE(writer.finish());
  pack.close();
  munmap(zeros, kFillerSize);
  ASSERT_GT(file_size(folder() / "huge.hfbpack"), std::uint64_t{4} << 30);
  write_file(folder() / "huge.hipfb", as_text(*write_pack_reference(rows)));

  for (const Abi abi : kAbis) {
    const auto object = [&](const std::string& source) {
      return compile(abi, source, "-huge",
                     {"--cuda-host-only", "-Xclang", "-cuid=" + source, "-Xclang", "-fcuda-include-gpubinary",
                      "-Xclang", "huge.hipfb"});
    };
    const std::string program = link(abi, named("huge", abi, ".exe"), {object("first.hip"), object("second.hip")});
    ASSERT_THAT(wine({program}),
                Records(two_files_record(false, 1, "native, in a mapped view") + "calls 2, registered 2\n"));
    EXPECT_TRUE(read("module-1.bin") == native);
  }
}

TEST_F(Windows, OutlinedSyclImageReachesTheRuntimeAsItWas) {
  const Path tools = source_path(".toolchain/dpcpp/bin/compiler");
  REQUIRE_TOOL(tools / "clang-offload-wrapper");
  const std::string image = images_in(scale_bundle(), Architecture::spirv).at(0);
  write_file(folder() / "sycl.spv", image);
  make("sycl.bc", {tools / "clang-offload-wrapper", "--host=x86_64-pc-windows-msvc", "--kind=sycl", "--target=spir64",
                   "sycl.spv"});
  const std::string object = outlined(make("sycl.obj", {tools / "llc", "-filetype=obj", "sycl.bc"}), "sycl");
  EXPECT_THAT(read(object), Not(HasSubstr(image)));

  const Command inputs = {object, compile(Abi::microsoft, "sycl_user.c"),
                          "-Wl," + build_path("windows/hip_fatbin_forward.lib").string(),
                          "-Wl," + build_path("windows/rigs/libsycl8.dll.a").string()};
  const std::string dll = link(Abi::microsoft, "sycl/user.dll", inputs);
  const Command round = {"load:" + dll, "call:user.dll:run", "free:user.dll"};
  const std::string record = "registered 1 image(s)\nimage 1: spir64\nunregistered\n";
  ASSERT_THAT(host(round + round), Records(record + record));
  EXPECT_TRUE(read("image-1.bin") == image);

  // The runtime is not loaded yet when the image is registered. MinGW has the helper that loads it.
  write_file(folder() / "sycl8.def", "LIBRARY sycl8.dll\nEXPORTS\nsycl_submit\n");
  step({llvm_tool(19, "llvm-dlltool"), "-m", "i386:x86-64", "-d", "sycl8.def", "-l", "sycl8.lib"});
  const std::string delayed = link(
      Abi::microsoft, "sycl/delayed.dll",
      {inputs[0], inputs[1], inputs[2], "-Wl,sycl8.lib,/delayload:sycl8.dll,/alternatename:__image_base__=__ImageBase",
       "-Wl,/usr/x86_64-w64-mingw32/lib/libmingwex.a"});
  EXPECT_THAT(host({"load:" + delayed, "call:delayed.dll:run", "free:delayed.dll"}), Records(record));

  // Without the forwarding DLL's library, hip_fatbin.dll takes its place.
  const Command through_core = {inputs[0], inputs[1], "-Wl," + build_path("windows/hip_fatbin.lib").string(),
                                inputs[3]};
  ASSERT_THAT(wine({link(Abi::microsoft, "sycl/user.exe", through_core)}, {{"WINEPATH", folder()}}),
              Records("registered 1 image(s)\nimage 1: spir64\ncalls 0, registered 0\nunregistered\n"));
  EXPECT_TRUE(read("image-1.bin") == image);
}

TEST_F(Windows, ProgramExitsWhileTheDriversWaitNeverReturns) {
  for (const Abi abi : kAbis) {
    EXPECT_THAT(wine({untidy(abi, ".exe")}, kWaitNeverReturns),
                Records(kEndless + "calls 1, registered 1\nfree 0, destroy 0, device 0\n"));
    // One thread of ours and one of the program's are inside that wait.
    const std::string dll = untidy(abi, ".dll");
    EXPECT_THAT(host({"load:" + dll, "call:" + dll + ":run_and_call_back", "start:" + dll + ":synchronize",
                      "call:ze_loader.dll:recorder_await_stall:2"},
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
