// Every kind of file that `outline` takes, linked and run afterwards where that is possible here.
#include <random>

#include "tests/tools/outline/fixture.h"
#include "tools/rewrite/input_file.h"

namespace hfb::test {
namespace {

const std::string kThreeUnits = "caught 3 units, sum 14, 3 registration, 3 load\n";

std::string filler_bundle(char letter, std::size_t size = 20000) {
  return make_bundle({{kAmdEntry + "gfx906", std::string(size, letter)}});
}

class OutlineInputs : public OutlineTest {
 protected:
  std::string gcc(const std::string& output, const Command& flags) {
    project.step(Command{"gcc", "-o", output} + flags);
    return output;
  }

  std::string without_sections(const std::string& file) {
    project.step({llvm_tool(19, "llvm-objcopy"), "--strip-sections", file, "bare"});
    return "bare";
  }

  // The first account opens with 100 and the second with 200.
  static Command account_flags(const std::string& name) {
    return {"-fgpu-allow-device-init", "-DENTRY=" + name, "-DNAMESPACE=in_" + name,
            name == "first" ? "-DOPENING=100" : "-DOPENING=200"};
  }

  Command account_driver() {
    return {gcc("main.o", {"-I", source_path("include"), "-c", program_source("two_accounts.c")})};
  }
};

TEST_F(OutlineInputs, ObjectsOfOneNameLinkWithEachLinkerAndRun) {
  REQUIRE_TOOL("mold");
  project.step({"ld", "-r", unit(1, {"-g"}), unit(2, {"--offload-compress"}), "-o", "both.o"});
  const Command objects = {outline("both.o", "a/part.o", {"--pack-dir", "../bin"}),
                           outline(unit(3, {"-fdata-sections"}), "b/part.o", {"--pack-dir=../bin", "--compress"})};
  EXPECT_EQ(files_in("bin").size(), 5U);  // one for each object and target, and one for the compressed bundle
  EXPECT_EQ(extracted("a/part.o"), extracted("both.o"));
  EXPECT_LT(size_of("b/part.o"), size_of("unit3.o") / 2);
  const Command driver = unit_driver();
  for (const Command& flags :
       {with_linker("bfd"), with_linker("lld") + Command{"-Wl,--icf=safe"}, with_linker("mold")}) {
    project.link(driver + objects + flags + Command{"-Wl,--gc-sections"}, "bin/app");
    EXPECT_THAT(project.run({"bin/app"}), Prints(kThreeUnits)) << flags[0];
  }

  // Outlining the program gathers its objects' packs under its own name.
  outline("bin/app", "dist/app");
  EXPECT_THAT(files_in("dist"), ElementsAre("app", "app.gfx1030.hfbpack", "app.gfx906.hfbpack", "app.shared.hfbpack"));
  EXPECT_THAT(project.run({"dist/app"}), Prints(kThreeUnits));

  // A runtime that knows nothing of packs reads a bundle with no target of its own.
  project.step({llvm_tool(19, "llvm-objcopy"), "--dump-section", ".hip_fatbin=section", "b/part.o", "unused"});
  EXPECT_THAT(
      split(project.step({llvm_tool(19, "clang-offload-bundler"), "--list", "--type=o", "--input=section"}), '\n'),
      UnorderedElementsAre(StartsWith("host-"), "pack-none-hipfatbin-none--ref", ""));
}

TEST_F(OutlineInputs, LinkedProgramsOfEachLinkerShrinkRunAndSurviveStrip) {
  REQUIRE_TOOL("mold");
  const Command objects = unit_driver() + Command{unit(1), unit(2, {"--offload-compress"}), unit(3)};
  const Command ld = with_linker("bfd");
  const Command lld = with_linker("lld");
  for (const Command& flags :
       {ld, ld + Command{"-no-pie"}, ld + Command{"-Wl,-z,pack-relative-relocs"}, ld + with_placement(), lld,
        lld + with_placement(), with_linker("mold"), with_linker("mold") + Command{"-no-pie"}}) {
    SCOPED_TRACE(join(flags, " "));
    outline(project.link(objects + flags, "app"), "out/app");
    EXPECT_LT(size_of("out/app"), size_of("app") - 20000);
    EXPECT_EQ(extracted("out/app"), extracted("app"));
    for (const std::string& file : with_stripped("out/app") + Command{outline(without_sections("app"), "out/bare")}) {
      EXPECT_THAT(project.run({file}), Prints(kThreeUnits)) << file;
    }
    EXPECT_LT(size_of("out/bare"), size_of("bare") - 20000);
  }
}

TEST_F(OutlineInputs, BuildIdAndDebugLinkAreKeptAndAnOutlinedFileCanBeOutlinedAgain) {
  const std::string object = embed("a.o", {filler_bundle('a'), filler_bundle('b')});
  gcc("lib.so",
      {"-shared", "-g", "-fPIC", "-Wl,--build-id", object, write("f.c", "\nint answer(void) { return 42; }")});
  project.step({"objcopy", "--only-keep-debug", "lib.so", "lib.debug"});
  project.step({"objcopy", "--strip-unneeded", "--add-gnu-debuglink=lib.debug", "lib.so"});
  outline(outline("lib.so", "once.so"), "with_a_much_longer_name.so", {"--compress"});
  const auto identity = [&](const std::string& file) {
    const std::string address = project.step({"nm", "-D", "--defined-only", file}).substr(0, 16);
    return project.step({"readelf", "--notes", "--string-dump=.gnu_debuglink", file}) +
           project.step({"addr2line", "-s", "-e", file, address});
  };
  EXPECT_THAT(identity("lib.so"), ContainsRegex("lib.debug.*Build ID.*f.c:2"));
  for (const std::string file : {"once.so", "with_a_much_longer_name.so"}) {
    EXPECT_EQ(identity(file), identity("lib.so"));
    EXPECT_EQ(extracted(file), extracted("lib.so"));
    // Core dumps keep only the first page.
    EXPECT_THAT(read(file).substr(0, 4096), HasSubstr(std::string("\3\0\0\0GNU", 7)));
  }
  remove(project / "once.so.gfx906.hfbpack");
  EXPECT_THAT(tool({"outline", "-o", "third.so", "once.so"}),
              Exits(2, "its pack once.so.gfx906.hfbpack was not found"));
}

TEST_F(OutlineInputs, RdcCodeIsOutlinedOnceItsDeviceLinkIsDone) {
  const Command flags = account_flags("first") + Command{"-fgpu-rdc"};
  const Command halves = {project.compile("account_kernel.hip", "kernel.o", flags),
                          project.compile("account_state.hip", "state.o", flags)};
  EXPECT_THAT(tool({"outline", "-o", "early.o", "kernel.o"}), Exits(0, "give what the device link makes"));
  EXPECT_EQ(read("early.o"), read("kernel.o"));

  // The aliases of the first account's bundle have to follow it when the second's, in front, shrinks.
  const std::string second = project.compile("account.hip", "second.o", account_flags("second"));
  project.step({"ld", "-r", second, project.link_rdc(halves + Command{"-r"}, "first.o"), "-o", "both.o"});
  const Command driver = account_driver();
  const std::string balances = "101 202 111 222 from 2\n";
  EXPECT_THAT(project.run({project.link(driver + Command{outline("both.o", "small.o")}, "app")}), Prints(balances));

  project.link({"-shared", "both.o"}, "big.so");
  ASSERT_THAT(project.step({"readelf", "-rW", "big.so"}), ContainsRegex("R_X86_64_64 .* __hip_fatbin_"));
  for (const std::string& library :
       with_stripped(outline("big.so", "small.so")) + Command{outline(without_sections("big.so"), "bare.so")}) {
    copy_file(project / library, project / "big.so", std::filesystem::copy_options::overwrite_existing);
    if (library == "small.so") project.link(driver + Command{project / "big.so"}, "app");
    EXPECT_THAT(project.run({"app"}), Prints(balances)) << library;
  }
}

TEST_F(OutlineInputs, ArchivesKeepTheirMembersAndTheirSymbolIndex) {
  create_directory(project / "other");
  const Command members = {write("odd.txt", "odd"), project.compile("account.hip", "same.o", account_flags("first")),
                           gcc("a_name_too_long_for_the_header.o", {"-c", write("plain.c", "int plain;")}),
                           project.compile("account.hip", "other/same.o", account_flags("second"))};
  project.step(Command{"ar", "qcs", "narrow.a"} + members);
  project.step(Command{llvm_tool(19, "llvm-ar"), "qcs", "wide.a"} + members, {{"SYM64_THRESHOLD", "0"}});
  ASSERT_THAT(read("wide.a"), StartsWith("!<arch>\n/SYM64/"));
  const Command driver = account_driver();
  for (const std::string archive : {"narrow.a", "wide.a"}) {
    outline(archive, "small.a");
    EXPECT_EQ(project.step({"ar", "t", "small.a"}), project.step({"ar", "t", archive}));
    EXPECT_LT(size_of("small.a"), size_of(archive) - 10000);
    EXPECT_THAT(project.run({project.link(driver + Command{"small.a"}, "app")}), Prints("101 202 111 222 from 2\n"));
  }
  project.step({"ar", "rcsT", "thin.a", "same.o"});
  EXPECT_THAT(tool({"outline", "-o", "no.a", "thin.a"}), Exits(2, "a thin archive only names its members"));
  project.step({llvm_tool(19, "llvm-ar"), "--format=bsd", "rcs", "bsd.a", "same.o"});
  EXPECT_THAT(tool({"outline", "-o", "no.a", "bsd.a"}), Exits(2, "BSD's format"));
}

TEST_F(OutlineInputs, ComdatGroupStillMergesWithItsCopy) {
  must({"wrap", "-o", "wrapped.o", write("code.co", code_object("gfx906"))});
  gcc("lib.so", {"-shared", outline("wrapped.o", "one.o"), outline("wrapped.o", "two.o")});
  EXPECT_THAT(extracted("lib.so"), ElementsAre(read("code.co")));
}

TEST_F(OutlineInputs, BundleAmongConstantsLeavesThemIntact) {
  write("embedded.bundle", filler_bundle('e', 50001));
  const std::string expected = "before __CLANG 1 0 after 0\n";
  gcc("a.o", {"-c", "-O1", outline_source("among_constants.c")});
  EXPECT_THAT(project.run({gcc("early", {outline("a.o", "small.o")})}), Prints(expected));
  EXPECT_LT(size_of("small.o"), size_of("a.o") - 49000);
  for (const std::string mode : {"-pie", "-no-pie"}) {
    outline(gcc("app", {"a.o", mode}), "late");
    EXPECT_LT(size_of("late"), size_of("app") - 45000);
    for (const std::string& file : with_stripped("late")) {
      EXPECT_THAT(project.run({file}), Prints(expected)) << mode << file;
      EXPECT_THAT(extracted(file), ElementsAre(std::string(50001, 'e')));
    }
  }
}

TEST_F(OutlineInputs, ScatteredBundlesAreCutOutAsFarAsThereIsRoomAndTheUserHearsOfTheRest) {
  write("embedded.bundle", filler_bundle('e', 30000));
  write("scattered.s", R"(
    .rept 100
    .section .rodata
    1: .incbin "embedded.bundle"
    .asciz "a constant"
    .data
    .quad 0x148495046, 1b, 0
    .endr
    .section .note.GNU-stack)");
  project.step({"g++", "scattered.s", outline_source("throws.cpp"), write("main.cpp", "int main() {}"), "-o", "app"});
  EXPECT_THAT(tool({"outline", "-o", "small", "app"}), Exits(0, "could not be cut out of it and became zeros"));
  EXPECT_LT(size_of("small"), size_of("app") - 100000);
  EXPECT_EQ(extracted("small"), Strings(100, std::string(30000, 'e')));
  for (const std::string& file : with_stripped("small")) EXPECT_THAT(project.run({file}), Prints("caught "));
}

// Version 1 states no size, and the last such bundle is followed by the host's own data.
TEST_F(OutlineInputs, CompressedBundlesOfEveryVersionAreInflatedOnRequest) {
  Strings bundles;
  for (const int version : {3, 2, 1}) {
    for (const Method method : {Method::zlib, Method::zstd}) {
      bundles.push_back(compress_bundle(filler_bundle(static_cast<char>('a' + bundles.size())), version, method));
    }
  }
  project.step(
      {"g++", embed("a.o", bundles), outline_source("throws.cpp"), write("main.cpp", "int main() {}"), "-oapp"});
  EXPECT_EQ(extracted(outline("app", "kept")), extracted("a.o"));
  for (const Listed& image : listed("kept")) EXPECT_TRUE(image.compressed);
  EXPECT_THAT(project.run({outline("app", "small", {"--no-compress"})}), Prints("caught "));
  EXPECT_EQ(extracted("small"), extracted("a.o"));
  for (const Listed& image : listed("small")) EXPECT_TRUE(!image.compressed && image.page_aligned);
}

TEST_F(OutlineInputs, OpenMpImagesLeaveNoOffloadBinaryBehind) {
  // These are never run, so empty libraries will do for the runtime.
  for (const std::string library : {"libomp.a", "libomptarget.a", "libomptarget.devicertl.a"}) {
    write(library, "!<arch>\n");
  }
  for (const auto& [clang, mode] : {std::pair(15, "-shared"), std::pair(19, "-shared"), std::pair(22, "-r")}) {
    REQUIRE_TOOL(llvm_tool(clang, "clang"));
    project.step({llvm_tool(clang, "clang"), "-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu", "-fPIC", "-L.", mode,
                  binaries_source("offload.c"), "-o", "big"});
    // No name stands for the host's CPU, so its image stays.
    outline("big", "small", {"--keep", "gfx906"});
    if (clang == 22) rename(project / gcc("linked", {"-shared", "small"}), project / "small");
    EXPECT_THAT(images_of("small"), ElementsAre("0 openmp x86_64-pc-linux-gnu elf")) << clang;
    EXPECT_EQ(extracted(with_stripped("small")[1]), extracted("big"));
    EXPECT_THAT(read("small"), Not(HasSubstr("\x10\xff\x10\xad")));
    EXPECT_THAT(project.step({"readelf", "-SW", "small"}), Not(HasSubstr(".llvm.offloading")));
  }
}

TEST_F(OutlineInputs, SyclImagesReachTheirRuntimeAndTheirTableStaysTrue) {
  const std::string runtime = project / gcc("libsycl.so", {"-shared", "-fPIC", outline_source("sycl_runtime.c")});
  const Environment shim = {{"LD_PRELOAD", build_path("lib/libhip_fatbin_forward.so")}};
  const std::string all = "first 20000 between, second 9001 between, tiny 8 between, ";
  for (const Command& flags : {Command{"-fPIC", "-pie"}, Command{"-fPIC", "-pie", "-DIN_CONSTANTS"},
                               Command{"-fno-pic", "-no-pie", "-DIN_CONSTANTS"}}) {
    SCOPED_TRACE(join(flags, " "));
    gcc("a.o", flags + Command{"-c", outline_source("sycl_images.c")});
    EXPECT_THAT(project.run({gcc("early", flags + Command{outline("a.o", "small.o"), runtime})}, shim), Prints(all));
    outline(gcc("app", flags + Command{"a.o", runtime}), "late");
    EXPECT_LT(size_of("late"), size_of("app") - 20000);
    EXPECT_EQ(images_of("late"), images_of("app"));
    for (const std::string& file : with_stripped("late")) EXPECT_THAT(project.run({file}, shim), Prints(all)) << file;
    EXPECT_THAT(project.run({outline("late", "few", {"--keep", "gfx906"})}, shim), Prints("second 9001 between, "));
  }
}

TEST_F(OutlineInputs, CoffObjectsLinkWithLldAndMinGw) {
  REQUIRE_TOOL("x86_64-w64-mingw32-ld");
  const std::string msvc = "--target=x86_64-pc-windows-msvc";
  project.step({llvm_tool(19, "llvm-lib"), "/machine:x64", "/out:sycl.lib",
                "/def:" + write("sycl.def", "LIBRARY sycl.dll\nEXPORTS __sycl_register_lib\n")});
  const auto lld_link = [&](const Command& inputs) {
    project.step(Command{llvm_tool(19, "lld-link"), "/dll", "/noentry", "/nodefaultlib", "/force:unresolved",
                         "/opt:noref", "/out:a.dll", "sycl.lib"} +
                 inputs);
    return extracted("a.dll");
  };
  compile("msvc.obj", {msvc, "-g"});
  embed("two.obj", {filler_bundle('a'), filler_bundle('b')}, "x86_64-pc-windows-msvc");
  project.step(
      {llvm_tool(19, "clang"), msvc, "-ffreestanding", "-c", outline_source("sycl_images.c"), "-o", "sycl.obj"});
  for (const std::string object : {"msvc.obj", "two.obj", "sycl.obj"}) {
    EXPECT_EQ(lld_link({outline(object, "small.obj")}), extracted(object)) << object;
    EXPECT_LT(size_of("small.obj"), size_of(object) - 8000);
  }
  EXPECT_THAT(tool({"outline", "-o", "no.dll", "a.dll"}), Exits(2, "give its objects instead, before the link"));

  // Under -fgpu-rdc the bundle is in an object that clang makes during the link.
  project.step({llvm_tool(19, "clang++"), msvc, "-fgpu-rdc", "--hip-link", "-no-hip-rt", "--offload-arch=gfx906",
                "--offload-arch=gfx1030", "-fuse-ld=lld", "-nostdlib", "-save-temps",
                "-Wl,/dll,/noentry,/force:unresolved", compile("rdc.obj", {msvc, "-fgpu-rdc"}), "-o", "rdc.dll"});
  outline("rdc-hip-amdgcn-amd-amdhsa.o", "device.obj");
  EXPECT_EQ(lld_link({"rdc.obj", "device.obj"}), extracted("rdc.dll"));

  // Microsoft's librarian writes two indexes.
  project.step({llvm_tool(19, "llvm-lib"), "/out:big.lib", "sycl.obj", "two.obj", "msvc.obj"});
  EXPECT_EQ(lld_link({outline("big.lib", "small.lib"), "/include:?scale@demo@@YAXPEAMM@Z"}), extracted("msvc.obj"));
  EXPECT_EQ(project.step({llvm_tool(19, "llvm-nm"), "--print-armap", "-j", "small.lib"}),
            project.step({llvm_tool(19, "llvm-nm"), "--print-armap", "-j", "big.lib"}));

  project.step({"x86_64-w64-mingw32-ld", "-r", embed("front.obj", {filler_bundle('a')}, "x86_64-w64-mingw32"),
                compile("mingw.obj", {"--target=x86_64-w64-mingw32"}), "-o", "both.obj"});
  project.step({"x86_64-w64-mingw32-objcopy", "-O", "pe-bigobj-x86-64", "both.obj", "bigobj.obj"});
  for (const std::string object : {"both.obj", "bigobj.obj"}) {
    project.step({"x86_64-w64-mingw32-ld", "--noinhibit-exec", outline(object, "small.obj"), "-o", "a.exe"});
    EXPECT_EQ(extracted("a.exe"), extracted("both.obj")) << object;
  }
}

TEST_F(OutlineInputs, WhatCannotBeRewrittenIsRefusedAndNothingIsWritten) {
  const auto refusal = [&](const std::string& file) { return tool({"outline", "-o", "out/file", file}); };
  write("embedded.bundle", filler_bundle('e'));
  const std::string start = ".section .note.GNU-stack\n.section .hip_fatbin,\"a\"\n1: .incbin \"embedded.bundle\"\n";
  gcc("inside.o", {"-c", write("inside.s", start + ".data\n.quad 1b + 4096\n")});
  EXPECT_THAT(refusal("inside.o"), Exits(2, "points into the middle of the device code, at .hip_fatbin+0x1000"));
  EXPECT_THAT(refusal(gcc("inside.so", {"-shared", "inside.o"})), Exits(2, "leads into the middle of device code"));
  EXPECT_THAT(refusal(embed("cut.o", {filler_bundle('a').substr(0, 5000)})), Exits(2, "a fat binary cannot be read"));
  EXPECT_THAT(refusal(compile("lto.o", {"-flto"})), Exits(2, "inside LLVM bitcode"));
  EXPECT_THAT(refusal(compile("crel.o", {"-Wa,--crel,--allow-experimental-crel"})), Exits(2, "CREL"));
  // A static program has no table that could give way to more segment headers.
  EXPECT_THAT(refusal(gcc("static", {"-static", outline_source("among_constants.c")})), Exits(2, "no room for more"));
  EXPECT_THAT(refusal("embedded.bundle"), Exits(2, "`hip-fatbin wrap` makes an object"));
  EXPECT_THAT(refusal("inside.s"), Exits(2, "not an object, an archive, a program or a library"));
  EXPECT_THAT(files_in("out"), IsEmpty());

  EXPECT_THAT(refusal("/bin/true"), Exits(0, "it has no device code"));
  EXPECT_EQ(read("out/file"), read_file("/bin/true"));
}

// Whatever is accepted must be safe to rewrite.
TEST_F(OutlineInputs, DamagedFilesAreRefusedOrRewrittenWithinTheirBytes) {
  const Strings bundles = {filler_bundle('a', 10), filler_bundle('b', 5000)};
  project.step({"ar", "rcs", "lib.a", embed("a.o", bundles), embed("a.obj", bundles, "x86_64-pc-windows-msvc")});
  gcc("a.so", {"-shared", "-fPIC", "a.o", outline_source("sycl_images.c")});
  std::mt19937 random(1);
  std::size_t rewritten = 0;
  const std::string reference(200, 'r');
  for (const std::string& original : {read("lib.a"), read("a.so"), read(without_sections("a.so"))}) {
    std::vector<std::size_t> places;  // near bytes that mean something
    for (std::size_t at = 1; at < original.size(); ++at) {
      if (original[at] != original[at - 1]) places.push_back(at);
    }
    for (int round = 0; round < 5000; ++round) {
      std::string damaged = original;
      for (int change = 0; change < 3; ++change) {
        damaged[(places[random() % places.size()] + random() % 4) % damaged.size()] = static_cast<char>(random());
      }
      Result<tool::InputFile> input = tool::InputFile::read(as_bytes(damaged));
      if (!input) continue;
      for (tool::Payload* payload : input->payloads()) payload->replacement = as_bytes(reference);
      const Result<tool::Rewrite> rewrite = input->rewrite();
      if (!rewrite) continue;
      ASSERT_LT(rewrite->size(), 100 * damaged.size()) << round;
      ++rewritten;
    }
  }
  EXPECT_GT(rewritten, 5000U);
}

}  // namespace
}  // namespace hfb::test
