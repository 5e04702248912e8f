// Compiling Debian's unmodified sources of ggml and of ROCm's header libraries with `cc` and our headers.
#pragma once

#include "tests/runtime/libraries/packages.h"
#include "tests/tools/cc/cc_support.h"

namespace hfb::test {

class OutsideSources : public CompilerTest {
 protected:
  static constexpr std::array kPackages = {
      "librocprim-dev", "libhipcub-dev",  "librocthrust-dev",      "librocrand-dev",
      "librocblas-dev", "libhipblas-dev", "libhipblas-common-dev", "ggml"};

  void SetUp() override {
    CompilerTest::SetUp();
    REQUIRE_TRANSLATOR();
    for (const char* package : kPackages) REQUIRE_PACKAGE(package);
  }

  static Path ggml(const Path& file) { return package_root("ggml") / file; }
  static Path program(const char* name) { return source_path("tests/tools/cc/outside") / name; }

  Command compile_for(const std::string& targets) const {
    Command command = cc() + Command{"--offload-arch=" + targets, "-DGGML_USE_HIP", "-I", source_path("")};
    for (const char* package : kPackages)
      command = command + Command{"-isystem", package_root(package) / "usr/include"};
    return command + Command{"-isystem", ggml("include"), "-isystem", ggml("src")};
  }

  void expect_output(const std::string& text, std::initializer_list<TestBackend> backends) {
    for (const TestBackend backend : backends) {
      REQUIRE_BACKEND(backend);
      EXPECT_EQ(output_of("a.out", backend), text) << backend_name(backend);
    }
  }
};

}  // namespace hfb::test
