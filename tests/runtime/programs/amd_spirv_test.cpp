// Images for amdgcnspirv, which comgr compiles for a GPU that has no code of its own.
#include "runtime/format/host/elf_file.h"
#include "tests/runtime/programs/hip_project.h"
#include "tests/support/stacks.h"

namespace hfb::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class AmdSpirv : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_TOOL(llvm_tool(22, "clang++"));
    REQUIRE_STACK(stack);
    // LLVM's back end exports no variable that is hidden, as all are by default.
    project.targets = {"--offload-arch=amdgcnspirv", "-use-spirv-backend", "-Xarch_device", "-fvisibility=default"};
    options.environment = {{"HIP_FATBIN_CACHE_DIR", project / "cache"}, {"ROCM_PATH", project / "rocm"}};
  }

  Outcome start(const Path& program, const Command& arguments = {}) const {
    return run(on_stack(stack, Command{program} + arguments, options), {.directory = project / ""});
  }
  Outcome app(const std::string& argument) const { return start(project / "compiled_late", {argument}); }
  Outcome tool(const Command& arguments) const { return start(build_path("bin/hip-fatbin"), arguments); }

  // A launch and `check` must give the same reason.
  void expect_refusal(const ::testing::Matcher<const std::string&>& reason) const {
    const Outcome launched = app("refused");
    EXPECT_TRUE(launched.ok()) << launched;
    EXPECT_THAT(launched.out, AllOf(reason, HasSubstr("Rebuild with --offload-arch=gfx")));
    const Outcome checked = tool({"check", "compiled_late"});
    EXPECT_EQ(checked.status, 1) << checked;
    EXPECT_THAT(checked.out, reason);
  }

  // And so must `devices`, if the reason is not the image's.
  void expect_no_compiler(const ::testing::Matcher<const std::string&>& reason) const {
    expect_refusal(reason);
    EXPECT_THAT(tool({"devices"}).out, AllOf(reason, HasSubstr("not amdgcnspirv: "), Not(HasSubstr(", amdgcnspirv"))));
  }

  Stack stack = Stack::rocr_5_2;
  StackOptions options;
  HipProject project{{22}};
};

TEST_F(AmdSpirv, MissingOrOldComgrIsNamedAndTheProcessLivesOn) {
  const Path old = stack_libraries(stack) / "libamd_comgr.so.2";
  REQUIRE_TOOL(old);
  if (exists(stack_libraries(stack) / "libamd_comgr.so.3")) GTEST_SKIP() << "the system has comgr 3";
  project.program("compiled_late.hip");
  expect_no_compiler(HasSubstr("needs comgr 3, from ROCm 6.4 or later: libamd_comgr.so.3: cannot open"));

  create_directories(project / "rocm/lib");
  create_symlink(old, project / "rocm/lib/libamd_comgr.so.2");
  expect_no_compiler(HasSubstr("rocm/lib/libamd_comgr.so.2 is too old"));
  create_symlink(old, project / "rocm/lib/libamd_comgr.so.3");
  expect_no_compiler(ContainsRegex("version 2\\.[0-9]+, which is too old"));
}

TEST_F(AmdSpirv, NativeCodeWinsAndComgrIsNotOpened) {
  project.program("compiled_late.hip", {"--offload-arch=gfx906", "-mcode-object-version=5"});
  EXPECT_THAT(app("launch"), Prints("built 0, comgr 0\n"));
  const auto chosen = [&](const std::string& target) {
    return tool({"check", "--verbose", "--target", target, "compiled_late"}).out;
  };
  EXPECT_THAT(chosen("gfx906"), ContainsRegex("gfx906 +chosen\n +amdgcnspirv +would run"));
  EXPECT_THAT(chosen("gfx1100"), ContainsRegex("amdgcnspirv +chosen"));
  EXPECT_THAT(chosen("spirv"), ContainsRegex("amdgcnspirv +SPIR-V for an AMD GPU"));
}

TEST_F(AmdSpirv, ImageThatBreaksOffIsDamagedBeforeComgrSeesIt) {
  project.device_code("compiled_late.hip", "whole.spv", {"--no-gpu-bundle-output"});
  EXPECT_THAT(tool({"list", "whole.spv"}).out, HasSubstr("amdgcnspirv"));
  const std::string whole = read_file(project / "whole.spv");
  write_file(project / "half.spv", whole.substr(0, whole.size() / 8 * 4));
  project.step({llvm_tool(22, "clang-offload-bundler"), "--type=o", "--input=half.spv", "--output=half.hipfb",
                "--targets=hip-spirv64-amd-amdhsa--amdgcnspirv"});
  project.program("compiled_late.hip");
  const auto is_damaged = ContainsRegex("amdgcnspirv +damaged: the SPIR-V breaks off");
  EXPECT_THAT(app("half.hipfb").out, is_damaged);
  EXPECT_THAT(tool({"check", "--target", "gfx1100", "half.hipfb"}).out, is_damaged);
}

class FullAmdSpirv : public AmdSpirv {
 protected:
  FullAmdSpirv() { stack = Stack::rocr_7_2; }

  void SetUp() override {
    AmdSpirv::SetUp();
    REQUIRE_TOOL(source_path(".toolchain/bin/llvm-spirv-19"));
    options.environment["ROCM_PATH"] = build_path("rigs/comgr");
    options.environment["AMD_COMGR_CACHE"] = "0";
    options.environment["SIM_COMGR"] = stack_libraries(stack) / "libamd_comgr.so.3";
  }
};

