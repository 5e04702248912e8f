// Makes a test of each case on each backend and newer ROCr, named like Device_hsa.Atomics_Floats.
#include <algorithm>
#include <thread>

#include "tests/device/suite.h"

namespace hfb::test {
namespace {

Path program() { return build_path("tests/device/device_cases"); }

// `Where` is a TestBackend or a Stack.
template <class Where>
class DeviceCase : public testing::Test {
 public:
  DeviceCase(Where where, std::string name) : where_(where), name_(std::move(name)) {}

  void TestBody() override {
    REQUIRE_THAT(!why_unavailable(where_), *why_unavailable(where_));
    const Outcome outcome = run_case(program(), where_, name_);
    EXPECT_TRUE(outcome.ok()) << outcome;
  }

 private:
  Where where_;
  std::string name_;
};

// As the ranks of one job do. Each checks its variables, and so does a last one from the cache that they left.
TEST(DeviceCache, ProcessesThatStartTogetherLeavePoclASoundCache) {
  REQUIRE_BACKEND(TestBackend::opencl);
  const TempDir cache;
  RunOptions options{backend_environment(TestBackend::opencl)};
  options.environment["POCL_CACHE_DIR"] = cache.path();
  std::vector<std::string> names = list_cases(program());
  std::erase_if(names, [](const std::string& name) { return !name.starts_with("Variables."); });
  ASSERT_GE(names.size(), 4U);
  const auto check = [&](const std::string& name) {
    const Outcome outcome = run({program(), name}, options);
    EXPECT_TRUE(outcome.ok()) << outcome;
  };
  std::vector<std::jthread> ranks;
  ranks.reserve(names.size());
  for (const std::string& name : names) ranks.emplace_back(check, name);
  ranks.clear();
  std::ranges::for_each(names, check);
}

void register_suite(const char* prefix, auto where, const std::vector<std::string>& names) {
  const std::string suite = prefix + testing::PrintToString(where);
  for (const std::string& name : names) {
    std::string title = name;
    std::ranges::replace(title, '.', '_');
    testing::RegisterTest(suite.c_str(), title.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          [=] { return new DeviceCase(where, name); });
  }
}

void register_cases() {
  const std::vector<std::string> names = list_cases(program());
  for (const TestBackend backend : kAllBackends) register_suite("Device_", backend, names);
  for (const Stack stack : kNewerRocrs) {
    register_suite(stack == Stack::rocr_6_3 ? "Device_" : "FullDevice_", stack, names);
  }
}

}  // namespace
}  // namespace hfb::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  hfb::test::register_cases();
  return RUN_ALL_TESTS();
}
