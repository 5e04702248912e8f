// That our headers agree with those of AMD's HIP 7.2. Clang lists what ours declare, so nothing can be left out.
#include <nlohmann/json.hpp>
#include <regex>

#include "runtime/base/text.h"
#include "tests/support/stacks.h"
#include "tests/tools/cc/cc_support.h"

namespace hfb::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class HeaderAbi : public CompilerTest {
 protected:
  void SetUp() override {
    CompilerTest::SetUp();
    const Path headers = stack_prefix(Stack::rocr_7_2, Hip::amd) / "include/hip";
    REQUIRE_TOOL(headers / "hip_runtime_api.h");
    // The rest of that folder belongs to another libc.
    create_directory(path("amd"));
    create_directory_symlink(headers, path("amd/hip"));
    write("api.h",
          "#include <hip/hip_runtime_api.h>\n#include <hip/hip_deprecated.h>\n#include <hip/hiprtc.h>\n#include "
          "<hip/library_types.h>\n");
  }

  std::string clang(const Command& arguments) const {
    return must_run(Command{llvm_tool(19, "clang"), "-w", "-ferror-limit=0"} + arguments, {.directory = path("")});
  }

  // The declarations of the host API, as C sees them.
  json declarations(const Command& headers) const {
    return json::parse(clang(headers + Command{"-fsyntax-only", "-Xclang", "-ast-dump=json", "api.h"}))["inner"];
  }

  const Command ours = {"-I", source_path("include")};
  const Command amds = {"-Iamd", "-D__HIP_PLATFORM_AMD__"};
};

std::string name_of(const json& node) { return node.value("name", ""); }
json members_of(const json& node) { return node.value("inner", json::array()); }
bool is_hips(const std::string& name) { return name.starts_with("hip") || name.starts_with("HIP_") || name == "dim3"; }

// The enumerators and fields of each named type.
std::map<std::string, json> types_in(const json& declarations) {
  std::map<std::string, json> types;
  const json* previous = nullptr;
  for (const json& node : declarations) {
    const bool has_members = (node["kind"] == "EnumDecl" || node["kind"] == "RecordDecl") && node.contains("inner");
    if (has_members && node["kind"] == "EnumDecl") types[name_of(node)] = node;
    if (node["kind"] == "TypedefDecl" && previous && members_of(node)[0].contains("ownedTagDecl")) {
      types[name_of(node)] = *previous;
    }
    previous = has_members ? &node : nullptr;
  }
  std::erase_if(types, [](const auto& type) { return !is_hips(type.first); });
  return types;
}

// Statements that print the value of each enumerator of a type, or where each of its fields lies.
std::string show_members(const std::string& type, const json& definition) {
  std::string code = concat("SHOW(sizeof(", type, ")) SHOW(alignof(", type, "))\n");
  for (const json& member : members_of(definition)) {
    const std::string name = name_of(member);
    if (member["kind"] == "EnumConstantDecl") {
      code += concat("SHOW(", name, ")\n");
    } else if (member.value("isBitfield", false)) {
      code += concat("{ ", type, " bits{}; bits.", name, " = 1; SHOW(__builtin_bit_cast(unsigned, bits)) }\n");
    } else if (member["kind"].get<std::string>().ends_with("FieldDecl") && !name.empty()) {
      code += concat("SHOW(offsetof(", type, ", ", name, ")) SHOW_TYPE(", type, "::", name, ")\n");
    }
  }
  return code;
}

// One statement for each match of the pattern's group, which stands for $1.
std::string for_each_match(const std::string& text, const char* pattern, const char* statement) {
  return std::regex_replace(text, std::regex(pattern), statement, std::regex_constants::format_no_copy);
}

