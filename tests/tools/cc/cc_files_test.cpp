// What `cc` reads, what it writes, and what it leaves when it is cut short.
#include <csignal>
#include <nlohmann/json.hpp>
#include <set>

#include "runtime/base/text.h"
#include "tests/tools/cc/cc_support.h"

namespace hfb::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

class CcFiles : public CompilerTest {
 protected:
  void SetUp() override {
    CompilerTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    write("a.hip", R"(
      #include <hip/hip_runtime_api.h>
      static __global__ void kernel(int* out) { *out = 1; }
      static void __attribute__((used)) launch_it() { kernel<<<1, 1>>>(nullptr); })");
    write("b.cpp", "int main() {}");
    write("h.hpp", "int declared();");
    for (const char* folder : {"out", "tmp"}) create_directory(path(folder));
    given_ = files();
  }

  static Command amd() { return cc() + Command{"--offload-arch=gfx906"}; }

  // The command is "$@" in the script.
  Outcome in_shell(const std::string& script, const Command& command) const {
    return run_here(Command{"env", "--default-signal", "sh", "-c", script, "sh"} + command, {{"TMPDIR", path("tmp")}});
  }

  void write_script(const Path& name, const std::string& text) const {
    write(name, "#!/bin/sh\n" + text);
    permissions(path(name), std::filesystem::perms::owner_all);
  }

  // Removes the files that have appeared, and gives their names.
  std::set<std::string> take_new_files() const {
    std::set<std::string> names = files();
    std::erase_if(names, [&](const std::string& name) { return given_.contains(name); });
    for (const std::string& name : names) remove_all(path(name));
    return names;
  }

 private:
  std::set<std::string> files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path(""))) {
      names.insert(entry.path().lexically_relative(path("")));
    }
    return names;
  }

  std::set<std::string> given_;
};

TEST_F(CcFiles, NamesItsFilesAsClangDoes) {
  const Command clang = {llvm_tool(19, "clang++"),
                         "--offload-arch=gfx906",
                         "-nogpuinc",
                         "-nogpulib",
                         "-no-hip-rt",
                         "-I",
                         source_path("include"),
                         "-include",
                         "hip/hip_common.h"};
  for (const Command& flags :
       std::vector<Command>{{"-c", "-emit-llvm", "-MD", "a.hip", "b.cpp"},
                            {"--assemble", "-Wp,-MMD,out/rules", "--output=out/text", "--", "a.hip"},
                            {"-MM", "a.hip", "-o", "out/rules"},
                            {"-E", "-MD", "a.hip", "-o", "out/a.hipi"},
                            {"-c", "-ftime-trace", "--serialize-diagnostics", "out/said", "--cuda-host-only", "a.hip"},
                            {"--cuda-device-only", "-S", "a.hip"},
                            {"h.hpp"},
                            {"--analyze", "b.cpp"},
                            {"-g", "-gsplit-dwarf", "-ftest-coverage", "-fstack-usage", "-fsave-optimization-record",
                             "-MD", "b.cpp", "-o", "out/program"}}) {
    must_run_here(clang + flags);
    const std::set<std::string> expected = take_new_files();
    EXPECT_THAT(expected, Not(IsEmpty()));
    must_run_here(amd() + flags);
    EXPECT_EQ(take_new_files(), expected) << join(flags, " ");
  }
}

TEST_F(CcFiles, WritesToTheStandardOutput) {
  EXPECT_THAT(in_shell(R"("$@" | cat)", amd() + Command{"--genco", "a.hip", "-o", "-"}).out,
              StartsWith("__CLANG_OFFLOAD_BUNDLE__"));
  EXPECT_THAT(run_here(amd() + Command{"-fgpu-rdc", "-c", "a.hip", "-o", "-"}).out,
              AllOf(StartsWith("\177ELF"), HasSubstr("amdhsa--gfx906")));
  EXPECT_THAT(run_here(amd() + Command{"-c", "-MMD", "-MF", "-", "b.cpp", "-o", "/dev/null"}).out,
              StartsWith("/dev/null: b.cpp"));
  EXPECT_THAT(run_here(amd() + Command{"--genco", "-S", "a.hip", "-o", "-"}).out, HasSubstr("s_endpgm"));
  EXPECT_THAT(run_here(cc() + Command{"-dumpmachine"}).out, HasSubstr("-linux-"));
  EXPECT_THAT(refusal({"--offload-arch=gfx906", "-E", "a.hip", "-o", "/dev/full"}), HasSubstr("No space left"));
  EXPECT_THAT(take_new_files(), IsEmpty());
}

