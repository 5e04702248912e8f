// Makes each call to a driver fail in turn, on every path by which the scenarios reach it.
#include <future>
#include <set>
#include <sstream>

#include "backends/hsa/api.h"
#include "backends/level_zero/api.h"
#include "tests/runtime/drivers/scenarios.h"

namespace hfb::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using Names = std::set<std::string>;

struct Failure {
  std::uint32_t status;
  std::string error;  // what the program should get for it
};

struct Driver {
  TestBackend backend;
  Environment machine;
  Names functions;  // all that can fail
  Failure exhaustion;
  Failure other;
  std::vector<std::string> scenarios = {"streams", "copies", "rows", "peers", "kernels", "graph", "refusal", "advice"};
};

template <class Result, class... Arguments>
Result result_of(Result (*)(Arguments...));

// With shared virtual memory, so that every call is reached.
constexpr Stack kSweptRocr = Stack::rocr_6_3;

Driver rocr() {
  Driver driver{TestBackend::hsa,
                {{"SIM_GPUS", "gfx906,gfx906"},
                 {"SIM_LARGE_BAR", "1"},
                 {"INTERPOSER_LIBRARY", stack_libraries(kSweptRocr) / "libhsa-runtime64.so.1"}},
                {},
                {HSA_STATUS_ERROR_OUT_OF_RESOURCES, "hipErrorOutOfMemory"},
                {HSA_STATUS_ERROR_NOT_INITIALIZED, "hipErrorUnknown"}};
#define HFB_ADD(name) \
  if (std::is_same_v<decltype(result_of(hsa_##name)), hsa_status_t>) driver.functions.insert("hsa_" #name);
  HFB_HSA_FUNCTIONS(HFB_ADD)
#define HFB_ADD_NEWER(name, ...) driver.functions.insert("hsa_" #name);
  HFB_HSA_NEWER_FUNCTIONS(HFB_ADD_NEWER)
  driver.scenarios.insert(driver.scenarios.end(), {"special_streams", "sharing", "textures"});
  return driver;
}

Driver level_zero_driver() {
#define HFB_NAME(name) #name,
  Driver driver{TestBackend::level_zero,
                {{"ZE_CPU_SECOND_DEVICE", "apart"}},
                {HFB_LEVEL_ZERO_FUNCTIONS(HFB_NAME)},
                {ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY, "hipErrorOutOfMemory"},
                {ZE_RESULT_ERROR_DEVICE_LOST, "hipErrorLaunchFailure"}};
  // Events go only with a backend that has been used, and a program's never goes.
  driver.functions.erase("zeEventDestroy");
  // Nor does a context while one of its GPUs works, and a run has only one of the two fail.
  driver.functions.erase("zeContextDestroy");
  // Only a program that shares the driver with HIP leads to these.
  for (const char* function : {"zeDeviceGetSubDevices", "zeMemGetAddressRange"}) driver.functions.erase(function);
  return driver;
}

struct Trial {
  std::string scenario;
  std::string function;  // the last to fail
  std::string sites;
  Failure failure;
};

// A run, and what the interposer saw of it.
struct Record {
  Outcome outcome;
  std::vector<std::pair<std::string, std::string>> calls;  // function and site
  Names spoilt;
  std::map<std::string, int> held;  // by kind of object
};

// Functions that make and destroy one kind of object start alike.
void count_objects(const std::string& function, const std::string& effect, std::map<std::string, int>& held) {
  if (function == "zeModuleCreate" && effect != "skipped") ++held["zeModuleBuildLog"];
  // These two only name memory, or describe it.
  if (effect != "done" || function == "hsa_amd_ipc_memory_create" || function == "zeMemGetAllocProperties") return;
  if (function == "hsa_amd_vmem_import_shareable_handle") ++held["hsa_amd_vmem_handle"];
  static const std::map<std::string, int> kVerbs = {
      {"_create", 1},  {"_destroy", -1},   {"_allocate", 1}, {"_free", -1},   {"_lock", 1},   {"_unlock", -1},
      {"_init", 1},    {"_shut_down", -1}, {"Create", 1},    {"Destroy", -1}, {"Alloc", 1},   {"Free", -1},
      {"_reserve", 1}, {"_release", -1},   {"_map", 1},      {"_unmap", -1},  {"_attach", 1}, {"_detach", -1}};
  for (const auto& [verb, change] : kVerbs) {
    if (const std::size_t at = function.find(verb); at != std::string::npos) held[function.substr(0, at)] += change;
  }
}

Record perform(const Driver& driver, const Trial& trial) {
  const TempDir folder;
  Environment environment = interposed(driver.machine);
  environment["HIP_FATBIN_CACHE_DIR"] = folder / "cache";
  environment["INTERPOSER_LOG"] = folder / "log";
  environment["INTERPOSER_FAIL"] = trial.sites;
  environment["INTERPOSER_STATUS"] = std::to_string(trial.failure.status);
  Record record{driver.backend == TestBackend::hsa
                    ? run_scenario(trial.scenario, kSweptRocr,
                                   {.environment = environment, .libraries = {build_path("rigs/interposer")}})
                    : run_scenario(trial.scenario, driver.backend, environment)};
  std::istringstream log(read_file(folder / "log"));
  for (std::string function, site, effect, answer; log >> function >> site >> effect >> answer;) {
    record.calls.emplace_back(function, site);
    if (answer == "spoilt") record.spoilt.insert(function);
    count_objects(function, effect, record.held);
  }
  return record;
}

void judge(const Trial& trial, const Record& record, const Record& clean) {
  SCOPED_TRACE(testing::Message() << trial.function << " fails with " << trial.failure.status << " at " << trial.sites
                                  << '\n'
                                  << record.outcome);
  ASSERT_TRUE(record.outcome.ok());
  std::vector<std::string_view> lines = split(record.outcome.out, '\n');
  std::erase(lines, "");
  const std::string_view ending = lines.back();
  lines.pop_back();
  if (ending == "could not start" && lines.at(0).starts_with("hipErrorNoDevice")) {
    for (const auto& [kind, count] : record.held) EXPECT_EQ(count, 0) << kind;
    return;
  }
  for (const std::string_view line : lines) EXPECT_EQ(line.substr(0, line.find(' ')), trial.failure.error);
  if (ending == "gave up") {
    // Nobody is there to be told when a command that was put off cannot start, and later work would miss its results.
    if (trial.function.starts_with("ze")) {
      EXPECT_THAT(record.outcome.err, HasSubstr("the stream is lost"));
    } else {
      EXPECT_THAT(record.spoilt, Contains("hsa_amd_memory_async_copy"));
      EXPECT_THAT(record.outcome.err, HasSubstr("The device is lost"));
    }
    return;
  }
  // A callback that hears of a failed kernel does not keep that from the next wait.
  std::erase(lines, "hipErrorLaunchFailure from a callback");
  EXPECT_LE(lines.size(), 1U);
  std::map<std::string, int> allowed = clean.held;
  for (const auto& [kind, count] : record.held) EXPECT_LE(count, allowed[kind]) << kind << " has leaked";
}

class Sweep {
 public:
  explicit Sweep(Driver driver) : driver_(std::move(driver)) {}

  void run() {
    std::vector<Trial> trials;
    for (const std::string& scenario : driver_.scenarios) {
      const Record& clean = clean_[scenario] = perform(driver_, {scenario});
      ASSERT_THAT(clean.outcome, Says("done\n"));
      for (const auto& [function, site] : clean.calls) {
        if (sites_.insert(site).second) trials.push_back({scenario, function, site, driver_.exhaustion});
        if (reached_.insert(function).second) trials.push_back({scenario, function, site, driver_.other});
      }
    }
    while (!trials.empty()) trials = run_all(trials);
    EXPECT_THAT(spoilt_, testing::ContainerEq(driver_.functions)) << "a scenario must reach each function";
    std::cout << count_ << " runs, at " << sites_.size() << " sites of " << spoilt_.size() << " functions\n";
  }

 private:
  // Returns trials for the functions that only a failure leads to.
  std::vector<Trial> run_all(const std::vector<Trial>& trials) {
    constexpr std::size_t kAtOnce = 3;
    std::vector<std::future<Record>> records;
    std::vector<Trial> further;
    for (std::size_t index = 0; index < trials.size(); ++index, ++count_) {
      while (records.size() < std::min(index + kAtOnce, trials.size())) {
        records.push_back(std::async(std::launch::async, perform, driver_, trials[records.size()]));
      }
      const Trial& trial = trials[index];
      const Record record = records[index].get();
      judge(trial, record, clean_.at(trial.scenario));
      spoilt_.insert(record.spoilt.begin(), record.spoilt.end());
      for (const auto& [function, site] : record.calls) {
        if (!reached_.insert(function).second) continue;
        further.push_back({trial.scenario, function, concat(trial.sites, ',', site), trial.failure});
      }
    }
    return further;
  }

  Driver driver_;
  std::map<std::string, Record> clean_;
  Names sites_;
  Names reached_;
  Names spoilt_;
  std::size_t count_ = 0;
};

TEST(FullDriverFailures, EachRocrCallFailsInTurn) {
  REQUIRE_STACK(kSweptRocr);
  Sweep(rocr()).run();
}

TEST(FullDriverFailures, EachLevelZeroCallFailsInTurn) {
  REQUIRE_BACKEND(TestBackend::level_zero);
  Sweep(level_zero_driver()).run();
}

}  // namespace
}  // namespace hfb::test
