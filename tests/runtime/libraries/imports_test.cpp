// The HIP calls that Debian's builds of large libraries import, whether or not a test of ours reaches them.
#include <gmock/gmock.h>

#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "tests/runtime/libraries/on_gpu.h"
#include "tests/runtime/libraries/packages.h"
#include "tests/support/exports.h"
#include "tests/support/stacks.h"

namespace hfb::test {
namespace {

void expect_only_working_imports(const Path& library) {
  const std::map<std::string, std::string> working = working_calls();
  std::vector<std::string> imports;
  std::vector<std::string> unsupported;
  std::istringstream symbols(must_run({"nm", "--dynamic", "--undefined-only", "--format=just-symbols", library}));
  for (std::string symbol; symbols >> symbol;) {
    const std::size_t at = symbol.find("@hip_");
    if (at == std::string::npos) continue;
    imports.push_back(symbol.substr(0, at));
    const auto call = working.find(imports.back());
    if (call == working.end() || call->second != symbol.substr(at + 1)) unsupported.push_back(symbol);
  }
  EXPECT_THAT(imports, ::testing::Contains("hipGetDevice"));
  EXPECT_THAT(unsupported, ::testing::IsEmpty());
}

struct PackagedLibrary {
  const char* name;
  const char* package;
  const char* file;
};

class Imports : public ::testing::TestWithParam<PackagedLibrary> {};

TEST_P(Imports, AreAllSupported) {
  REQUIRE_PACKAGE(GetParam().package);
  expect_only_working_imports(package_libraries(GetParam().package) / GetParam().file);
}

INSTANTIATE_TEST_SUITE_P(Library, Imports,
                         ::testing::Values(PackagedLibrary{"rocblas", "librocblas5", "librocblas.so.5"},
                                           PackagedLibrary{"hipblaslt", "libhipblaslt1", "libhipblaslt.so.1"},
                                           PackagedLibrary{"rocfft", "librocfft0", "librocfft.so.0"},
                                           PackagedLibrary{"miopen", "libmiopen1", "libMIOpen.so.1"},
                                           PackagedLibrary{"rccl", "librccl1", "librccl.so.1"}),
                         [](const auto& test) { return std::string(test.param.name); });

TEST(LlamaImports, AreAllSupported) {
  REQUIRE_STACK(Stack::llama);
  expect_only_working_imports(ggml_backend("libggml-hip.so"));
}

}  // namespace
}  // namespace hfb::test