TEST_F(CcFiles, ReadsSourcesAndArgumentsFromPipes) {
  for (const char* name : {"-", "/dev/stdin"}) {
    ASSERT_TRUE(in_shell(R"(cat a.hip | "$@")", amd() + Command{"-c", "-x", "hip", name, "-o", "a.o"}).ok());
    EXPECT_THAT(read_file(path("a.o")), AllOf(HasSubstr("launch_it"), HasSubstr("kernelPi.kd")));
  }
  EXPECT_THAT(in_shell(R"(echo -E b.cpp | "$@")", cc() + Command{"@/dev/stdin"}).out, HasSubstr("int main"));
}

TEST_F(CcFiles, EveryPassIsCheckedAndListed) {
  write("device.h", "wrong");
  write("sides.hip", "#ifdef __HIP_DEVICE_COMPILE__\n#include \"device.h\"\n#else\nint right;\n#endif");
  EXPECT_THAT(refusal({"--offload-arch=gfx906", "-fsyntax-only", "sides.hip"}), HasSubstr("sides.hip for gfx906"));
  EXPECT_THAT(run_here(amd() + Command{"-MM", "sides.hip"}).out,
              AllOf(StartsWith("sides.o: sides.hip"), HasSubstr("device.h")));
  EXPECT_THAT(run_here(amd() + Command{"-E", "sides.hip"}).out, AllOf(HasSubstr("wrong"), HasSubstr("right")));
  EXPECT_THAT(run_here(amd() + Command{"-E", "--offload-host-only", "sides.hip"}).out,
              AllOf(Not(HasSubstr("wrong")), HasSubstr("right")));
}

TEST_F(CcFiles, CompilationDatabaseHasACommandThatStillRuns) {
  must_run_here(amd() + Command{"-c", "a.hip", "b.cpp", "-MJ", "entries"});
  const auto entries = nlohmann::json::parse("[" + read_file(path("entries")) + "0]");
  ASSERT_EQ(entries.size(), 3);
  EXPECT_EQ(entries[1]["output"], "b.o");
  take_new_files();
  must_run_here(entries[0]["arguments"].get<Command>());
  EXPECT_THAT(take_new_files(), ElementsAre("a.o"));
}

TEST_F(CcFiles, ReadsResponseFilesAsClangDoes) {
  write("values.cpp", "A|B|C|D");
  write("out/outer", "\xef\xbb\xbf-E -P\r\n\"\" -DA='1 \"2\"' -DB=x\\ y @inner\r\n");
  write("inner", R"("-DC=\"\\n\"" -D D=it"'"s"'")");
  const Command arguments = {"@out/outer", "values.cpp"};
  const std::string text = run_here(cc() + arguments).out;
  EXPECT_THAT(text, HasSubstr(R"(1 "2"|x y|"\n"|it's')"));
  EXPECT_EQ(text, run_here(Command{llvm_tool(19, "clang++")} + arguments).out);

  write("wide", std::string("\xff\xfe-\0c\0", 6));
  EXPECT_THAT(refusal({"@wide"}), HasSubstr("@wide: it is not UTF-8"));
  EXPECT_THAT(refusal({"@absent"}), HasSubstr("there is no file @absent"));
}

TEST_F(CcFiles, TakesMoreArgumentsThanACommandLineHolds) {
  const std::string name = concat("a \"", std::string(200, 'x'), ".o");
  write("empty.c", "");
  must_run_here(cc() + Command{"-c", "empty.c", "-o", name});
  write("objects", join(Command(700, "'" + name + "'"), "\n"));
  const Outcome outcome =
      in_shell(R"(ulimit -s 512; "$@" && ./a.out)", cc() + Command{"b.cpp", "@objects", "-lamdhip64"});
  EXPECT_TRUE(outcome.ok()) << outcome;
}

TEST_F(CcFiles, ObjectsDoNotDependOnTheBuildFolder) {
  REQUIRE_TRANSLATOR();
  const auto object_in = [&](const Path& folder, const char* mode) {
    create_directories(path(folder));
    write(folder / "a.hip", read_file(path("a.hip")));
    must_run(amd() + Command{"--offload-arch=spirv", mode, "-g", "-ffile-prefix-map=" + path(folder).native() + "=.",
                             "-I", path(folder), "-c", path(folder / "a.hip"), "-o", path(folder / "a.o")},
             {.directory = path(folder)});
    return read_file(path(folder / "a.o"));
  };
  for (const char* mode : {"-fno-gpu-rdc", "-fgpu-rdc"}) {
    EXPECT_TRUE(object_in("one", mode) == object_in("two/deeper", mode)) << mode;
  }
  must_run_here(amd() + Command{"-g", "-grecord-gcc-switches", "-frecord-gcc-switches", "-MD", "-c", "a.hip"});
  EXPECT_THAT(read_file(path("a.o")), AllOf(HasSubstr("-MD -c a.hip"), Not(HasSubstr("source.hipfb"))));
}

