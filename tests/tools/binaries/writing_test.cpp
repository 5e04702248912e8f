// `bundle` and `wrap`.
#include "tests/tools/binaries/fixture.h"

namespace hfb::test {
namespace {

class Bundle : public BinariesTest {
 protected:
  void SetUp() override {
    BinariesTest::SetUp();
    if (IsSkipped()) return;
    write("a.co", code_object("gfx906:xnack-"));
    write("b=c.co", code_object("gfx1030"));
  }
};

TEST_F(Bundle, ClangsBundlersReadIt) {
  must({"bundle", "-o", "plain", "a.co", "b=c.co"});
  must({"bundle", "--compress", "-o", "packed", "a.co", "GFX1030=b=c.co"});
  EXPECT_LT(read("packed").size(), read("plain").size() / 2);
  for (const int clang : {19, 22, 15}) {
    REQUIRE_TOOL(llvm_tool(clang, "clang-offload-bundler"));
    for (const std::string& file : clang == 15 ? Strings{"plain"} : Strings{"plain", "packed"}) {
      EXPECT_EQ(unbundled(clang, file, kAmdEntry + "gfx906:xnack-"), read("a.co"));
      EXPECT_EQ(unbundled(clang, file, kAmdEntry + "gfx1030"), read("b=c.co"));
    }
  }
  const Outcome told =
      run({llvm_tool(22, "clang-offload-bundler"), "--verbose", "--list", "--type=o", "--input=packed"},
          {{}, project / "."});
  EXPECT_THAT(told, Exits(0, "Hashes match: Yes"));
}

TEST_F(Bundle, IsAlignedPaddedWithZerosAndTheSameEveryTime) {
  must({"bundle", "-o", "plain", "a.co", "b=c.co"});
  std::string rest = read("plain");
  for (const Listed& image : listed("plain")) {
    EXPECT_EQ(image.offset % 4096, 0U);
    rest.replace(image.offset, image.size, image.size, '\0');
  }
  const std::string last_id = kAmdEntry + "gfx1030";
  EXPECT_EQ(rest.find_last_not_of('\0') + 1, rest.find(last_id) + last_id.size());

  // Compressing it and taking it out again changes nothing.
  must({"bundle", "--compress", "-o", "packed", "plain"});
  must({"bundle", "--compress", "-o", "again", "packed"});
  EXPECT_EQ(read("again"), read("packed"));
  must({"bundle", "-o", "again", "again"});
  EXPECT_EQ(read("again"), read("plain"));

  must({"bundle", "--align", "8", "-o", "tight", "plain"});
  EXPECT_LT(listed("tight").at(0).offset, 256U);
  EXPECT_EQ(extracted("tight"), extracted("plain"));
}

TEST_F(Bundle, BadInputIsNamedAndLeavesNoOutput) {
  write("notes", "words");
  for (const auto& [arguments, complaint] :
       std::map<Command, std::string>{{{"a.co", "a.co"}, "a.co and a.co are both for gfx906:xnack-"},
                                      {{"gfx90a=a.co"}, "a.co holds code for gfx906:xnack-, not for gfx90a"},
                                      {{"notes"}, "write TARGET=notes"},
                                      {{"absent"}, "cannot read absent"},
                                      {{"--align", "3", "a.co"}, "power of two"}}) {
    EXPECT_THAT(tool(Command{"bundle", "-o", "out"} + arguments), Exits(2, complaint));
    EXPECT_FALSE(exists(project / "out"));
  }
  EXPECT_THAT(tool({"bundle", "-o", "no/folder", "a.co"}), Exits(2, "cannot write no/folder: No such file"));
}

TEST_F(Bundle, OutputNeedsANameThatIsNotAnImagesOwn) {
  const std::string image = read("a.co");
  for (const std::string subcommand : {"bundle", "wrap"}) {
    EXPECT_THAT(tool({subcommand, "-o", "./a.co", "a.co"}), Exits(2, "would overwrite the input a.co"));
  }
  EXPECT_TRUE(read("a.co") == image);
  EXPECT_THAT(tool({"extract", "-o", "", "a.co"}), Exits(2, "--output: the name is empty"));
}

TEST_F(Bundle, OutputThatIsALinkStaysOne) {
  create_symlink(write("real", "old"), project / "link");
  create_symlink("absent", project / "dangling");
  for (const std::string subcommand : {"bundle", "wrap"}) {
    must({subcommand, "-o", "direct", "a.co"});
    must({subcommand, "-o", "link", "a.co"});
    EXPECT_TRUE(is_symlink(project / "link"));
    EXPECT_EQ(read("real"), read("direct"));
    EXPECT_THAT(tool({subcommand, "-o", "dangling", "a.co"}), Exits(2, "cannot follow the link dangling"));
  }
}

class Wrap : public BinariesTest {
 protected:
  void SetUp() override {
    BinariesTest::SetUp();
    if (!IsSkipped()) project.device_code("square.hip", "square.co", {"--no-gpu-bundle-output"});
  }

