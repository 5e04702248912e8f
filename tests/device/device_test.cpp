// Makes a test of each case on each backend, named like Device_hsa.Atomics_Floats.
#include <algorithm>

#include "tests/device/suite.h"

namespace hfb::test {
namespace {

Path program() { return build_path("tests/device/device_cases"); }

class DeviceCase : public testing::Test {
 public:
  DeviceCase(TestBackend backend, std::string name) : backend_(backend), name_(std::move(name)) {}

  void TestBody() override {
    REQUIRE_BACKEND(backend_);
    if (const auto reason = why_excused(backend_, name_)) GTEST_SKIP() << *reason;
    const Outcome outcome = run_case(program(), backend_, name_);
    EXPECT_TRUE(outcome.ok()) << outcome;
  }

 private:
  TestBackend backend_;
  std::string name_;
};

void register_cases() {
  const std::vector<std::string> names = list_cases(program());
  for (const TestBackend backend : kAllBackends) {
    const std::string suite = "Device_" + testing::PrintToString(backend);
    for (const std::string& name : names) {
      std::string title = name;
      std::ranges::replace(title, '.', '_');
      testing::RegisterTest(suite.c_str(), title.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                            [=] { return new DeviceCase(backend, name); });
    }
  }
}

}  // namespace
}  // namespace hfb::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  hfb::test::register_cases();
  return RUN_ALL_TESTS();
}
