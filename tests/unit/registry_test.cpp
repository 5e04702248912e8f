#include "runtime/registry/registry.h"

#include <gmock/gmock.h>

#include <atomic>
#include <list>
#include <random>

#include "runtime/base/os/lifecycle.h"
#include "runtime/base/postponed_work.h"
#include "tests/support/bundles.h"
#include "tests/unit/fake_device.h"

namespace hfb::test {
namespace {

using ::testing::HasSubstr;

constexpr HostSymbol kFirst{0x1000};
constexpr HostSymbol kSecond{0x1008};

class RegistryTest : public ::testing::Test {
 protected:
  // Registers a fat binary whose images are {target, content}, with kFirst as the kernel `name`.
  const hfb_wrapper* add(std::vector<BundleEntry> images, const char* name = "k") {
    for (BundleEntry& image : images) image.id = "hip-amdgcn-amd-amdhsa--" + image.id;
    const std::string& bundle = bundles_.emplace_back(make_bundle(images, 8));
    const hfb_wrapper* wrapper =
        &wrappers.emplace_back(hfb_wrapper{HFB_WRAPPER_MAGIC, HFB_WRAPPER_VERSION, bundle.data()});
    registry.add_fat_binary(wrapper);
    registry.add_kernel(wrapper, kFirst, name);
    return wrapper;
  }

  void remove(const hfb_wrapper* wrapper) {
    registry.remove_fat_binary(wrapper);
    if (!unloading_may_wait()) run_postponed_work();
  }

  // The kernel's name, or the error.
  std::string look_up(HostSymbol symbol = kFirst) { return look_up(symbol, gpu); }
  std::string look_up(HostSymbol symbol, Device& device) {
    const auto kernel = registry.kernel(symbol, device);
    return kernel ? kernel->value->info().name : kernel.error().message;
  }

  FakeDevice gpu{"gfx906"};
  FakeDevice other_gpu{"gfx1030"};
  std::list<hfb_wrapper> wrappers;
  Registry registry;

 private:
  std::list<std::string> bundles_;
};

TEST_F(RegistryTest, OnlyTheFatBinaryThatIsUsedIsLoaded) {
  add({{"gfx906", "k"}});
  const hfb_wrapper unreadable{HFB_WRAPPER_MAGIC, HFB_WRAPPER_VERSION, nullptr};
  registry.add_fat_binary(&unreadable);
  registry.add_kernel(&unreadable, kSecond, "other");
  EXPECT_EQ(gpu.attempts, 0);
  EXPECT_EQ(look_up(), "k");
  EXPECT_EQ(gpu.attempts, 1);
  EXPECT_THAT(look_up(kSecond), HasSubstr("there are no readable bytes"));
}

TEST_F(RegistryTest, LastReferenceReleases) {
  const hfb_wrapper* wrapper = add({{"gfx906", "k"}});
  registry.add_fat_binary(wrapper);
  EXPECT_EQ(look_up(), "k");
  remove(wrapper);
  EXPECT_EQ(look_up(), "k");
  remove(wrapper);
  EXPECT_EQ(gpu.live_modules, 0);
  EXPECT_THAT(look_up(), HasSubstr("0x1000 is not a registered kernel"));
  remove(wrapper);
  registry.add_kernel(wrapper, kFirst, "k");
  EXPECT_FALSE(registry.kernel(kFirst, gpu));
}

TEST_F(RegistryTest, LookupBeforeRegistrationIsNotRemembered) {
  const hfb_wrapper* wrapper = add({{"gfx906", "k late"}});
  EXPECT_EQ(look_up(), "k");
  EXPECT_FALSE(registry.kernel(kSecond, gpu));
  registry.add_kernel(wrapper, kSecond, "late");
  EXPECT_EQ(look_up(kSecond), "late");
  EXPECT_EQ(gpu.attempts, 1);
}

TEST_F(RegistryTest, SecondLibraryKeepsKernelAfterFirstUnloads) {
  const hfb_wrapper* first = add({{"gfx906", "from_first"}}, "from_first");
  add({{"gfx906", "from_second"}}, "from_second");
  EXPECT_EQ(look_up(), "from_first");
  remove(first);
  EXPECT_EQ(look_up(), "from_second");
}

TEST_F(RegistryTest, SecondLibraryServesTheDeviceThatTheFirstLacks) {
  add({{"gfx906", "from_first"}}, "from_first");
  const hfb_wrapper* second = add({{"gfx906", "from_second"}, {"gfx1030", "from_second"}}, "from_second");
  EXPECT_EQ(look_up(kFirst, other_gpu), "from_second");
  EXPECT_EQ(look_up(), "from_first");
  remove(second);
  EXPECT_THAT(look_up(kFirst, other_gpu), HasSubstr("has no code for device 0 (gfx1030), needed by from_first"));
}

TEST_F(RegistryTest, RefusalIsRememberedButAShortageIsNot) {
  const hfb_wrapper* refused = add({{"gfx906", "reject"}});
  for (int round = 0; round < 2; ++round) EXPECT_THAT(look_up(), HasSubstr("gfx906   not to my taste"));
  EXPECT_EQ(gpu.attempts, 1);
  remove(refused);

  add({{"gfx906:xnack-", "exhaust"}, {"gfx906", "k"}});
  for (int round = 0; round < 2; ++round) EXPECT_EQ(registry.kernel(kFirst, gpu).error().code, Errc::out_of_memory);
  EXPECT_EQ(gpu.attempts, 3);
}

TEST_F(RegistryTest, KernelThatTheImageLacksIsNamed) {
  add({{"gfx906", "something_else"}});
  EXPECT_THAT(look_up(), HasSubstr("registers k, but its image for gfx906 does not define it"));
}

TEST_F(RegistryTest, WrapperOfAnotherKindIsExplainedAtFirstUse) {
  const hfb_wrapper cuda{0x466243b1, 1, "irrelevant"};
  registry.add_fat_binary(&cuda);
  registry.add_kernel(&cuda, kFirst, "k");
  EXPECT_THAT(look_up(), HasSubstr("its wrapper has magic 0x466243b1"));
}

TEST_F(RegistryTest, RacingThreadsLoadOnce) {
  add({{"gfx906", "k"}});
  gpu.during_load = [] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
  // Not a std::barrier: with MinGW's GCC 12 it can miss its wake-up and hang.
  std::atomic<int> missing = 8;
  std::array<std::jthread, 8> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      --missing;
      while (missing > 0) std::this_thread::yield();
      EXPECT_EQ(look_up(), "k");
    });
  }
  threads = {};
  EXPECT_EQ(gpu.attempts, 1);
}

