#include <gmock/gmock.h>

#include <random>

#include "backends/spirv/argument_block.h"
#include "backends/spirv/rewrite.h"
#include "runtime/format/fat_binary.h"
#include "runtime/format/spirv/ocloc_image.h"
#include "tests/runtime/spirv/spirv_tools.h"
#include "tests/support/process.h"
#include "tests/support/tools.h"

namespace hfb::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::Key;

TEST(SpirvReading, EncodingWhatWasParsedGivesTheSameWords) {
  const spirv::Words words = busy_module();
  EXPECT_EQ(*spirv::encode(*spirv::parse(bytes_in(words))), words);
}

TEST(SpirvReading, ParametersAreLaidOutAsInC) {
  const spirv::Words words = assemble({"", R"(
    OpEntryPoint Kernel %kernel "kernel"
    OpDecorate %packed CPacked
    OpDecorate %d Alignment 32
  )",
                                       R"(
    %three = OpConstant %u32 3
    %array = OpTypeArray %u32 %three
    %vector = OpTypeVector %u32 3
    %natural = OpTypeStruct %u8 %global_u32 %array
    %packed = OpTypeStruct %u8 %u64
    %natural_value = OpTypePointer Function %natural
    %packed_value = OpTypePointer Function %packed
    %type = OpTypeFunction %void %bool %natural_value %packed_value %natural_value %global_u32 %vector
    %kernel = OpFunction %void None %type
    %a = OpFunctionParameter %bool
    %b = OpFunctionParameter %natural_value
    %c = OpFunctionParameter %packed_value
    %d = OpFunctionParameter %natural_value
    %e = OpFunctionParameter %global_u32
    %f = OpFunctionParameter %vector
    %start = OpLabel
    OpReturn
    OpFunctionEnd
  )"});
  const spirv::Signature signature = spirv::read_signatures(*spirv::parse(bytes_in(words)))->at("kernel");
  EXPECT_THAT(spirv::source_parameters(signature),
              ElementsAre(FieldsAre(0, 1), FieldsAre(8, 32), FieldsAre(40, 9), FieldsAre(64, 32), FieldsAre(96, 8),
                          FieldsAre(112, 16)));
  EXPECT_EQ(signature.arguments[1].kind, spirv::ArgumentKind::value);
  EXPECT_EQ(signature.arguments[4].kind, spirv::ArgumentKind::pointer);
}

TEST(SpirvReading, VariablesLeaveOutTheCompilersOwn) {
  const spirv::Words words = busy_module();
  const spirv::Variables variables = *spirv::read_variables(*spirv::parse(bytes_in(words)));
  EXPECT_THAT(variables, ElementsAre(Key("hidden"), Key("table")));
  EXPECT_EQ(variables.at("table").size, 4U);
}

TEST(SpirvReading, TypeThatContainsItselfIsDamage) {
  const spirv::Words words = assemble({"", R"(OpName %variable "endless")", R"(
    %endless = OpTypeStruct %u32 %endless
    %pointer = OpTypePointer CrossWorkgroup %endless
    %variable = OpVariable %pointer CrossWorkgroup
  )"});
  EXPECT_EQ(spirv::rewrite(bytes_in(words)).error().code, Errc::damaged);
}

TEST(SpirvReading, BareModuleEndsWhereItsLastFunctionDoes) {
  const spirv::Words module = busy_module();
  for (const spirv::Word next : {0U, 0xffffffffU, spv::MagicNumber, module[5]}) {
    spirv::Words memory = module;
    memory.resize(module.size() + 64, next);
    const Result<FatBinary> container = parse_fat_binary({0, bytes_in(memory)});
    ASSERT_TRUE(container) << container.error().message;
    std::vector<std::tuple<std::string, TargetId, std::uint64_t, std::uint64_t>> images;
    for (const Image& image : container->images) images.emplace_back(image.id, image.target, image.offset, image.size);
    EXPECT_THAT(images, ElementsAre(FieldsAre("", TargetId{Architecture::spirv}, 0, module.size() * 4)));
  }
}

TEST(SpirvReading, EveryTruncationIsDamage) {
  const spirv::Words module = busy_module();
  // Cut just after the memory model, it would be a module with nothing in it.
  const std::size_t first_kernel = as_text(bytes_in(module)).find("plain");
  for (std::size_t size = first_kernel; size < module.size() * 4; ++size) {
    const auto rewritten = spirv::rewrite(bytes_in(module).first(size));
    ASSERT_FALSE(rewritten) << size;
    EXPECT_EQ(rewritten.error().code, Errc::damaged) << size;
  }
}

TEST(SpirvReading, CorruptedModulesAreRefusedOrRewrittenWithoutACrash) {
  const spirv::Words original = busy_module();
  std::mt19937 random(1);
  const auto below = [&](std::size_t limit) { return static_cast<spirv::Word>(random() % limit); };
  int refused = 0;
  for (int round = 0; round < 20000; ++round) {
    spirv::Words words = original;
    for (spirv::Word edits = below(3) + 1; edits > 0; --edits) {
      spirv::Word& word = words[below(words.size())];
      const std::array choices = {below(original[3]), word ^ 1U << below(32), words[below(words.size())]};
      word = choices[below(choices.size())];
    }
    if (const auto container = parse_fat_binary({0, bytes_in(words)})) {
      ASSERT_LE(container->images.front().size, words.size() * 4);
    }
    const auto rewritten = spirv::rewrite(bytes_in(words), spirv::Flavour::opencl_cpu);
    if (rewritten) continue;
    ++refused;
    ASSERT_THAT(rewritten.error().code, testing::AnyOf(Errc::damaged, Errc::image_rejected));
  }
  EXPECT_GT(refused, 0);
}

TEST(OclocImage, BareImageGivesItsSizeAndItsSpirv) {
  REQUIRE_TOOL("ocloc");
  const TempDir folder;
  const spirv::Words module = busy_module();
  const spirv::Rewritten rewritten = *spirv::rewrite(bytes_in(module));
  write_file(folder / "in.spv", as_text(rewritten.bytes()));
  must_run({"ocloc", "compile", "-spirv_input", "-file", "in.spv", "-device", "tgllp", "-output", "out",
            "-output_no_suffix"},
           {.directory = folder.path()});
  const std::string native = read_file(folder / "out");
  const std::string memory = native + std::string(100, 'x');

  const Result<FatBinary> container = parse_fat_binary({0, as_bytes(memory)});
  ASSERT_TRUE(container) << container.error().message;
  const Image& image = container->images.at(0);
  EXPECT_EQ(image.target, TargetId{Architecture::intel_gpu});
  EXPECT_EQ(align_up(image.size, 8), align_up(native.size(), 8));
  EXPECT_EQ(as_text(parse_ocloc_image(as_bytes(memory))->spirv), as_text(rewritten.bytes()));
  EXPECT_EQ(parse_fat_binary({0, as_bytes(native).first(native.size() / 2)}).error().code, Errc::damaged);
}

}  // namespace
}  // namespace hfb::test
