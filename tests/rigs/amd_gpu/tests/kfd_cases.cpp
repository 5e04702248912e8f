// What only the stand-in for the kernel's driver does. These run on a newer ROCr, which kfd_test.cpp arranges.
#include <gmock/gmock.h>
#include <sys/mman.h>

#include <bit>
#include <numeric>

#include "runtime/base/text.h"
#include "tests/rigs/amd_gpu/tests/small_kernels.h"

namespace hfb::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

constexpr std::size_t kPage = 4096;
constexpr std::size_t kWordsPerPage = kPage / sizeof(uint32_t);

class SimulatedKfd : public WithSmallKernels {
 protected:
  static uint32_t* map_pages(std::size_t count, void* at = nullptr) {
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED_NOREPLACE : 0);
    return static_cast<uint32_t*>(mmap(at, count * kPage, PROT_READ | PROT_WRITE, flags, -1, 0));
  }

  static void set(void* pages, std::size_t count, hsa_amd_svm_attribute_t attribute, uint64_t value) {
    hsa_amd_svm_attribute_pair_t pair{attribute, value};
    check(hsa_amd_svm_attributes_set(pages, count * kPage, &pair, 1));
  }

  static uint64_t get(void* pages, std::size_t count, hsa_amd_svm_attribute_t attribute) {
    hsa_amd_svm_attribute_pair_t pair{attribute, 0};
    check(hsa_amd_svm_attributes_get(pages, count * kPage, &pair, 1));
    return pair.value;
  }

  Environment tracing(const char* what, Environment more = {}) const {
    more.insert({{"SIM_TRACE", folder_ / "trace"}, {what, "1"}});
    return more;
  }
  std::string trace() const { return read_file(folder_ / "trace"); }

 private:
  TempDir folder_;
};

TEST_F(SimulatedKfd, GpusAreAsLargeAsRealOnes) {
  const Machine machine(kernels, {{"SIM_GPUS", "gfx906,gfx90a,gfx942,gfx1100,gfx1201,gfx1031"}});
  const auto unit_count = std::bit_cast<hsa_agent_info_t>(HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT);
  std::vector<std::string> found;
  for (std::size_t index = 0; index < 6; ++index) {
    std::array<char, 64> name{};
    uint32_t units = 0, lanes = 0;
    check(hsa_agent_get_info(machine.gpu(index), HSA_AGENT_INFO_NAME, name.data()));
    check(hsa_agent_get_info(machine.gpu(index), HSA_AGENT_INFO_WAVEFRONT_SIZE, &lanes));
    check(hsa_agent_get_info(machine.gpu(index), unit_count, &units));
    found.push_back(concat(name.data(), ' ', units, 'x', lanes));
  }
  EXPECT_THAT(found, testing::ElementsAre("gfx906 60x64", "gfx90a 104x64", "gfx942 304x64", "gfx1100 96x32",
                                          "gfx1201 64x32", "gfx1031 80x32"));
}

// The command has another layout from gfx12 on.
TEST_F(SimulatedKfd, CopyEngineMovesABoxInOneCommand) {
  Machine machine(kernels, tracing("SIM_TRACE_PACKETS", {{"SIM_GPUS", "gfx906,gfx1201"}}));
  const auto source = machine.shared<uint8_t>(256);
  std::iota(source.begin(), source.end(), 0);
  for (const std::size_t gpu : {0U, 1U}) {
    uint32_t* device = machine.vram(gpu, kPage);
    const hsa_pitched_ptr_t from{source.data(), 16, 64}, to{device, 4, 8};
    const hsa_dim3_t inside{4, 1, 1}, origin{}, extent{4, 2, 2};
    const Packet copy{.completion_signal = machine.new_signal()};
    check(hsa_amd_memory_async_copy_rect(&to, &origin, &from, &inside, &extent, machine.gpu(gpu), hsaHostToDevice, 0,
                                         nullptr, copy.completion_signal));
    ASSERT_TRUE(machine.wait(copy));
    std::array<uint8_t, 16> box{};
    check(hsa_memory_copy(box.data(), device, box.size()));
    EXPECT_THAT(box, testing::ElementsAre(84, 85, 86, 87, 100, 101, 102, 103, 148, 149, 150, 151, 164, 165, 166, 167));
  }
  EXPECT_THAT(trace(), ContainsRegex("engine copy bytes=16 rows=4\n.*engine copy bytes=16 rows=4\n"));
}

TEST_F(SimulatedKfd, CopyEngineWaitsForItsDependency) {
  Machine machine(kernels, tracing("SIM_TRACE_PACKETS"));
  const auto words = machine.shared<uint32_t>(2);
  uint32_t* device = machine.vram(0, 4);
  const Packet store = machine.packet("store", device, 17);
  const Packet copy{.completion_signal = machine.new_signal()};
  check(hsa_amd_memory_async_copy(&words[0], machine.cpu(), device, machine.gpu(0), 4, 1, &store.completion_signal,
                                  copy.completion_signal));
  ASSERT_TRUE(machine.run(machine.packet("store", &words[1], 1)));
  EXPECT_FALSE(Machine::is_complete(copy));
  ASSERT_TRUE(machine.run(store));
  ASSERT_TRUE(machine.wait(copy));
  EXPECT_EQ(words[0], 17U);
  EXPECT_THAT(trace(), HasSubstr("engine copy bytes=4\n"));
}

