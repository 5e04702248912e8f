#include <gmock/gmock.h>

#include "backends/spirv/passes.h"
#include "backends/spirv/rewrite.h"
#include "tests/runtime/spirv/spirv_tools.h"

namespace hfb::test {
namespace {

using spirv::Flavour;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// Every result is validated, and one for a GPU is rewritten again to see that nothing changes.
spirv::Rewritten checked_rewrite(const spirv::Words& words, Flavour flavour = Flavour::portable) {
  Result<spirv::Rewritten> rewritten = spirv::rewrite(bytes_in(words), flavour);
  if (!rewritten) throw std::runtime_error(rewritten.error().message);
  EXPECT_EQ(objections_to(rewritten->words), "") << disassemble(rewritten->words);
  if (flavour != Flavour::opencl_cpu) {
    EXPECT_EQ(spirv::rewrite(rewritten->bytes(), flavour)->words, rewritten->words);
  }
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

TEST(SpirvRewriting, StaticSharedMemoryIsCountedOnceThroughCallsAndConstants) {
  const spirv::Words words = assemble({"", R"(
    OpEntryPoint Kernel %both "both"
    OpEntryPoint Kernel %caller "one"
    OpEntryPoint Kernel %none "none"
  )",
                                       R"(
    %ten = OpConstant %u64 10
    %row = OpTypeArray %u32 %ten
    %local_u32 = OpTypePointer Workgroup %u32
    %local_row = OpTypePointer Workgroup %row
    %word = OpVariable %local_u32 Workgroup
    %tile = OpVariable %local_row Workgroup
    %corner = OpSpecConstantOp %local_u32 Bitcast %tile
    %type = OpTypeFunction %void
    %helper = OpFunction %void None %type
    %in_helper = OpLabel
    OpStore %corner %zero
    OpReturn
    OpFunctionEnd
    %both = OpFunction %void None %type
    %in_both = OpLabel
    OpStore %word %zero
    OpStore %corner %zero
    %call = OpFunctionCall %void %helper
    OpReturn
    OpFunctionEnd
    %caller = OpFunction %void None %type
    %in_caller = OpLabel
    %other_call = OpFunctionCall %void %helper
    OpReturn
    OpFunctionEnd
    %none = OpFunction %void None %type
    %in_none = OpLabel
    OpReturn
    OpFunctionEnd
  )"});
  EXPECT_THAT(checked_rewrite(words, Flavour::opencl_cpu).static_shared_sizes,
              testing::ElementsAre(testing::Pair("both", 44), testing::Pair("one", 40)));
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

TEST(SpirvRewriting, InlineVariableIsNotedAndThenPlainlyExported) {
  const spirv::Rewritten module = checked_rewrite(assemble({R"(OpExtension "SPV_KHR_linkonce_odr")", R"(
    OpDecorate %many LinkageAttributes "many" LinkOnceODR
    OpDecorate %only LinkageAttributes "only" Export
  )",
                                                            R"(
    %many = OpVariable %global_u32 CrossWorkgroup %one
    %only = OpVariable %global_u32 CrossWorkgroup %one
  )"}));
  EXPECT_TRUE(module.variables.at("many").is_inline);
  EXPECT_FALSE(module.variables.at("only").is_inline);
  EXPECT_THAT(disassemble(module.words), HasSubstr("\"many\" Export"));
  EXPECT_THAT(disassemble(module.words), Not(HasSubstr("linkonce")));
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

TEST(SpirvRewriting, WarpSizeIsFixedWhereLanesMayCountOnLockstep) {
  const spirv::Words words = assemble({"", R"(OpEntryPoint Kernel %kernel "kernel")", R"(
    %type = OpTypeFunction %void
    %local_u32 = OpTypePointer Workgroup %u32
    %shared = OpVariable %local_u32 Workgroup
    %kernel = OpFunction %void None %type
    %start = OpLabel
    %value = OpLoad %u32 %shared Volatile
    OpReturn
    OpFunctionEnd
  )"});
  EXPECT_EQ(checked_rewrite(words).signatures.at("kernel").subgroup_size, spirv::kWarpSize);
  EXPECT_TRUE(checked_rewrite(words, Flavour::opencl_cpu).plans.at("kernel"));
}

TEST(SpirvRewriting, CpuFlavourInlinesAndAddsTheAddressKernel) {
  EXPECT_THAT(rewritten_text(), testing::AllOf(HasSubstr("DontInline"), Not(HasSubstr(spirv::kAddressKernel))));
  EXPECT_THAT(rewritten_text(Flavour::opencl_cpu),
              testing::AllOf(Not(HasSubstr("DontInline")), HasSubstr(spirv::kAddressKernel)));
}

// A kernel that takes a struct of `size` bytes, and a pointer.
spirv::Words kernel_with_struct(unsigned size) {
  return assemble({"", R"(
    OpEntryPoint Kernel %kernel "kernel"
    OpDecorate %table FuncParamAttr ByVal
  )",
                   concat("%count = OpConstant %u32 ", size / 4, R"(
    %array = OpTypeArray %u32 %count
    %by_value = OpTypePointer Function %array
    %own_u32 = OpTypePointer Function %u32
    %type = OpTypeFunction %void %by_value %global_u32
    %kernel = OpFunction %void None %type
    %table = OpFunctionParameter %by_value
    %out = OpFunctionParameter %global_u32
    %start = OpLabel
    %entry = OpInBoundsAccessChain %own_u32 %table %one
    %value = OpLoad %u32 %entry
    OpStore %out %value
    OpReturn
    OpFunctionEnd
  )")});
}

TEST(SpirvRewriting, ArgumentsMoveToMemoryOnlyAboveIntelsLimit) {
  const auto parameters_for_the_driver = [](unsigned size, Flavour flavour) {
    const spirv::Rewritten module = checked_rewrite(kernel_with_struct(size), flavour);
    EXPECT_EQ(module.signatures.at("kernel").arguments.size(), 2U);
    return spirv::parse(module.bytes())->functions.front().parameters.size();
  };
  EXPECT_EQ(parameters_for_the_driver(2040, Flavour::portable), 2U);
  EXPECT_EQ(parameters_for_the_driver(2044, Flavour::portable), 1U);
  EXPECT_EQ(parameters_for_the_driver(2044, Flavour::opencl_cpu), 2U);
}

TEST(SpirvRewriting, OnlyKernelsThatReachADoubleAreDropped) {
  const spirv::Words words = assemble({"OpCapability Float64", R"(
    OpEntryPoint Kernel %stores "stores"
    OpEntryPoint Kernel %prints "prints"
  )",
                                       R"(
    %f32 = OpTypeFloat 32
    %f64 = OpTypeFloat 64
    %global_f64 = OpTypePointer CrossWorkgroup %f64
    %text = OpTypePointer UniformConstant %u8
    %nul = OpConstant %u8 0
    %format = OpVariable %text UniformConstant %nul
    %half = OpConstant %f64 0.5
    %takes_pointer = OpTypeFunction %void %global_f64
    %takes_float = OpTypeFunction %void %f32

    %helper = OpFunction %void None %takes_pointer
    %to = OpFunctionParameter %global_f64
    %helper_start = OpLabel
    OpStore %to %half
    OpReturn
    OpFunctionEnd

    %stores = OpFunction %void None %takes_pointer
    %out = OpFunctionParameter %global_f64
    %stores_start = OpLabel
    %called = OpFunctionCall %void %helper %out
    OpReturn
    OpFunctionEnd

    %prints = OpFunction %void None %takes_float
    %value = OpFunctionParameter %f32
    %prints_start = OpLabel
    %promoted = OpFConvert %f64 %value
    %printed = OpExtInst %u32 %cl printf %format %promoted %half
    OpReturn
    OpFunctionEnd
  )"});
  EXPECT_TRUE(checked_rewrite(words).traits.at("prints").uses_doubles);
  const spirv::Rewritten module = checked_rewrite(words, Flavour::without_doubles);
  EXPECT_TRUE(module.traits.at("stores").uses_doubles);
  EXPECT_THAT(disassemble(module.words), testing::AllOf(HasSubstr("\"prints\""), Not(HasSubstr("\"stores\"")),
                                                        Not(HasSubstr("OpStore")), Not(HasSubstr("OpFConvert"))));
}

TEST(SpirvRewriting, DeviceConstructorsAreRefusedByName) {
  const spirv::Words words = assemble({"", R"(OpDecorate %list LinkageAttributes "llvm.global_ctors" Export)",
                                       "%list = OpVariable %global_u32 CrossWorkgroup %zero"});
  EXPECT_THAT(spirv::rewrite(bytes_in(words)).error().message, HasSubstr("-fgpu-allow-device-init"));
}

}  // namespace
}  // namespace hfb::test
