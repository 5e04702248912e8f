#include "tests/rigs/amd_gpu/tests/machine.h"

#include <cstdlib>
#include <stdexcept>

#include "tests/support/tools.h"

namespace hfb::test {
namespace {

constexpr std::size_t kKernargSize = 512;

hsa_amd_memory_pool_t first_pool(hsa_agent_t agent) {
  hsa_amd_memory_pool_t first{};
  const auto take = [](hsa_amd_memory_pool_t pool, void* out) {
    *static_cast<hsa_amd_memory_pool_t*>(out) = pool;
    return HSA_STATUS_INFO_BREAK;
  };
  hsa_amd_agent_iterate_memory_pools(agent, take, &first);
  return first;
}

}  // namespace

std::string compile_kernels(const std::string& file, int clang, const std::string& gpu, const Command& flags) {
  const TempDir folder;
  must_run(Command{llvm_tool(clang, "clang++"), "-x", "hip", "-std=c++17", "--cuda-device-only",
                   "--no-gpu-bundle-output", "--offload-arch=" + gpu, "-nogpuinc", "-ffp-contract=off", "-o",
                   folder / "kernels", source_path("tests/rigs/amd_gpu/tests") / file} +
           flags);
  return read_file(folder / "kernels");
}

void check(hsa_status_t status) {
  if (status != HSA_STATUS_SUCCESS) throw std::runtime_error("ROCr returned " + std::to_string(status));
}

Machine::Machine(std::string code_object, const Environment& settings)
    : code_object_(std::move(code_object)), settings_(settings) {
  settings_.try_emplace("SIM_GPUS", "gfx906");
  for (const auto& [name, value] : settings_) setenv(name.c_str(), value.c_str(), 1);
  check(hsa_init());
  const auto collect = [](hsa_agent_t agent, void* agents) {
    static_cast<std::vector<hsa_agent_t>*>(agents)->push_back(agent);
    return HSA_STATUS_SUCCESS;
  };
  check(hsa_iterate_agents(collect, &gpus_));
  cpu_ = gpus_.front();
  gpus_.erase(gpus_.begin());

  const auto on_fault = [](const hsa_amd_event_t* event, void* machine) {
    static_cast<Machine*>(machine)->fault_address = event->memory_fault.virtual_address;
    return HSA_STATUS_SUCCESS;
  };
  check(hsa_amd_register_system_event_handler(on_fault, this));

  check(hsa_code_object_reader_create_from_memory(code_object_.data(), code_object_.size(), &reader_));
  check(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, nullptr, &executable_));
  check(hsa_executable_load_agent_code_object(executable_, gpu(0), reader_, nullptr, nullptr));
  check(hsa_executable_freeze(executable_, nullptr));
  new_queue();
}

Machine::~Machine() {
  for (hsa_queue_t* queue : queues_) hsa_queue_destroy(queue);
  for (const hsa_signal_t signal : signals_) hsa_signal_destroy(signal);
  hsa_executable_destroy(executable_);
  hsa_code_object_reader_destroy(reader_);
  hsa_shut_down();
  for (const auto& [name, value] : settings_) unsetenv(name.c_str());
}

void* Machine::allocate_shared(std::size_t size) {
  void* memory = nullptr;
  check(hsa_amd_memory_pool_allocate(first_pool(cpu_), size, 0, &memory));
  check(hsa_amd_agents_allow_access(static_cast<uint32_t>(gpus_.size()), gpus_.data(), nullptr, memory));
  return std::memset(memory, 0, size);
}

uint32_t* Machine::vram(std::size_t index, std::size_t size) {
  void* memory = nullptr;
  check(hsa_amd_memory_pool_allocate(first_pool(gpu(index)), size, 0, &memory));
  return static_cast<uint32_t*>(memory);
}

hsa_queue_t& Machine::new_queue() {
  const auto on_error = [](hsa_status_t status, hsa_queue_t*, void* machine) {
    static_cast<Machine*>(machine)->queue_error = status;
  };
  hsa_queue_t* queue = nullptr;
  check(hsa_queue_create(gpu(0), 64, HSA_QUEUE_TYPE_MULTI, on_error, this, UINT32_MAX, UINT32_MAX, &queue));
  return *queues_.emplace_back(queue);
}

hsa_signal_t Machine::new_signal() {
  hsa_signal_t signal{};
  check(hsa_signal_create(1, 0, nullptr, &signal));
  return signals_.emplace_back(signal);
}

Packet Machine::packet_without_arguments(const std::string& kernel) {
  hsa_executable_symbol_t symbol{};
  check(hsa_executable_get_symbol_by_name(executable_, (kernel + ".kd").c_str(), gpus_.data(), &symbol));
  Packet packet{.header = HSA_PACKET_TYPE_KERNEL_DISPATCH | 1 << HSA_PACKET_HEADER_BARRIER |
                          HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                          HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE,
                .setup = 3,
                .workgroup_size_x = 1,
                .workgroup_size_y = 1,
                .workgroup_size_z = 1,
                .grid_size_x = 1,
                .grid_size_y = 1,
                .grid_size_z = 1,
                .kernarg_address = allocate_shared(kKernargSize),
                .completion_signal = new_signal()};
  const auto get = [&](hsa_executable_symbol_info_t what, void* value) {
    check(hsa_executable_symbol_get_info(symbol, what, value));
  };
  get(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &packet.kernel_object);
  get(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE, &packet.group_segment_size);
  get(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE, &packet.private_segment_size);
  return packet;
}

void Machine::submit(hsa_queue_t& queue, const Packet& packet) {
  const uint64_t index = hsa_queue_add_write_index_relaxed(&queue, 1);
  Packet& slot = static_cast<Packet*>(queue.base_address)[index % queue.size];
  std::memcpy(&slot.setup, &packet.setup, sizeof packet - sizeof packet.header);
  __atomic_store_n(&slot.header, packet.header, __ATOMIC_RELEASE);
  hsa_signal_store_screlease(queue.doorbell_signal, static_cast<hsa_signal_value_t>(index));
}

bool Machine::wait(const Packet& packet) {
  constexpr uint64_t kPollTicks = 2'000'000;
  while (hsa_signal_wait_scacquire(packet.completion_signal, HSA_SIGNAL_CONDITION_EQ, 0, kPollTicks,
                                   HSA_WAIT_STATE_BLOCKED) != 0) {
    if (fault_address != 0 || queue_error != HSA_STATUS_SUCCESS) return false;
  }
  return true;
}

bool Machine::run(const Packet& packet) {
  submit(*queues_.front(), packet);
  return wait(packet);
}

}  // namespace hfb::test