TEST_F(FullAmdSpirv, IsCompiledOnceForEachTargetAndThenNeedsNoComgr) {
  project.program("compiled_late.hip");
  EXPECT_THAT(app("launch"), Prints("built 1, comgr 1\n"));
  EXPECT_THAT(app("launch"), Prints("built 0, comgr 0\n"));
  options.environment["SIM_GPUS"] = "gfx90a,gfx906,gfx90a";
  EXPECT_THAT(app("launch"), Prints("built 1, comgr 1\n"));
  EXPECT_THAT(app("launch"), Prints("built 0, comgr 0\n"));
  options.environment["SIM_GPUS"] = "gfx942";
  EXPECT_THAT(tool({"devices"}).out, ContainsRegex("accepts gfx942[^\n]*generic[^\n]*, amdgcnspirv\n"));
  EXPECT_TRUE(tool({"check", "compiled_late"}).ok());
  EXPECT_THAT(app("launch"), Prints("built 0, comgr 0\n"));
}

TEST_F(FullAmdSpirv, IsCompiledAgainForAnotherImageOrComgrOrWithoutASoundEntry) {
  project.program("compiled_late.hip");
  const auto is_compiled = Prints("built 1, comgr 1\n");
  EXPECT_THAT(app("launch"), is_compiled);
  for (const auto& entry : std::filesystem::directory_iterator(project / "cache/amdgcnspirv")) {
    write_file(entry, read_file(entry).replace(1000, 4, "oops"));
  }
  EXPECT_THAT(app("launch"), is_compiled);
  project.program("compiled_late.hip", {"-DWORDS=65"});
  EXPECT_THAT(app("launch"), is_compiled);

  // The same build in another place is the same compiler. Only the loader knows of this place.
  std::string library = read_file(build_path("rigs/comgr/lib/libamd_comgr.so.3"));
  write_file(project / "libamd_comgr.so.3", library);
  options.libraries = {project / ""};
  options.environment["ROCM_PATH"] = project / "rocm";
  EXPECT_THAT(app("launch"), Prints("built 0, comgr 1\n"));
  const Bytes build_id = ElfFile::read(as_bytes(library))->notes("GNU", 3).at(0);
  library[offset_in(as_bytes(library), build_id)] ^= 1;
  write_file(project / "libamd_comgr.so.3", library);
  EXPECT_THAT(app("launch"), is_compiled);

  options.environment["HIP_FATBIN_CACHE_DIR"] = "off";
  EXPECT_THAT(app("launch"), is_compiled);
}

TEST_F(FullAmdSpirv, TakesTwoStepsOnTheComgrOfRocm64) {
  project.program("compiled_late.hip");
  options.environment["SIM_COMGR_RELEASE"] = "6.4";
  EXPECT_THAT(app("launch"), Prints("built 1, comgr 1\n"));
}

TEST_F(FullAmdSpirv, GenericCodeWins) {
  project.program("compiled_late.hip", {"--offload-arch=gfx9-generic"});
  EXPECT_THAT(app("launch"), Prints("built 0, comgr 0\n"));
}

TEST_F(FullAmdSpirv, LoadsAsAModuleBareOrBundled) {
  project.program("compiled_late.hip");
  options.environment["HIP_FATBIN_CACHE_DIR"] = "off";
  for (const std::string form : {"--no-gpu-bundle-output", "--gpu-bundle-output", "--offload-compress"}) {
    EXPECT_THAT(app(project.device_code("compiled_late.hip", "image", {form})), Prints("built 1, comgr 1\n")) << form;
  }
}

TEST_F(FullAmdSpirv, CopiesOfAnInlineVariableStayAlike) {
  // LLVM's back end drops the variables of a file that has no device function.
  write_file(project / "kernel.h", "#include \"hip/hip_runtime_api.h\"\n__attribute__((global)) void idle() {}\n");
  const Command parts = {project.compile("inline_variables.hip", "first.o", {"-DPART=first"}),
                         project.compile("inline_variables.hip", "second.o", {"-DPART=second"}),
                         project.compile("inline_variables.hip", "main.o", {"-include", "kernel.h"})};
  const Outcome outcome = start(project / project.link(parts, "app"));
  EXPECT_EQ(outcome.out, "5 70 1 | hits 1 | 5 70 2 | hits 1 | 6 70 2 | hipErrorNotSupported\n") << outcome;
}

TEST_F(FullAmdSpirv, CompileErrorComesWithItsLogAndIsNotCached) {
  project.program("compiled_late.hip", {"-DWORDS=100000"});
  expect_refusal(ContainsRegex("amdgcnspirv +comgr failed to compile it:\n.*local memory .400000. exceeds limit"));
  EXPECT_TRUE(is_empty(project / "cache/amdgcnspirv"));
}

TEST_F(FullAmdSpirv, DebiansComgrIsSaidToLackSpirv) {
  project.program("compiled_late.hip");
  options.environment["ROCM_PATH"] = project / "rocm";
  expect_no_compiler(HasSubstr("needs a comgr that takes SPIR-V, and libamd_comgr.so.3 was built without it"));
}

}  // namespace
}  // namespace hfb::test
