// Code from each compiler computes on the simulator what it does on the host.
#include <bit>
#include <cstdlib>
#include <numeric>
#include <random>

#include "tests/rigs/amd_gpu/tests/computations.h"
#include "tests/rigs/amd_gpu/tests/machine.h"
#include "tests/support/stacks.h"
#include "tests/support/tools.h"

namespace hfb::test {
namespace {

using namespace computations;

constexpr uint32_t kGroup = 128;
constexpr uint32_t kItems = 3 * kGroup;
constexpr uint32_t kStackSize = 1024;

struct Comparer {
  template <class T>
  void exact(const char* expression, T expected) {
    EXPECT_EQ(results[next], bits_of(expected)) << expression << ", result " << next;
    ++next;
  }
  template <class T>
  void close(const char* expression, T expected) {
    const double tolerance = std::abs(expected) * std::numeric_limits<T>::epsilon() * 8;
    EXPECT_NEAR(std::bit_cast<double>(results[next]), expected, tolerance) << expression << ", result " << next;
    ++next;
  }

  std::span<const uint64_t> results;
  std::size_t next = 0;
};

Packet over_items(Packet packet, uint32_t group = kGroup) {
  packet.grid_size_x = kItems;
  packet.workgroup_size_x = static_cast<uint16_t>(group);
  return packet;
}

void check_expressions(Machine& machine, const std::string& kernel, uint32_t group) {
  SCOPED_TRACE(kernel);
  const auto inputs = machine.shared<Input>(kItems);
  std::mt19937_64 random(1);
  const auto integer = [&] {
    constexpr std::array<uint64_t, 6> kEdges{0, 1, ~0ULL, 1ULL << 63, 1ULL << 31, 0x7fff'ffff};
    return random() % 4 == 0 ? kEdges[random() % kEdges.size()] : random() >> (random() % 2 * random() % 64);
  };
  const auto real = [&] { return std::uniform_real_distribution(-999.0, 999.0)(random) / (1 << random() % 12); };
  for (Input& input : inputs) input = {integer(), integer(), integer(), real(), real()};

  const auto results = machine.shared<uint64_t>(std::size_t{kItems} * kMaxResults);
  ASSERT_TRUE(machine.run(over_items(machine.packet(kernel, inputs.data(), results.data()), group)));
  for (std::size_t i = 0; i < kItems; ++i) {
    const Input& in = inputs[i];
    Comparer comparer{results.subspan(i * kMaxResults, kMaxResults)};
    everything(in, comparer);
    ASSERT_FALSE(testing::Test::HasFailure()) << in.a << ' ' << in.b << ' ' << in.c << ' ' << in.x << ' ' << in.y;
  }
}

void check_lds_and_barriers(Machine& machine) {
  const auto value = [](uint32_t i) { return static_cast<int16_t>(i * 331); };
  const auto values = machine.shared<int16_t>(kItems);
  for (uint32_t i = 0; i < kItems; ++i) values[i] = value(i);
  Packet packet = over_items(machine.packet("reverse_through_lds", values.data()));
  packet.group_segment_size += kGroup * 8;
  ASSERT_TRUE(machine.run(packet));
  for (uint32_t i = 0; i < kItems; ++i) ASSERT_EQ(values[i], value(i ^ (kGroup - 1))) << i;
}

void check_atomics(Machine& machine) {
  constexpr uint32_t kSum = kItems * (kItems - 1) / 2;
  Totals& totals = machine.shared<Totals>(1)[0];
  ASSERT_TRUE(machine.run(over_items(machine.packet("add_up", &totals))));
  EXPECT_EQ(totals.wide_sum, uint64_t{kSum} << 30);
  EXPECT_EQ(totals.double_sum, kSum * 0.5);
  EXPECT_EQ(totals.sum, kSum);
  EXPECT_EQ(totals.lowest, 1 - int32_t{kItems});
  EXPECT_EQ(totals.seen_bits, 0xfffffU);
  EXPECT_EQ(totals.float_sum, float{kSum});
}

void check_exchanges_between_lanes(Machine& machine) {
  const auto out = machine.shared<std::array<uint64_t, 4>>(kItems);
  ASSERT_TRUE(machine.run(over_items(machine.packet("across_lanes", out.data()))));
  for (uint64_t i = 0; i < kItems; ++i) {
    const uint64_t first = i - i % 64;
    uint64_t ballot = 0;
    for (uint64_t lane = 0; lane < 64; ++lane) ballot |= uint64_t{(first + lane) % 3 == 0} << lane;
    ASSERT_EQ(out[i], (std::array{first + (i + 5) % 64, ballot, i % 16 == 0 ? 1000 : i - 1, i ^ 1})) << i;
  }
}

void check_struct_by_value(Machine& machine) {
  const auto out = machine.shared<int32_t>(kItems);
  const ByValue argument{-3, 2.5, {10, -20, 30}, out.data()};
  ASSERT_TRUE(machine.run(over_items(machine.packet("by_value", argument))));
  for (uint32_t i = 0; i < kItems; ++i) ASSERT_EQ(out[i], -3 + int32_t(2.5 * i) + argument.bias[i % 3]) << i;
}

void check_recursive_calls(Machine& machine) {
  constexpr std::array<uint32_t, 8> kFibonacci{0, 1, 1, 2, 3, 5, 8, 13};
  const auto out = machine.shared<uint32_t>(kItems);
  Packet packet = over_items(machine.packet("call_functions", out.data()));
  packet.private_segment_size += kStackSize;
  ASSERT_TRUE(machine.run(packet));
  for (uint32_t i = 0; i < kItems; ++i) ASSERT_EQ(out[i], 1000 + kFibonacci[i % 8] + kFibonacci[6]) << i;
}

void check_spilled_registers(Machine& machine) {
  const auto in = machine.shared<uint32_t>(kItems + kHeld);
  const auto out = machine.shared<uint32_t>(std::size_t{kItems} * kHeld);
  std::iota(in.begin(), in.end(), 0);
  ASSERT_TRUE(machine.run(over_items(machine.packet("hold_many", in.data(), out.data()))));
  for (uint32_t i = 0; i < out.size(); ++i) ASSERT_EQ(out[i], i / kHeld + (kHeld - 1 - i % kHeld)) << i;
}

void check_ranges_of_raw_buffers(Machine& machine) {
  constexpr uint32_t kReadable = 100;
  constexpr uint32_t kWritable = 200;
  const auto in = machine.shared<uint32_t>(kItems + 1);
  const auto out = machine.shared<uint32_t>(kItems);
  std::iota(in.begin(), in.end(), 0);
  ASSERT_TRUE(machine.run(over_items(machine.packet("add_neighbours", in.data(), out.data(), kReadable, kWritable))));
  const auto loaded = [](uint32_t i) { return i < kReadable ? i : 0; };
  for (uint32_t i = 0; i < kItems; ++i) ASSERT_EQ(out[i], i < kWritable ? loaded(i) + loaded(i + 1) + 1 : 0) << i;
}

void check_partial_workgroups(Machine& machine) {
  constexpr uint32_t kCells = 10 * 7 * 3;
  const auto out = machine.shared<uint32_t>(std::size_t{2} * kCells);
  Packet packet = machine.packet("coordinates", out.data());
  std::tie(packet.grid_size_x, packet.grid_size_y, packet.grid_size_z) = std::tuple(10U, 7U, 3U);
  packet.workgroup_size_x = 4;
  packet.workgroup_size_y = 3;
  packet.workgroup_size_z = 2;
  ASSERT_TRUE(machine.run(packet));
  for (uint32_t i = 0; i < out.size(); ++i) {
    ASSERT_EQ(out[i], i < kCells ? 1 + i % 10 + i / 10 % 7 * 100 + i / 70 * 10000 : 0) << i;
  }
}

void check_constructor(Machine& machine) {
  uint32_t& value = machine.shared<uint32_t>(1)[0];
  Packet constructors = machine.packet("amdgcn.device.init");
  constructors.private_segment_size += kStackSize;
  ASSERT_TRUE(machine.run(constructors));
  ASSERT_TRUE(machine.run(machine.packet("read_constructed", &value)));
  EXPECT_EQ(value, 42U);
}

struct Build {
  int clang;
  int code_object_version;
  int optimisation;
  const char* gpu = "gfx906";
  Command flags;
};

// What the chips from gfx90a on can do, and compilers use only when asked.
const Command kOptionalFeatures = {"-munsafe-fp-atomics", "-mllvm", "-amdgpu-kernarg-preload-count=16"};

void check_build(const Build& build, const Path& device_libraries) {
  REQUIRE_TOOL(llvm_tool(build.clang, "clang++"));
  REQUIRE_TOOL(device_libraries / "ocml.bc");
  const Command flags = {
      "-O" + std::to_string(build.optimisation), "-mcode-object-version=" + std::to_string(build.code_object_version),
      "-fgpu-allow-device-init", "--rocm-path=/usr", "--rocm-device-lib-path=" + device_libraries.string()};
  Machine machine(compile_kernels("computing_kernels.hip", build.clang, build.gpu, flags + build.flags),
                  {{"SIM_GPUS", build.gpu}});
  check_expressions(machine, "per_thread", kGroup);
  check_expressions(machine, "per_block", 1);
  check_lds_and_barriers(machine);
  check_atomics(machine);
  check_exchanges_between_lanes(machine);
  check_struct_by_value(machine);
  check_recursive_calls(machine);
  check_spilled_registers(machine);
  check_ranges_of_raw_buffers(machine);
  check_partial_workgroups(machine);
  if (build.clang > 15) check_constructor(machine);
}

class SimulatedInstructions : public testing::TestWithParam<Build> {};

// One test for each build, since compiling is what takes the time.
TEST_P(SimulatedInstructions, ComputeWhatTheHostDoes) {
  check_build(GetParam(), "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode");
}

INSTANTIATE_TEST_SUITE_P(Clang, SimulatedInstructions,
                         testing::Values(Build{15, 4, 2}, Build{19, 5, 2}, Build{22, 5, 2}, Build{19, 4, 0},
                                         Build{19, 5, 2, "gfx900"}, Build{19, 5, 2, "gfx908"},
                                         Build{19, 5, 2, "gfx90a", kOptionalFeatures}),
                         [](const testing::TestParamInfo<Build>& test) {
                           return std::to_string(test.param.clang) + "_v" +
                                  std::to_string(test.param.code_object_version) + "_O" +
                                  std::to_string(test.param.optimisation) + "_" + test.param.gpu;
                         });

// ROCr 5.2 does not know this chip, so the test starts itself again on a later one.
TEST(FullSimulatedInstructions, Gfx942ComputesWhatTheHostDoes) {
  constexpr const char* kRestarted = "HFB_TEST_ON_STACK";
  REQUIRE_TOOL(llvm_tool(22, "clang++"));
  REQUIRE_STACK(Stack::rocr_7_2);
  if (!std::getenv(kRestarted)) {
    const Command self = {read_symlink(Path("/proc/self/exe")), "--gtest_filter=FullSimulatedInstructions.Gfx942*"};
    const Outcome outcome = run(on_stack(Stack::rocr_7_2, self, {.environment = {{kRestarted, "1"}}}));
    EXPECT_TRUE(outcome.ok() && outcome.out.find("[  PASSED  ] 1 test") != std::string::npos) << outcome;
    return;
  }
  for (const Build& build : {Build{22, 6, 2, "gfx942", kOptionalFeatures}, Build{22, 6, 0, "gfx942"}}) {
    SCOPED_TRACE(build.optimisation);
    check_build(build, stack_device_libraries());
  }
}

}  // namespace
}  // namespace hfb::test