  void gcc(const Command& arguments, const Command& runtime = runtime_link_flags()) {
    project.step(Command{"gcc", "-Wl,--fatal-warnings,-z,text", "-I", source_path("include")} + arguments + runtime);
  }
};

TEST_F(Wrap, ObjectLinksIntoTwoLibrariesAndRunsFromBoth) {
  const std::string image = write(R"(it's a "folder"\/square \n.co)", read("square.co"));
  const std::string object = R"(it's a "folder"\/wrapped "\.o)";
  must({"wrap", "-o", object, image, write("other.co", code_object("gfx1030"))});
  for (const std::string library : {"libfirst.so", "libsecond.so"}) {
    gcc({"-shared", "-fPIC", binaries_source("wrapped_user.c"), object, "-o", library});
  }
  gcc({binaries_source("two_wrapped.c"), "-o", "app"});
  EXPECT_THAT(project.run({"app"}), Prints("149 41\n1049 41\n1049 42\n"));
  EXPECT_THAT(images_of("libfirst.so"), ElementsAre("0 hip gfx1030 code-object", "0 hip gfx906 code-object"));
  EXPECT_TRUE(listed("libfirst.so").at(0).page_aligned);
}

TEST_F(Wrap, RegistersOnceHoweverOftenItIsLinkedAndSharesTheGuard) {
  REQUIRE_TOOL("mold");
  must({"wrap", "--compress", "--name", "mine", "-o", "a.o", "square.co"});
  must({"wrap", "--compress", "--name", "mine", "-o", "b.o", "square.co"});
  EXPECT_EQ(read("a.o"), read("b.o"));
  write("main.c", R"(#include "hip_fatbin.h"
    extern hfb_guard hfb_guard_of_mine;
    void use_square(int);
    int main(void) {
      hfb_counters totals = {sizeof totals};
      use_square(0);
      return !HFB_FAT_BINARY(mine) || hfb_get_counters(&totals) || totals.register_calls != 1;
    })");
  for (const Command& linker :
       {Command{"-no-pie"}, Command{"-fuse-ld=lld", "-B", llvm_tool(19, "")}, Command{"-fuse-ld=mold"}}) {
    gcc(linker + Command{"-Wl,--gc-sections", "main.c", binaries_source("wrapped_user.c"), "a.o", "b.o", "-o", "app"});
    EXPECT_THAT(project.run({"app"}), Prints("1049 41\n")) << linker[0];
    EXPECT_EQ(listed("app").size(), 1U);
  }
}

TEST_F(Wrap, PrefixKeepsTwoObjectsApartAndTheyRunOnAmdsRuntime) {
  REQUIRE_HIP_5_2();
  // AMD's runtime 5.2 does not read version 5.
  project.device_code("square.hip", "square.co", {"--no-gpu-bundle-output", "-mcode-object-version=4"});
  must({"wrap", "-o", "a.o", "square.co"});
  must({"wrap", "--prefix", "my_", "-o", "b.o", "square.co"});
  write("main.c", R"(void use_square(int), use_mine(int);
    const char* hfb_last_error(void) { return ""; }
    int hfb_get_counters(void) { return 1; }
    int main(void) { use_square(1), use_mine(0); })");
  gcc({"-c", "-DENTRY=use_mine", "-Dsquare=my_square", "-Dcount_launch=my_count_launch", "-Doffset=my_offset",
       "-Dlaunches=my_launches", binaries_source("wrapped_user.c"), "-o", "mine.o"},
      {});
  gcc({"main.c", binaries_source("wrapped_user.c"), "mine.o", "a.o", "b.o", "-o", "app"}, {"-lamdhip64"});
  EXPECT_THAT(project.run({"app"}), Prints("50 41\n1049 41\n"));
  EXPECT_THAT(project.run({"app"}, on_amd_runtime()), Prints("50 41\n1049 41\n"));
}

TEST_F(Wrap, SpirvKernelRunsOnTheCpu) {
  REQUIRE_BACKEND(TestBackend::opencl);
  must({"wrap", "-o", "fill.o", spirv_module()});
  write("main.c", R"(#include <stdio.h>
    #include "hip/hip_runtime_api.h"
    extern const char fill;
    int main(void) {
      int *out, value = 42;
      void* arguments[] = {&out, &value};
      const dim3 one = {1, 1, 1};
      if (hipHostMalloc((void**)&out, 4, 0) || hipLaunchKernel(&fill, one, one, arguments, 0, 0)) return 1;
      return hipDeviceSynchronize() || printf("%d", *out) < 0;
    })");
  gcc({"main.c", "fill.o", "-o", "app"});
  EXPECT_THAT(project.run({"app"}, backend_environment(TestBackend::opencl)), Prints("42"));
}

TEST_F(Wrap, OpenMpDescriptorIsRegisteredOnceAndUnregisteredAtExit) {
  must({"wrap", "--kind", "openmp", "-o", "a.o", "square.co", write("other.co", code_object("gfx1030"))});
  write("runtime.c", R"(#include <stdio.h>
    struct image { const char *start, *end, *entries, *entries_end; };
    struct descriptor { int count; struct image* images; const char *entries, *entries_end; };
    void __tgt_register_lib(struct descriptor* d) {
      printf("%d %.3s %td %td\n", d->count, d->images[1].start + 1, d->images[1].end - d->images[1].start,
             d->entries_end - d->entries);
    }
    void __tgt_unregister_lib(struct descriptor* d) { puts("gone"); }
    int main(void) { puts("main"); })");
  gcc({"runtime.c", "a.o", "a.o", "-Wl,--gc-sections", "-o", "app"}, {});
  EXPECT_THAT(project.run({"app"}), Prints(concat("2 ELF ", read("other.co").size(), " 0\nmain\ngone\n")));
  EXPECT_THAT(images_of("app"), ElementsAre("0 openmp gfx1030 code-object", "0 openmp gfx906 code-object"));
}

TEST_F(Wrap, WhatCannotBeRegisteredIsRefused) {
  EXPECT_THAT(tool({"wrap", "-o", "a.o", compile("rdc.o", {"-fgpu-rdc"})}), Exits(2, "no kernel to register"));
  EXPECT_THAT(tool({"wrap", "--name", "a b", "-o", "a.o", "square.co"}), Exits(2, "--name takes letters"));
  EXPECT_THAT(tool({"wrap", "--kind", "openmp", "--compress", "-o", "a.o", "square.co"}), Exits(2, "for --kind hip"));
  EXPECT_FALSE(exists(project / "a.o"));
}

TEST_F(Wrap, NameThatWouldSilentlyStandForSomethingElseIsRefused) {
  write("round.hip", R"(extern "C" __attribute__((global)) void round(int* value) { *value = 1; })");
  project.step({llvm_tool(19, "clang++"), "--offload-arch=gfx906", "--cuda-device-only", "-nogpulib", "-nogpuinc",
                "-fno-builtin", "-include", binaries_source("small.hip"), "round.hip", "-o", "round.co"});
  EXPECT_THAT(tool({"wrap", "-o", "a.o", "round.co"}), Exits(2, "'round' would hide the C library's"));

  must({"wrap", "--name", "mine", "--prefix", "device_", "-o", "a.o", "round.co"});
  must({"wrap", "--name", "mine", "-o", "b.o", "square.co"});
  EXPECT_THAT(run({"gcc", "-shared", "a.o", "b.o"}, {{}, project / "."}), Exits(1, "hfb_guard_of_mine"));
}

}  // namespace
}  // namespace hfb::test