TEST_F(RegistryTest, DriverMayRegisterAndLookUpWhileItLoads) {
  add({{"gfx906", "k"}});
  std::string from_inside;
  gpu.during_load = [&] {
    remove(add({{"gfx906", "k"}}));
    from_inside = look_up();
  };
  EXPECT_EQ(look_up(), "k");
  EXPECT_THAT(from_inside, HasSubstr("from inside the driver call"));
}

TEST_F(RegistryTest, KernelInUseOutlivesItsUnregistration) {
  const hfb_wrapper* wrapper = add({{"gfx906", "k"}});
  std::optional in_use = *registry.kernel(kFirst, gpu);
  remove(wrapper);
  EXPECT_EQ(in_use->value->info().name, "k");
  in_use.reset();
  EXPECT_EQ(gpu.live_modules, 0);
}

TEST_F(RegistryTest, ManagedVariableIsBoundEvenIfItArrivesAfterTheLoad) {
  const hfb_wrapper* wrapper = add({{"gfx906", "k m"}});
  EXPECT_EQ(look_up(), "k");
  int storage = 0;
  registry.add_managed_variable(
      wrapper, std::make_shared<ManagedVariable>(ManagedVariable{kSecond, "m", writable_bytes_of(storage)}));
  registry.add_variable(wrapper, kSecond, "m");
  EXPECT_EQ(*read_at<int*>(registry.variable(kSecond, gpu)->value, 0, "the pointer"), &storage);
}

TEST_F(RegistryTest, ResetUnloadsOneDeviceOnly) {
  add({{"gfx906", "k"}, {"gfx1030", "k"}});
  EXPECT_EQ(look_up() + look_up(kFirst, other_gpu), "kk");
  registry.reset(gpu);
  EXPECT_EQ(gpu.live_modules, 0);
  EXPECT_EQ(look_up() + look_up(kFirst, other_gpu), "kk");
  EXPECT_EQ(gpu.attempts, 2);
  EXPECT_EQ(other_gpu.attempts, 1);
}

TEST(SymbolLog, FindsRunsOfNeighboursWhateverTheOrderOfTheRuns) {
  const std::vector<char> names(100000);
  const auto symbol = [](std::size_t index) { return HostSymbol{0x1000 + 8 * index}; };
  SymbolLog log;
  for (const std::size_t start : {600U, 0U, 300U}) {
    for (std::size_t index = start; index < start + 300; ++index) log.add(symbol(index), &names[index * index / 9]);
  }
  for (std::size_t index = 0; index < 900; ++index) EXPECT_TRUE(log.find(symbol(index)) == &names[index * index / 9]);
  EXPECT_TRUE(log.find(symbol(900)) == nullptr);
}

TEST(SymbolLog, FindsNamesOfOneLengthWhileTheirRunGrows) {
  const std::vector<char> names(500000);
  SymbolLog log;
  std::size_t count = 0, offset = 0;
  for (const std::size_t length : {1U, 4095U, 4096U, 50U}) {
    for (int repeat = 0; repeat < 40; ++repeat, offset += length) {
      const HostSymbol symbol{0x1000 + 8 * count++};
      log.add(symbol, &names[offset]);
      EXPECT_TRUE(log.find(symbol) == &names[offset]) << count;
    }
  }
  EXPECT_EQ(log.entries().size(), count);
}

TEST(SymbolLog, FindsEveryNameHoweverFarApartTheAddressesLie) {
  std::mt19937_64 random(1);
  SymbolLog log;
  std::map<HostSymbol, const char*> expected;
  EXPECT_EQ(log.find(kFirst), nullptr);
  for (unsigned round = 0; round < 5000; ++round) {
    const HostSymbol symbol{random() >> round % 64 & ~std::uint64_t{1}};
    const auto* name = reinterpret_cast<const char*>(random() >> round % 61 | 1);
    log.add(symbol, name);
    expected.emplace(symbol, name);
    if (round % 500 == 0) {
      EXPECT_TRUE(log.find(symbol) == expected[symbol]);
    }
  }
  for (const auto& [symbol, name] : expected) {
    EXPECT_TRUE(log.find(symbol) == name);
    EXPECT_TRUE(log.find(HostSymbol{static_cast<std::uintptr_t>(symbol) + 1}) == nullptr);
  }
}

}  // namespace
}  // namespace hfb::test
