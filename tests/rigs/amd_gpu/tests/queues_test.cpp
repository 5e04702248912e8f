// Queues, copies and the settings.
#include <gmock/gmock.h>
#include <hsa/amd_hsa_queue.h>

#include <numeric>
#include <thread>

#include "tests/rigs/amd_gpu/tests/small_kernels.h"

namespace hfb::test {
namespace {

using SimulatedQueue = WithSmallKernels;

TEST_F(SimulatedQueue, SpinningKernelStarvesNoOtherQueue) {
  Machine machine(kernels);
  uint32_t& flag = machine.shared<uint32_t>(1)[0];
  const Packet waiter = machine.packet("wait_for", &flag);
  Machine::submit(machine.new_queue(), waiter);
  uint32_t& other = machine.shared<uint32_t>(1)[0];
  ASSERT_TRUE(machine.run(machine.packet("store", &other, 1)));
  EXPECT_FALSE(Machine::is_complete(waiter));

  Machine::submit(machine.new_queue(), machine.packet("store", &flag, 1));
  EXPECT_TRUE(machine.wait(waiter));
}

TEST_F(SimulatedQueue, BarrierHoldsBackOnlyItsOwnQueue) {
  Machine machine(kernels);
  const auto words = machine.shared<uint32_t>(2);
  const hsa_barrier_and_packet_t barrier{.header = HSA_PACKET_TYPE_BARRIER_AND, .dep_signal = {machine.new_signal()}};
  const Packet held = machine.packet("store", &words[0], 5);
  hsa_queue_t& queue = machine.new_queue();
  Machine::submit(queue, std::bit_cast<Packet>(barrier));
  Machine::submit(queue, held);
  ASSERT_TRUE(machine.run(machine.packet("store", &words[1], 6)));
  EXPECT_THAT(std::vector(words.begin(), words.end()), testing::ElementsAre(0, 6));

  hsa_signal_store_screlease(barrier.dep_signal[0], 0);
  ASSERT_TRUE(machine.wait(held));
  EXPECT_EQ(words[0], 5U);
}

TEST_F(SimulatedQueue, DelayKeepsAPacketPending) {
  Machine machine(kernels, {{"SIM_DELAY_US", "100000"}});
  uint32_t& word = machine.shared<uint32_t>(1)[0];
  const Packet first = machine.packet("store", &word, 1);
  const Packet second = machine.packet("store", &word, 2);
  hsa_queue_t& queue = machine.new_queue();
  const auto start = std::chrono::steady_clock::now();
  Machine::submit(queue, first);
  Machine::submit(queue, second);
  ASSERT_TRUE(machine.wait(second));
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(199));
  EXPECT_EQ(word, 2U);
}

TEST_F(SimulatedQueue, TracesDispatchesThatItDoesNotExecute) {
  const TempDir folder;
  Machine machine(kernels, {{"SIM_EXECUTE", "0"}, {"SIM_TRACE", folder / "trace"}});
  Packet packet = machine.packet("store", uint64_t{0x1122334455667788}, 0xabcd);
  packet.grid_size_y = 6;
  packet.workgroup_size_y = 2;
  packet.group_segment_size = 32;
  ASSERT_TRUE(machine.run(packet));
  EXPECT_EQ(read_file(folder / "trace"),
            "dispatch gpu=0 kernel=store grid=1,6,1 group=1,2,1 lds=32 private=0 kernarg=8877665544332211cdab0000\n");
}

TEST_F(SimulatedQueue, RocrCopiesAndFillsVram) {
  Machine machine(kernels);
  uint32_t* device = machine.vram(0, 8192);
  std::vector<uint8_t> text(5000);
  std::iota(text.begin(), text.end(), 0);
  check(hsa_amd_memory_fill(device, 0x07070707, 2048));
  check(hsa_memory_copy(reinterpret_cast<char*>(device) + 3, text.data(), text.size()));

  std::vector<uint8_t> back(8192);
  check(hsa_memory_copy(back.data(), device, back.size()));
  std::vector<uint8_t> expected(8192, 7);
  std::ranges::copy(text, expected.begin() + 3);
  EXPECT_EQ(back, expected);
}

TEST_F(SimulatedQueue, KernelReachesPinnedMemoryAtItsDeviceAddress) {
  Machine machine(kernels);
  uint32_t word = 0;
  void* device = nullptr;
  check(hsa_amd_memory_lock(&word, sizeof word, nullptr, 0, &device));
  ASSERT_TRUE(machine.run(machine.packet("store", device, 9)));
  check(hsa_amd_memory_unlock(&word));
  EXPECT_EQ(word, 9U);
}

TEST_F(SimulatedQueue, AtomicOnCoarseGrainedHostMemoryNeedsNoPcieAtomics) {
  Machine machine(kernels, {{"SIM_PCIE_ATOMICS", "0"}});
  const auto take_coarse = [](hsa_amd_memory_pool_t pool, void* out) {
    uint32_t flags = 0;
    hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags);
    if (flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED) *static_cast<hsa_amd_memory_pool_t*>(out) = pool;
    return HSA_STATUS_SUCCESS;
  };
  hsa_amd_memory_pool_t coarse{};
  check(hsa_amd_agent_iterate_memory_pools(machine.cpu(), take_coarse, &coarse));
  uint32_t word = 4;
  void* device = nullptr;
  check(hsa_amd_memory_lock_to_pool(&word, sizeof word, nullptr, 0, coarse, 0, &device));
  ASSERT_TRUE(machine.run(machine.packet("count", device)));
  check(hsa_amd_memory_unlock(&word));
  EXPECT_EQ(word, 5U);
}

