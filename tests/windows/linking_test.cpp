// Each way of getting device code into a Windows program: compiled in, wrapped, or outlined.
#include <sys/mman.h>

#include <fstream>

#include "runtime/format/bundle/bundle_writer.h"
#include "runtime/format/pack/pack_reference.h"
#include "runtime/format/pack/pack_writer.h"
#include "tests/windows/fixture.h"

namespace hfb::test {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

// What `run` of first.hip launches.
const std::string kFirst = "first: 2x3x4 of 5x6x7, device+8 78 04030201 22116162feffffff000000000000f03f\n";
const std::string kOthers =
    "second: 70000x1x9 of 64x2x1, device+0 0807060504030201 00000040\n"
    "_Z5twiceIiEvPT_: 8x1x1 of 16x1x1, device+4\n"
    "_Z5twiceIiEvPT_: 1x1x1 of 1x1x1, device+0\n";

// The rig's record of that, with its modules numbered from `number`.
std::string two_files_record(bool is_rdc, int number = 1, std::string_view form = "SPIR-V") {
  const auto module = [&](int which) { return concat("module ", which, ": ", form, '\n'); };
  return module(number) + kFirst + (is_rdc ? "" : module(number + 1)) + kOthers;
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
  std::vector<ReferenceRow> rows;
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

}  // namespace
}  // namespace hfb::test
