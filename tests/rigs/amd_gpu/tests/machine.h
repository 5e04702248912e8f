// Plain ROCr on the simulator, in the test's own process.
#pragma once

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>
#include <vector>

#include "tests/support/process.h"

namespace hfb::test {

// Compiles a file of this folder for one GPU, and returns the code object.
std::string compile_kernels(const std::string& file, int clang, const std::string& gpu, const Command& flags);

// Throws unless the status is success.
void check(hsa_status_t status);

using Packet = hsa_kernel_dispatch_packet_t;

// Starts ROCr and loads a code object on GPU 0. Everything that it hands out lasts until it shuts ROCr down again.
class Machine {
 public:
  explicit Machine(std::string code_object, const Environment& settings = {});
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  // Zeroed host memory that every GPU sees.
  template <class T>
  std::span<T> shared(std::size_t count) {
    return {static_cast<T*>(allocate_shared(count * sizeof(T))), count};
  }
  uint32_t* vram(std::size_t gpu, std::size_t size);

  hsa_agent_t cpu() const { return cpu_; }
  hsa_agent_t gpu(std::size_t index) const { return gpus_.at(index); }
  hsa_queue_t& new_queue();
  hsa_signal_t new_signal();

  // A correct packet for one work-item, with a completion signal. The arguments must need no padding between them.
  template <class... Arguments>
  Packet packet(const std::string& kernel, Arguments... arguments) {
    Packet result = packet_without_arguments(kernel);
    [[maybe_unused]] auto* next = static_cast<std::byte*>(result.kernarg_address);
    ((next = std::ranges::copy(std::as_bytes(std::span(&arguments, 1)), next).out), ...);
    return result;
  }

  static void submit(hsa_queue_t& queue, const Packet& packet);
  static bool is_complete(const Packet& packet) { return hsa_signal_load_scacquire(packet.completion_signal) == 0; }

  // False if a memory fault or a queue error came instead.
  bool wait(const Packet& packet);
  bool run(const Packet& packet);

  // What ROCr has reported.
  std::atomic<uint64_t> fault_address{0};
  std::atomic<hsa_status_t> queue_error{HSA_STATUS_SUCCESS};

 private:
  void* allocate_shared(std::size_t size);
  Packet packet_without_arguments(const std::string& kernel);

  std::string code_object_;
  Environment settings_;
  hsa_agent_t cpu_{};
  std::vector<hsa_agent_t> gpus_;
  hsa_code_object_reader_t reader_{};
  hsa_executable_t executable_{};
  std::vector<hsa_queue_t*> queues_;
  std::vector<hsa_signal_t> signals_;
};

}  // namespace hfb::test