TEST_F(SimulatedQueue, LargeScratchGoesBackToRocrAfterEachDispatch) {
  Machine machine(kernels);
  for (uint32_t& word : machine.shared<uint32_t>(3)) {
    Packet packet = machine.packet("use_private", &word, 1);
    packet.private_segment_size = 20'000;
    hsa_queue_t& queue = machine.new_queue();
    Machine::submit(queue, packet);
    ASSERT_TRUE(machine.wait(packet));
    EXPECT_EQ(word, 7U);
    const auto& shared = reinterpret_cast<const volatile amd_queue_t&>(queue);
    for (int nap = 0; nap < 60'000 && shared.compute_tmpring_size != 0; ++nap) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    ASSERT_TRUE(shared.compute_tmpring_size == 0);
  }
}

TEST_F(SimulatedQueue, TracesEachPacket) {
  const TempDir folder;
  Machine machine(kernels, {{"SIM_TRACE_PACKETS", "1"}, {"SIM_TRACE", folder / "trace"}});
  ASSERT_TRUE(machine.run(machine.packet("store", machine.vram(0, 4), 1)));
  EXPECT_THAT(read_file(folder / "trace"),
              testing::ContainsRegex(
                  "dispatch gpu=0 kernel=store [^\n]*\npacket queue=[0-9]+ header=0x1502 setup=3 signal=1\n"));
}

TEST_F(SimulatedQueue, LargeBarLetsTheHostAndPeersReachVram) {
  Machine machine(kernels, {{"SIM_GPUS", "gfx906,gfx1030"}, {"SIM_LARGE_BAR", "1"}});
  uint32_t* remote = machine.vram(1, 4096);
  const hsa_agent_t local = machine.gpu(0);
  check(hsa_amd_agents_allow_access(1, &local, nullptr, remote));
  ASSERT_TRUE(machine.run(machine.packet("store", remote, 4)));
  EXPECT_EQ(*remote, 4U);
}

TEST(SimulatedTopology, EmptyListLeavesOnlyTheCpu) {
  setenv("SIM_GPUS", "", 1);
  check(hsa_init());
  int agents = 0;
  const auto count = [](hsa_agent_t, void* total) {
    ++*static_cast<int*>(total);
    return HSA_STATUS_SUCCESS;
  };
  check(hsa_iterate_agents(count, &agents));
  check(hsa_shut_down());
  EXPECT_EQ(agents, 1);
}

}  // namespace
}  // namespace hfb::test
