#include "tests/runtime/spirv/spirv_tools.h"

#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

namespace hfb::test {
namespace {

struct Tools : spvtools::SpirvTools {
  explicit Tools(spv_target_env environment) : SpirvTools(environment) {
    SetMessageConsumer([this](auto, auto, const auto&, const char* message) { messages += concat(message, '\n'); });
  }
  std::string messages;
};

}  // namespace

spirv::Words assemble(const Assembly& assembly) {
  const std::string text = concat(R"(
    OpCapability Addresses
    OpCapability Linkage
    OpCapability Kernel
    OpCapability Int8
    OpCapability Int64
    OpCapability GenericPointer
  )",
                                  assembly.preamble, R"(
    %cl = OpExtInstImport "OpenCL.std"
    OpMemoryModel Physical64 OpenCL
  )",
                                  assembly.head, R"(
    %void = OpTypeVoid
    %bool = OpTypeBool
    %u8 = OpTypeInt 8 0
    %u32 = OpTypeInt 32 0
    %u64 = OpTypeInt 64 0
    %global_u32 = OpTypePointer CrossWorkgroup %u32
    %zero = OpConstant %u32 0
    %one = OpConstant %u32 1
  )",
                                  assembly.body);
  Tools tools(SPV_ENV_UNIVERSAL_1_0);
  spirv::Words words;
  if (!tools.Assemble(text, &words)) throw std::runtime_error(tools.messages);
  return words;
}

std::string disassemble(const spirv::Words& words) {
  std::string text;
  Tools tools(SPV_ENV_UNIVERSAL_1_6);
  if (!tools.Disassemble(words, &text)) throw std::runtime_error(tools.messages);
  return text;
}

std::string objections_to(const spirv::Words& words) {
  Tools tools(SPV_ENV_UNIVERSAL_1_6);
  return tools.Validate(words) ? "" : "invalid: " + tools.messages;
}

spirv::Words busy_module() {
  return assemble({R"(
    OpCapability Groups
    OpExtension "SPV_EXT_relaxed_printf_string_address_space"
  )",
                   R"(
    OpEntryPoint Kernel %entry "busy"
    OpEntryPoint Kernel %plain "plain"
    OpName %hidden "hidden"
    OpName %yes ".str"
    OpName %no ".str.1"
    OpName %wrapped "busy"
    OpDecorate %wrapped LinkageAttributes "busy" Export
    OpDecorate %shared LinkageAttributes "shared" Import
    OpDecorate %table LinkageAttributes "table" Export
    OpDecorate %used LinkageAttributes "llvm.compiler.used" Export
    OpDecorate %table Constant
    OpDecorate %yes Constant
    OpDecorate %no Constant
    OpDecorate %entry_flag FuncParamAttr Zext
  )",
                   R"(
    %two = OpConstant %u32 2
    %subgroup = OpConstant %u32 3
    %letter = OpConstant %u8 121
    %nul = OpConstant %u8 0
    %text = OpTypeArray %u8 %two
    %global_text = OpTypePointer CrossWorkgroup %text
    %generic_text = OpTypePointer Generic %text
    %local_u32 = OpTypePointer Workgroup %u32
    %y = OpConstantComposite %text %letter %nul
    %empty = OpConstantNull %text
    %yes = OpVariable %global_text CrossWorkgroup %y
    %no = OpVariable %global_text CrossWorkgroup %empty
    %table = OpVariable %global_u32 CrossWorkgroup %one
    %hidden = OpVariable %global_u32 CrossWorkgroup %zero
    %used = OpVariable %global_u32 CrossWorkgroup %zero
    %shared = OpVariable %local_u32 Workgroup
    %second = OpSpecConstantOp %local_u32 InBoundsPtrAccessChain %shared %one
    %takes_bool = OpTypeFunction %void %bool
    %takes_pointer = OpTypeFunction %void %global_u32

    %wrapped = OpFunction %void DontInline %takes_bool
    %flag = OpFunctionParameter %bool
    %start = OpLabel
    OpStore %second %one Aligned 4
    %generic_yes = OpPtrCastToGeneric %generic_text %yes
    %generic_no = OpPtrCastToGeneric %generic_text %no
    OpBranchConditional %flag %then %join
    %then = OpLabel
    %selected = OpSelect %generic_text %flag %generic_yes %generic_no
    %votes = OpGroupIAdd %u32 %subgroup Reduce %one
    OpBranch %join
    %join = OpLabel
    %format = OpPhi %generic_text %selected %then %generic_no %start
    %printed = OpExtInst %u32 %cl printf %format %generic_yes
    OpReturn
    OpFunctionEnd

    %entry = OpFunction %void None %takes_bool
    %entry_flag = OpFunctionParameter %bool
    %entry_start = OpLabel
    %called = OpFunctionCall %void %wrapped %entry_flag
    OpReturn
    OpFunctionEnd

    %plain = OpFunction %void None %takes_pointer
    %out = OpFunctionParameter %global_u32
    %plain_start = OpLabel
    %value = OpLoad %u32 %table
    OpStore %out %value
    OpReturn
    OpFunctionEnd
  )"});
}

}  // namespace hfb::test
