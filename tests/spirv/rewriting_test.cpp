#include <gmock/gmock.h>

#include "backends/spirv/printf_format.h"
#include "backends/spirv/rewrite.h"
#include "tests/spirv/spirv_tools.h"

namespace hfb::test {
namespace {

using spirv::Flavour;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// Every result is validated, and rewritten again to see that nothing changes.
spirv::Rewritten checked_rewrite(const spirv::Words& words, Flavour flavour = Flavour::portable) {
  Result<spirv::Rewritten> rewritten = spirv::rewrite(bytes_in(words), flavour);
  if (!rewritten) throw std::runtime_error(rewritten.error().message);
  EXPECT_EQ(objections_to(rewritten->words), "") << disassemble(rewritten->words);
  EXPECT_EQ(spirv::rewrite(rewritten->bytes(), flavour)->words, rewritten->words);
  return *std::move(rewritten);
}

std::string rewritten_text(Flavour flavour = Flavour::portable) {
  return disassemble(checked_rewrite(busy_module(), flavour).words);
}

TEST(SpirvRewriting, OnlyKernelsThatReachDynamicSharedMemoryTakeIt) {
  const spirv::Rewritten module = checked_rewrite(busy_module());
  EXPECT_TRUE(module.signatures.at("busy").takes_dynamic_shared());
  EXPECT_FALSE(module.signatures.at("plain").takes_dynamic_shared());
  EXPECT_THAT(disassemble(module.words), Not(HasSubstr("\"shared\" Import")));
}

TEST(SpirvRewriting, LiteralThatEqualsTheSharedArraysIdIsLeftAlone) {
  // Ids are numbered as they first appear, so %shared is 4: the same as the alignment, the index and vloadn's count.
  const spirv::Words words = assemble({"", R"(
    OpEntryPoint Kernel %kernel "kernel"
    OpName %out "out"
    OpDecorate %shared LinkageAttributes "shared" Import
  )",
                                       R"(
    %local_u32 = OpTypePointer Workgroup %u32
    %vector = OpTypeVector %u32 4
    %wide = OpTypeStruct %u32 %u32 %u32 %u32 %u32
    %blank = OpConstantNull %wide
    %origin = OpConstant %u64 0
    %shared = OpVariable %local_u32 Workgroup
    %type = OpTypeFunction %void %global_u32
    %kernel = OpFunction %void None %type
    %out = OpFunctionParameter %global_u32
    %start = OpLabel
    %four = OpExtInst %vector %cl vloadn %origin %shared 4
    %last = OpCompositeExtract %u32 %blank 4
    OpStore %shared %last Aligned 4
    OpReturn
    OpFunctionEnd
  )"});
  ASSERT_THAT(disassemble(words), HasSubstr("%4 = OpVariable"));
  const std::string text = disassemble(checked_rewrite(words).words);
  EXPECT_THAT(text, ContainsRegex("vloadn %ulong_0 %[0-9][0-9] 4\n"));
  EXPECT_THAT(text, ContainsRegex("OpCompositeExtract %uint %[0-9]+ 4\n"));
  EXPECT_THAT(text, ContainsRegex("OpStore %[0-9][0-9] %[0-9]+ Aligned 4\n"));
}

TEST(SpirvRewriting, ChoiceBetweenFormatsMovesToConstantMemory) {
  const std::string text = rewritten_text();
  EXPECT_THAT(text, HasSubstr("OpSelect %_ptr_UniformConstant_uchar"));
  EXPECT_THAT(text, HasSubstr("OpPhi %_ptr_UniformConstant_uchar"));
  EXPECT_THAT(text, Not(HasSubstr("relaxed_printf")));
}

TEST(SpirvRewriting, FormatsAreRespeltForOpenCl) {
  EXPECT_EQ(spirv::opencl_format("%lld %-8zu %#tx %.2lf %hhd %s"), "%ld %-8lu %#lx %.2f %hhd %s");
  EXPECT_EQ(spirv::opencl_format("all 100%%lld, ll %"), "all 100%%lld, ll %");
  EXPECT_EQ(spirv::opencl_format("%5ll"), "%5");
}

TEST(SpirvRewriting, BoolParameterBecomesAByte) {
  EXPECT_THAT(rewritten_text(), ContainsRegex("OpFunctionParameter %uchar\n[^\n]*\n[^\n]*OpLabel\n[^\n]*OpINotEqual"));
}

TEST(SpirvRewriting, VariablesAreExportedAndWritable) {
  const std::string text = rewritten_text();
  EXPECT_THAT(text, HasSubstr("LinkageAttributes \"hidden\" Export"));
  EXPECT_THAT(text, HasSubstr("OpDecorate %_str Constant"));
  EXPECT_THAT(text, Not(ContainsRegex("OpDecorate %[0-9]+ LinkageAttributes \"(busy|llvm.compiler.used)\"")));
  const spirv::Rewritten module = checked_rewrite(busy_module());
  EXPECT_THAT(text, Not(HasSubstr(concat("OpDecorate %", module.variables.at("table").id, " Constant"))));
}

TEST(SpirvRewriting, WarpSizeIsFixedOnlyWhereItCanBeSeen) {
  EXPECT_EQ(checked_rewrite(busy_module()).signatures.at("busy").subgroup_size, spirv::kWarpSize);
  const spirv::Words simple = assemble({"", R"(OpEntryPoint Kernel %kernel "kernel")", R"(
    %type = OpTypeFunction %void
    %kernel = OpFunction %void None %type
    %start = OpLabel
    OpReturn
    OpFunctionEnd
  )"});
  EXPECT_EQ(checked_rewrite(simple, Flavour::opencl_cpu).words, simple);
}

TEST(SpirvRewriting, CpuFlavourInlinesAndAddsTheAddressKernel) {
  EXPECT_THAT(rewritten_text(), testing::AllOf(HasSubstr("DontInline"), Not(HasSubstr(spirv::kAddressKernel))));
  EXPECT_THAT(rewritten_text(Flavour::opencl_cpu),
              testing::AllOf(Not(HasSubstr("DontInline")), HasSubstr(spirv::kAddressKernel)));
}

TEST(SpirvRewriting, DeviceConstructorsAreRefusedByName) {
  const spirv::Words words = assemble({"", R"(OpDecorate %list LinkageAttributes "llvm.global_ctors" Export)",
                                       "%list = OpVariable %global_u32 CrossWorkgroup %zero"});
  EXPECT_THAT(spirv::rewrite(bytes_in(words)).error().message, HasSubstr("-fgpu-allow-device-init"));
}

}  // namespace
}  // namespace hfb::test