// Members are named from both sides, so that one which either lacks does not compile.
TEST_F(HeaderAbi, EveryConstantAndLayoutIsAmds) {
  std::string code;
  const std::map<std::string, json> theirs = types_in(declarations(amds));
  for (const auto& [type, definition] : types_in(declarations(ours))) {
    ASSERT_TRUE(theirs.contains(type)) << type;
    code += show_members(type, definition) + show_members(type, theirs.at(type));
  }
  // Left out are include guards, the macros that rename calls and types, and the patch number.
  code += for_each_match(
      clang(ours + Command{"-E", "-dM", "api.h"}),
      R"(#define (?!HIP_VERSION |HIP_VERSION_PATCH|hiprtcJIT)((?:hip|HIP_|HIPRTC_)\w+) (?!\w+R0600)\S)", "SHOW($1)\n");
  code += for_each_match(read_file(source_path("include/hip/detail/vector_types.h")), R"(\n__HFB_VECTORS\((\w+))",
                         "SHOW_VECTORS($1)\n");
  write("show.cpp", R"(
    #include <hip/hip_runtime.h>
    #include "api.h"
    #include <cstdio>
    #include <typeinfo>
    #define SHOW(...) std::printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__));
    #define SHOW_TYPE(field) std::printf("%s is %s\n", #field, typeid(decltype(field)).name());
    #define SHOW_SIZE(type) SHOW(sizeof(type)) SHOW(alignof(type))
    #define SHOW_VECTORS(stem) SHOW_SIZE(stem##1) SHOW_SIZE(stem##2) SHOW_SIZE(stem##3) SHOW_SIZE(stem##4)
    int main() {)" + code +
                        "}");
  const auto values_with = [&](const Command& headers) {
    clang(headers + Command{"--driver-mode=g++", "show.cpp"});
    return must_run({path("a.out")});
  };
  const std::string values = values_with(ours);
  for (const char* line :
       {"hipErrorNoBinaryForGpu = 209\n", "hipDeviceMallocContiguous = 4\n", "HIP_VERSION_MAJOR = 7\n",
        "offsetof(hipDeviceProp_tR0600, gcnArchName) = 1160\n", "sizeof(float4) = 16\n"}) {
    EXPECT_THAT(values, HasSubstr(line));
  }
  EXPECT_EQ(values, values_with(amds));
}

TEST_F(HeaderAbi, MathsConstantsAndSmallFloatsAreAmds) {
  const std::string constants = for_each_match(read_file(path("amd/hip/amd_detail/amd_hip_math_constants.h")),
                                               R"(#define (HIP_\w+) )", "SHOW($1)\n");
  write("numbers.hip", R"(
    #include <hip/hip_bfloat16.h>
    #include <hip/hip_complex.h>
    #include <hip/hip_fp8.h>
    #include <hip/hip_math_constants.h>
    #include <cstdio>
    #include <typeinfo>
    #define __int_as_float(bits) __builtin_bit_cast(float, bits)
    #define __longlong_as_double(bits) __builtin_bit_cast(double, bits)
    #define SHOW(name) std::printf("%s = %a in %zu\n", #name, double(name), sizeof(name));
    template <class... T> void show_types() { (std::printf("%s %zu %zu\n", typeid(T).name(), sizeof(T), alignof(T)), ...); }
    int main() {
      show_types<half, half2, __half_raw, __half2_raw, __hip_bfloat16, __hip_bfloat162, __hip_bfloat162_raw, hip_bfloat16,
                 __hip_fp8_e4m3, __hip_fp8x2_e5m2, __hip_fp8x4_e4m3_fnuz, hipComplex, hipDoubleComplex>();
      for (int i = 0; i < 8; ++i) {
        unsigned long digest = 0;
        for (unsigned code = 0; code < 0x10000; ++code) {
          digest = digest * 31 + __hip_cvt_halfraw_to_fp8(__ushort_as_half(code), __hip_saturation_t(i / 4),
                                                          __hip_fp8_interpretation_t(i % 4));
        }
        std::printf("%lx\n", digest);
      })" + constants + "}");
  const auto values_with = [&](const Command& headers) {
    clang(headers + Command{"--driver-mode=g++", "-nogpuinc", "-nogpulib", "--cuda-host-only", "--offload-arch=gfx906",
                            "-no-hip-rt", "-include", "hip/hip_runtime.h", "numbers.hip"});
    return must_run({path("a.out")});
  };
  const std::string values = values_with(ours);
  EXPECT_THAT(values, HasSubstr("HIP_PI_F = 0x1.921fb6p+1 in 4\n"));
  EXPECT_EQ(values, values_with(amds + Command{"-include", "__clang_hip_runtime_wrapper.h"}));
}

// C refuses to declare a function again with another type.
TEST_F(HeaderAbi, EveryFunctionHasAmdsType) {
  std::string code = "#include \"api.h\"\ntypedef enum hipLimit_t hipLimit_t;\n";  // AMD's has only the tag
  for (const json& node : declarations(ours)) {
    if (node["kind"] != "FunctionDecl" || name_of(node).find("hip") == std::string::npos) continue;
    code += concat("__typeof__(", node["type"]["qualType"].get<std::string>(), ") ", name_of(node), ";\n");
  }
  EXPECT_THAT(code, HasSubstr(") hipLaunchKernelExC;"));
  write("again.c", code);
  const Outcome outcome = run_here(Command{llvm_tool(19, "clang"), "-w", "-fsyntax-only", "again.c"} + amds);
  EXPECT_TRUE(outcome.ok()) << outcome;
}

}  // namespace
}  // namespace hfb::test
