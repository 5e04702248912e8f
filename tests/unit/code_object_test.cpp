#include "runtime/format/amdgpu/code_object.h"

#include "runtime/format/amdgpu/code_object_metadata.h"
#include "runtime/format/amdgpu/processors.h"
#include "tests/runtime/programs/hip_project.h"

namespace hfb::test {
namespace {

using ::testing::Contains;
using ::testing::Field;
using ::testing::IsSupersetOf;

class CodeObject : public ::testing::Test {
 protected:
  void SetUp() override { REQUIRE_TOOL(Toolchain{22}.clang()); }

  std::string build(const std::string& target, unsigned version) {
    project.targets = {"--offload-arch=" + target, concat("-mcode-object-version=", version)};
    const Command flags = {"--no-gpu-bundle-output", "-fgpu-allow-device-init", "-DNAMESPACE=bank", "-DENTRY=entry",
                           "-DOPENING=1"};
    return read_file(project / project.device_code("account.hip", "account.co", flags));
  }

  HipProject project{{22}};
};

TEST_F(CodeObject, Versions4To6GiveTheirTargetSizeAndKernels) {
  for (const unsigned version : {4U, 5U, 6U}) {
    const std::string object = build("gfx90a:xnack+", version);
    const auto header = parse_code_object_header(as_bytes(object + "whatever follows"));
    EXPECT_EQ(header->version, version);
    EXPECT_EQ(header->target, (TargetId{Architecture::amdgcn, "gfx90a", Feature::any, Feature::on}));
    EXPECT_EQ(header->size, object.size());

    const std::vector<KernelMetadata> kernels = *read_all_kernel_metadata(as_bytes(object));
    EXPECT_THAT(kernels, Contains(Field(&KernelMetadata::role, KernelRole::constructor)));
    const auto deposit = std::ranges::find(kernels, "_ZN4bank7depositEiPi", &KernelMetadata::name);
    ASSERT_NE(deposit, kernels.end());
    EXPECT_EQ(deposit->descriptor_symbol, "_ZN4bank7depositEiPi.kd");
    EXPECT_EQ(deposit->wavefront_size, 64U);
    EXPECT_EQ(deposit->max_block_size, 1024U);
    std::vector<std::string> arguments;
    for (const ArgumentMetadata& argument : deposit->arguments) {
      arguments.push_back(concat(argument.kind, ' ', argument.offset, ' ', argument.size));
    }
    EXPECT_THAT(arguments, IsSupersetOf({"by_value 0 4", "global_buffer 8 8"}));
  }
}

TEST_F(CodeObject, ProcessorWithoutAFeatureSaysUnsupported) {
  EXPECT_EQ(parse_code_object_header(as_bytes(build("gfx10-3-generic", 6)))->target,
            (TargetId{Architecture::amdgcn, "gfx10-3-generic", Feature::unsupported, Feature::unsupported}));
}

TEST_F(CodeObject, ProcessorTableAgreesWithClang) {
  write_file(project / "empty.s", "");
  for (const AmdProcessor& processor : amd_processors()) {
    if (processor.name == "gfx940" || processor.name == "gfx941") continue;  // clang 22 has dropped them
    project.step(
        {Toolchain{22}.clang(), "--target=amdgcn-amd-amdhsa", concat("-mcpu=", processor.name), "-c", "empty.s"});
    EXPECT_EQ(parse_code_object_header(as_bytes(read_file(project / "empty.o")))->target.processor, processor.name);
  }
}

TEST(AmdProcessors, UnknownOneHasTheHardwareOfTheLastBeforeIt) {
  EXPECT_EQ(&amd_hardware("gfx960"), &amd_hardware("gfx950"));
  EXPECT_EQ(&amd_hardware("gfx1104"), &amd_hardware("gfx1103"));
  EXPECT_EQ(amd_hardware("gfx9900").registers_per_simd, 1536U);
  EXPECT_EQ(&amd_hardware(""), &amd_hardware("gfx600"));
}

// {"other": [one value of each form], "amdhsa.kernels": [{".name": "k", ".symbol": "k.kd", ".sgpr_count": NUMBER}]}
std::string note_with(std::string_view number) {
  using namespace std::string_literals;
  return "\xde\0\2\xa5other\xdc\0\x0c\xc0\xff\xc3\xc4\1x\xc5\0\1x\xc7\1\5x\xd5\5xx\xca....\xcb........\xd1..\xda\0\1x"
         "\xdf\0\0\0\1\x90\x91\1\xd9\x0e"s +
         "amdhsa.kernels\xdd\0\0\0\1\x83\xa5.name\xa1k\xa7.symbol\xa4k.kd\xab.sgpr_count"s + std::string(number);
}

TEST(Metadata, IndexPassesOverEveryFormOfValueAndLeavesNumbersToTheKernelsReader) {
  const std::string sound = note_with("\xcd\1\2"), huge = note_with("\xcf\1\1\1\1\1\1\1\1");
  const auto kernel_of = [](std::string_view note) {
    return index_metadata(std::array{as_bytes(note)})->kernels.at(0);
  };
  EXPECT_EQ(kernel_of(sound).descriptor_symbol, "k.kd");
  EXPECT_EQ(read_kernel_metadata(kernel_of(sound))->scalar_registers, 258U);
  EXPECT_EQ(read_kernel_metadata(kernel_of(huge)).error().message, "the metadata of k has an impossible number");
  for (std::size_t size = 0; size < sound.size(); ++size) {
    EXPECT_FALSE(index_metadata(std::array{as_bytes(sound).first(size)})) << size;
  }
}

TEST_F(CodeObject, NoChangedByteOfTheMetadataPutsAnArgumentOutsideItsBlock) {
  const std::string object = build("gfx906", 5);
  int refused = 0;
  for (std::size_t at = object.find("amdhsa.kernels") - 2; at < object.find("amdhsa.version"); ++at) {
    std::string damaged = object;
    damaged[at] = '\xdc';  // an array with a 16-bit count
    const auto metadata = read_all_kernel_metadata(as_bytes(damaged));
    refused += !metadata;
    for (const KernelMetadata& kernel : metadata ? *metadata : std::vector<KernelMetadata>()) {
      for (const ArgumentMetadata& argument : kernel.arguments) {
        EXPECT_LE(argument.offset + argument.size, kernel.kernarg_size);
      }
    }
  }
  EXPECT_GT(refused, 10);
}

}  // namespace
}  // namespace hfb::test