TEST_F(SimulatedKfd, CopyEngineFaultsOnPageableMemory) {
  Machine machine(kernels);
  uint32_t* pageable = map_pages(1);
  const Packet copy{.completion_signal = machine.new_signal()};
  check(hsa_amd_memory_async_copy(machine.vram(0, 4), machine.gpu(0), pageable, machine.cpu(), 4, 0, nullptr,
                                  copy.completion_signal));
  EXPECT_FALSE(machine.wait(copy));
  EXPECT_EQ(machine.fault_address, reinterpret_cast<uint64_t>(pageable));
}

TEST_F(SimulatedKfd, GpuSeesOnlyThePagesThatItWasGiven) {
  Machine machine(kernels);
  uint32_t* pages = map_pages(2);
  set(pages, 2, HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE, machine.gpu(0).handle);
  ASSERT_TRUE(machine.run(machine.packet("store", pages + kWordsPerPage, 1)));
  set(pages + kWordsPerPage, 1, HSA_AMD_SVM_ATTRIB_AGENT_NO_ACCESS, machine.gpu(0).handle);
  ASSERT_TRUE(machine.run(machine.packet("store", pages, 2)));
  EXPECT_FALSE(machine.run(machine.packet("store", pages + kWordsPerPage, 3)));
  EXPECT_EQ(pages[0], 2U);
  EXPECT_EQ(pages[kWordsPerPage], 1U);
}

TEST_F(SimulatedKfd, PagesThatAreMappedAnewHaveLostTheirAccess) {
  Machine machine(kernels);
  uint32_t* page = map_pages(1);
  set(page, 1, HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE, machine.gpu(0).handle);
  ASSERT_TRUE(machine.run(machine.packet("store", page, 1)));
  munmap(page, kPage);
  ASSERT_EQ(map_pages(1, page), page);
  EXPECT_FALSE(machine.run(machine.packet("store", page, 2)));
  EXPECT_EQ(machine.fault_address, reinterpret_cast<uint64_t>(page));
}

TEST_F(SimulatedKfd, XnackReachesPageableMemory) {
  Machine machine(kernels, {{"HSA_XNACK", "1"}});
  uint32_t* page = map_pages(1);
  ASSERT_TRUE(machine.run(machine.packet("store", page, 8)));
  EXPECT_EQ(*page, 8U);
}

TEST_F(SimulatedKfd, AttributeHoldsForARangeIfItDoesForEveryPage) {
  const Machine machine(kernels, tracing("SIM_TRACE_DRIVER"));
  uint32_t* pages = map_pages(3);
  set(pages, 2, HSA_AMD_SVM_ATTRIB_READ_MOSTLY, 1);
  set(pages + kWordsPerPage, 2, HSA_AMD_SVM_ATTRIB_PREFERRED_LOCATION, machine.gpu(0).handle);
  EXPECT_NE(get(pages, 2, HSA_AMD_SVM_ATTRIB_READ_MOSTLY), 0U);
  EXPECT_EQ(get(pages, 3, HSA_AMD_SVM_ATTRIB_READ_MOSTLY), 0U);
  EXPECT_EQ(get(pages + kWordsPerPage, 2, HSA_AMD_SVM_ATTRIB_PREFERRED_LOCATION), machine.gpu(0).handle);
  EXPECT_EQ(get(pages, 3, HSA_AMD_SVM_ATTRIB_PREFERRED_LOCATION), 0U);
  EXPECT_THAT(trace(), ContainsRegex("svm address=0x[0-9a-f]+ size=8192 set=read-mostly\n"
                                     "svm address=0x[0-9a-f]+ size=8192 preferred=gpu0\n"));
}

TEST_F(SimulatedKfd, WithoutSvmPinnedMemoryHasAnAddressOfItsOwn) {
  Machine machine(kernels, {{"SIM_SVM", "0"}});
  uint32_t* page = map_pages(1);
  void* device = nullptr;
  check(hsa_amd_memory_lock(page, kPage, nullptr, 0, &device));
  ASSERT_TRUE(machine.run(machine.packet("store", device, 1)));
  EXPECT_FALSE(machine.run(machine.packet("store", page, 2)));
  EXPECT_EQ(*page, 1U);
}

TEST_F(SimulatedKfd, TracesAllocationsQueuesAndWhereArgumentsLie) {
  Machine machine(kernels, tracing("SIM_TRACE_DRIVER"));
  uint32_t* device = machine.vram(0, 6 << 20);
  check(hsa_amd_queue_set_priority(&machine.new_queue(), HSA_AMD_QUEUE_PRIORITY_LOW));
  ASSERT_TRUE(machine.run(machine.packet("store", device, 1)));
  const std::string address = testing::PrintToString(static_cast<void*>(device));
  EXPECT_THAT(trace(), HasSubstr("allocate gpu=0 address=" + address + " size=6291456 place=vram flags="));
  EXPECT_THAT(trace(), ContainsRegex("queue create id=[0-9]+ gpu=0 kind=compute priority=7\n"));
  EXPECT_THAT(trace(), ContainsRegex("queue update id=[0-9]+ priority=0 paused=0\n"));
  EXPECT_THAT(trace(), ContainsRegex("kernarg queue=[0-9]+ kernel=store address=0x[0-9a-f]+ place=host\n"));
}

}  // namespace
}  // namespace hfb::test