TEST_F(CcFiles, ObjectsOfOneSourceLinkTogether) {
  const Command compile = amd() + Command{"-fgpu-rdc", "-c", "a.hip"};
  must_run_here(compile);
  must_run_here(compile + Command{"-o", "again.o"});
  // The same command in another folder, on another text.
  write("out/a.hip", read_file(path("a.hip")) + "int more;");
  must_run(compile, {.directory = path("out")});
  must_run_here(cc() + Command{"b.cpp", "a.o", "again.o", "out/a.o"});
  EXPECT_THAT(split(must_run(tool() + Command{"list", "--kernels", path("a.out")}), '\n'),
              testing::Contains(HasSubstr("kernel")).Times(testing::Ge(3)));
}

TEST_F(CcFiles, FullDiskLeavesTheEarlierFile) {
  write("a.hipfb", "earlier");
  const Outcome outcome = in_shell(R"(trap '' XFSZ; ulimit -f 24; "$@")",
                                   amd() + Command{"--offload-arch=gfx908,gfx90a", "--genco", "a.hip"});
  EXPECT_THAT(outcome.err, HasSubstr("cannot write a.hipfb"));
  EXPECT_EQ(read_file(path("a.hipfb")), "earlier");
  EXPECT_THAT(take_new_files(), ElementsAre("a.hipfb"));
}

// The signal goes to cc alone, while clang's linker has written half a program and a temporary file.
TEST_F(CcFiles, SignalEndsTheToolsAndLeavesNothing) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    write_script("linker", concat("echo $$; echo half >a.out; echo >\"$TMPDIR/left\"; kill -", signal,
                                  " $CC_PID; exec sleep 600"));
    const Outcome outcome = in_shell(R"(export CC_PID=$$; exec "$@")", cc() + Command{"--ld-path=./linker", "b.cpp"});
    EXPECT_EQ(outcome.status, 128 + signal) << outcome;
    EXPECT_NE(kill(std::stoi(outcome.out), 0), 0);
    EXPECT_THAT(take_new_files(), ElementsAre("linker"));
  }
}

TEST_F(CcFiles, IgnoredSignalChangesNothing) {
  write_script("linker", "kill -HUP $CC_PID; exec ld \"$@\"");
  const Outcome outcome = in_shell(R"(export CC_PID=$$; exec env --ignore-signal=HUP,CHLD "$@")",
                                   cc() + Command{"--ld-path=./linker", "b.cpp"});
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_THAT(take_new_files(), ElementsAre("a.out", "linker"));
}

TEST_F(CcFiles, ObjectGoesIfItsRulesCannotBeWritten) {
  EXPECT_THAT(refusal({"--offload-arch=gfx906", "-c", "a.hip", "-MD", "-MF", "absent/a.d"}),
              HasSubstr("cannot write absent/a.d"));
  EXPECT_THAT(take_new_files(), IsEmpty());
}

TEST_F(CcFiles, RefusesByNameWhatItCannotWrite) {
  for (const Command& flags : std::vector<Command>{{"-###"},
                                                   {"-working-directory", "out"},
                                                   {"-save-temps=obj"},
                                                   {"-emit-ast"},
                                                   {"-emit-llvm"},
                                                   {"-S", "-fgpu-rdc"},
                                                   {"-S", "--genco"},
                                                   {"-ftime-trace", "--genco"},
                                                   {"-foffload-lto"},
                                                   {"--rsp-quoting=windows"},
                                                   {"--no-gpu-bundle-output", "--genco"}}) {
    EXPECT_THAT(refusal(flags + Command{"a.hip"}), HasSubstr(flags.front()));
  }
  EXPECT_THAT(refusal({"-c", "-x", "cuda", "a.hip"}), HasSubstr("does not compile cuda"));
  EXPECT_THAT(refusal({"-c", "a.hip", "-MD", "-MF", "a.hip"}), HasSubstr("would overwrite the input"));
  EXPECT_THAT(refusal({"--offload-arch=gfx906", "-c", "a.hip", "-Xarch_device", "-fsyntax-only"}),
              HasSubstr("for gfx906"));
  EXPECT_THAT(take_new_files(), IsEmpty());
}

}  // namespace
}  // namespace hfb::test
