// What hardware would punish does not pass on the simulator.
#include "tests/rigs/amd_gpu/tests/small_kernels.h"

namespace hfb::test {
namespace {

class SimulatedMisuse : public WithSmallKernels {
 protected:
  // Runs a correct dispatch after `spoil` has changed it.
  void run_spoiled(void (*spoil)(Packet&), const std::string& kernel = "store") {
    Machine machine(kernels);
    Packet packet = machine.packet(kernel, machine.shared<uint32_t>(1).data(), 1);
    spoil(packet);
    machine.run(packet);
  }

  static void expect_fault(Machine& machine, const void* address) {
    EXPECT_FALSE(machine.run(machine.packet("store", address, 1)));
    EXPECT_EQ(machine.fault_address, reinterpret_cast<uint64_t>(address) / 4096 * 4096);
  }
};

TEST_F(SimulatedMisuse, BadHeaderIsFatal) {
  EXPECT_DEATH(run_spoiled([](Packet& p) { p.header = 9; }), "sim-amd-gpu: bad packet header 0x9");
  EXPECT_DEATH(run_spoiled([](Packet& p) { p.header |= 0x600; }), "bad packet header");
}

TEST_F(SimulatedMisuse, BadSizesAreFatal) {
  EXPECT_DEATH(run_spoiled([](Packet& p) { p.setup = 0; }), "bad dispatch of store: setup");
  EXPECT_DEATH(run_spoiled([](Packet& p) { p.grid_size_z = 0; }), "the grid is empty");
  EXPECT_DEATH(run_spoiled([](Packet& p) { p.workgroup_size_x = 1025; }), "more than 1024");
  EXPECT_DEATH(run_spoiled([](Packet& p) { p.group_segment_size = 0; }, "use_lds"), "needs more LDS");
  EXPECT_DEATH(run_spoiled([](Packet& p) { p.private_segment_size = 0; }, "use_private"), "needs more private memory");
}

TEST_F(SimulatedMisuse, BadKernargBlockIsFatal) {
  alignas(16) static char pageable[16];
  EXPECT_DEATH(run_spoiled([](Packet& p) { p.kernarg_address = static_cast<char*>(p.kernarg_address) + 8; }),
               "kernarg block of store .* is not aligned");
  EXPECT_DEATH(run_spoiled([](Packet& p) { p.kernarg_address = pageable; }),
               "kernarg block .* is not in memory mapped");
}

TEST_F(SimulatedMisuse, OverwrittenKernargBlockIsFatal) {
  const auto overwrite = [&] {
    Machine machine(kernels);
    uint32_t& flag = machine.shared<uint32_t>(1)[0];
    const Packet first = machine.packet("store", machine.vram(0, 4), 1);
    const Packet waiter = machine.packet("wait_for", &flag);
    Machine::submit(machine.new_queue(), waiter);
    // Queues take turns, so after two packets on another the simulator has seen the waiter.
    machine.run(first);
    machine.run(machine.packet("store", machine.vram(0, 4), 1));
    *static_cast<uint64_t*>(waiter.kernarg_address) = 0;
    machine.wait(waiter);
  };
  EXPECT_DEATH(overwrite(), "kernarg block of wait_for .* was overwritten");
}

TEST_F(SimulatedMisuse, WeakHeaderIsFatalUnderStrictOrder) {
  constexpr uint16_t kBarrier = 1 << HSA_PACKET_HEADER_BARRIER;
  const auto run_two = [&](int first_release, int barrier, int acquire, int release) {
    Machine machine(kernels, {{"SIM_STRICT_ORDER", "1"}});
    const auto header = [](int flag, int acquire, int release) {
      return static_cast<uint16_t>(HSA_PACKET_TYPE_KERNEL_DISPATCH | flag |
                                   acquire << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                                   release << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE);
    };
    Packet first = machine.packet("store", machine.vram(0, 4), 1);
    Packet second = machine.packet("store", machine.vram(0, 4), 2);
    first.header = header(kBarrier, HSA_FENCE_SCOPE_SYSTEM, first_release);
    if (first_release != HSA_FENCE_SCOPE_SYSTEM) first.completion_signal = {};
    second.header = header(barrier, acquire, release);
    hsa_queue_t& queue = machine.new_queue();
    Machine::submit(queue, first);
    Machine::submit(queue, second);
    return machine.wait(second);
  };
  constexpr int kNone = HSA_FENCE_SCOPE_NONE, kAgent = HSA_FENCE_SCOPE_AGENT, kSystem = HSA_FENCE_SCOPE_SYSTEM;
  EXPECT_DEATH(run_two(kAgent, 0, kSystem, kSystem), "lacks the barrier bit");
  EXPECT_DEATH(run_two(kNone, kBarrier, kSystem, kSystem), "has not released its writes");
  EXPECT_DEATH(run_two(kSystem, kBarrier, kAgent, kSystem), "does not acquire from the system");
  EXPECT_DEATH(run_two(kAgent, kBarrier, kNone, kSystem), "acquires nothing");
  EXPECT_DEATH(run_two(kAgent, kBarrier, kSystem, kAgent), "signals before a kernel's writes are released");
  EXPECT_TRUE(run_two(kAgent, kBarrier, kAgent, kSystem));
}

TEST_F(SimulatedMisuse, EarlyDoorbellIsFatal) {
  const auto ring = [&](uint64_t reserved) {
    Machine machine(kernels);
    hsa_queue_t& queue = machine.new_queue();
    hsa_queue_store_write_index_relaxed(&queue, reserved);
    hsa_signal_store_screlease(queue.doorbell_signal, 0);
    machine.wait({.completion_signal = machine.new_signal()});
  };
  EXPECT_DEATH(ring(0), "rang for packet 0, but the write index is 0");
  EXPECT_DEATH(ring(1), "rang for packet 0 before its header was written");
}

TEST_F(SimulatedMisuse, AtomicOnHostMemoryIsFatalWithoutPcieAtomics) {
  const auto count_in = [&](bool host_memory) {
    Machine machine(kernels, {{"SIM_PCIE_ATOMICS", "0"}});
    return machine.run(machine.packet("count", host_memory ? machine.shared<uint32_t>(1).data() : machine.vram(0, 4)));
  };
  EXPECT_DEATH(count_in(true), "an atomic on host memory");
  EXPECT_TRUE(count_in(false));
}

TEST_F(SimulatedMisuse, BadKernelObjectIsFatal) {
  EXPECT_DEATH(run_spoiled([](Packet& p) { p.kernel_object = 4096; }), "kernel object 0x1000 is not in memory mapped");
  EXPECT_DEATH(run_spoiled([](Packet& p) { p.kernel_object += 8; }), "is not a kernel descriptor");
}

TEST_F(SimulatedMisuse, UnknownInstructionIsFatal) {
  EXPECT_DEATH(run_spoiled([](Packet&) {}, "halt"),
               "unknown instruction BF8D0001 .* at offset 4 from the entry of halt");
}

TEST_F(SimulatedMisuse, DispatchThatCannotBeExecutedIsFatalUnlessExecutionIsOff) {
  const std::string code = compile_kernels("small_kernels.hip", 19, "gfx1030", {"-O2", "-nogpulib"});
  const auto run_with = [&](const char* execute) {
    Machine machine(code, {{"SIM_GPUS", "gfx1030"}, {"SIM_EXECUTE", execute}});
    return machine.run(machine.packet("use_private", machine.vram(0, 4), 1));
  };
  EXPECT_DEATH(run_with("1"), "cannot execute use_private on gfx1030");
  EXPECT_TRUE(run_with("0"));
}

TEST_F(SimulatedMisuse, HostCannotTouchVram) {
  EXPECT_EXIT(*Machine(kernels).vram(0, 4) = 1, testing::KilledBySignal(SIGSEGV), "");
}

TEST_F(SimulatedMisuse, PageableMemoryFaults) {
  Machine machine(kernels);
  uint32_t word = 0;
  expect_fault(machine, &word);
  EXPECT_EQ(word, 0U);
}

TEST_F(SimulatedMisuse, FreedMemoryFaults) {
  Machine machine(kernels);
  uint32_t* word = machine.shared<uint32_t>(1).data();
  ASSERT_TRUE(machine.run(machine.packet("store", word, 1)));
  const Packet late = machine.packet("store", word, 2);
  check(hsa_amd_memory_pool_free(word));
  EXPECT_FALSE(machine.run(late));
  EXPECT_EQ(machine.fault_address, reinterpret_cast<uint64_t>(word));
}

TEST_F(SimulatedMisuse, AnotherGpusMemoryFaults) {
  Machine machine(kernels, {{"SIM_GPUS", "gfx906,gfx906"}});
  expect_fault(machine, machine.vram(1, 4));
}

TEST_F(SimulatedMisuse, CopyFromPageableMemoryFaults) {
  Machine machine(kernels);
  alignas(4096) static const uint32_t pageable = 1;
  const Packet copy{.completion_signal = machine.new_signal()};
  check(hsa_amd_memory_async_copy(machine.vram(0, 4), machine.gpu(0), &pageable, machine.gpu(0), 4, 0, nullptr,
                                  copy.completion_signal));
  EXPECT_FALSE(machine.wait(copy));
  EXPECT_EQ(machine.fault_address, reinterpret_cast<uint64_t>(&pageable));
}

TEST_F(SimulatedMisuse, OverrunOfPrivateMemoryOrLdsFaults) {
  for (const char* kernel : {"use_private", "use_lds"}) {
    Machine machine(kernels);
    uint32_t& word = machine.shared<uint32_t>(1)[0];
    EXPECT_TRUE(machine.run(machine.packet(kernel, &word, 15)));
    EXPECT_EQ(word, 7U);
    EXPECT_FALSE(machine.run(machine.packet(kernel, &word, 200)));
    EXPECT_NE(machine.fault_address, 0U);
  }
}

TEST_F(SimulatedMisuse, TrapIsAQueueError) {
  Machine machine(kernels);
  EXPECT_FALSE(machine.run(machine.packet("trap")));
  EXPECT_EQ(machine.queue_error, HSA_STATUS_ERROR_EXCEPTION);
}

TEST_F(SimulatedMisuse, TooMuchLdsIsAQueueError) {
  Machine machine(kernels);
  Packet packet = machine.packet("store", machine.vram(0, 4), 1);
  packet.group_segment_size = 65537;
  EXPECT_FALSE(machine.run(packet));
  EXPECT_EQ(machine.queue_error, HSA_STATUS_ERROR_INVALID_ALLOCATION);
}

}  // namespace
}  // namespace hfb::test
