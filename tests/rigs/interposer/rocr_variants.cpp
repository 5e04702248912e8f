// The numbers here are written out again from AMD's headers, so that a wrong one in the backend shows.
#include "tests/rigs/interposer/rocr_variants.h"

#include <bit>
#include <cstring>

#include "runtime/base/settings.h"
#include "tests/rigs/interposer/interposer.h"

namespace hfb::interposer {
namespace {

const hsa::Api& real() {
#define HFB_FIND(name) reinterpret_cast<decltype(&hsa_##name)>(real_function("hsa_" #name)),
#define HFB_FIND_NEWER(name, ...) reinterpret_cast<decltype(hsa::Api::name)>(real_function_if_any("hsa_" #name)),
  static const hsa::Api table{HFB_HSA_FUNCTIONS(HFB_FIND) HFB_HSA_NEWER_FUNCTIONS(HFB_FIND_NEWER)};
  return table;
}

template <class T>
hsa_status_t answer(void* out, T value) {
  std::memcpy(out, &value, sizeof value);
  return HSA_STATUS_SUCCESS;
}

// A handle of ours, which no address can equal.
constexpr hsa_agent_t kNeuralEngine{1};

hsa_status_t iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void*), void* data) {
  const hsa_status_t status = visit(kNeuralEngine, data);
  return status == HSA_STATUS_SUCCESS ? real().iterate_agents(visit, data) : status;
}

hsa_status_t agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void* out) {
  if (agent.handle == kNeuralEngine.handle) {
    return attribute == HSA_AGENT_INFO_DEVICE ? answer(out, 3) : HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
  if (std::bit_cast<int>(attribute) == 0xA114) return answer(out, std::uint64_t{0b10});  // it is an APU
  return real().agent_get_info(agent, attribute, out);
}

// For the first GPU that is asked.
hsa_status_t refuse_first_gpus_targets(hsa_agent_t agent, hsa_status_t (*visit)(hsa_isa_t, void*), void* data) {
  static const hsa_agent_t first = agent;
  return agent.handle == first.handle ? HSA_STATUS_ERROR : real().agent_iterate_isas(agent, visit, data);
}

// All ordinary memory is made to look like a range that is reserved for shared virtual memory.
hsa_status_t pointer_info(const void* address, hsa_amd_pointer_info_t* info, void* (*allocate)(std::size_t),
                          std::uint32_t* count, hsa_agent_t** users) {
  const hsa_status_t status = real().amd_pointer_info(const_cast<void*>(address), info, allocate, count, users);
  if (info->type == HSA_EXT_POINTER_TYPE_UNKNOWN) answer(&info->type, 5);
  return status;
}

struct EventHandler {
  hsa_amd_system_event_callback_t function;
  void* data;
} event_handler;

hsa_status_t note_event_handler(hsa_amd_system_event_callback_t function, void* data) {
  event_handler = {function, data};
  return real().amd_register_system_event_handler(function, data);
}

hsa_status_t copy_into_a_reset(void*, hsa_agent_t gpu, const void*, hsa_agent_t, std::size_t, std::uint32_t,
                               const hsa_signal_t*, hsa_signal_t) {
  hsa_amd_event_t event{.memory_fault = {.agent = gpu}};
  answer(&event.event_type, 1);
  if (event_handler.function(&event, event_handler.data) != HSA_STATUS_SUCCESS) std::abort();  // as ROCr does
  return HSA_STATUS_SUCCESS;
}

hsa_status_t copy_that_goes_wrong(void*, hsa_agent_t, const void*, hsa_agent_t, std::size_t, std::uint32_t,
                                  const hsa_signal_t*, hsa_signal_t done) {
  real().signal_store_screlease(done, -1);
  return HSA_STATUS_SUCCESS;
}

// The runtime then has no kernels of its own, as on a chip that its compiler did not know.
bool is_builtin_code = false;

hsa_status_t note_builtin_code(const void* code, std::size_t size, hsa_code_object_reader_t* reader) {
  is_builtin_code = std::string_view(static_cast<const char*>(code), size).find("__hfb_copy") != std::string_view::npos;
  return real().code_object_reader_create_from_memory(code, size, reader);
}

hsa_status_t refuse_builtin_code(auto... arguments) {
  return is_builtin_code ? HSA_STATUS_ERROR_INVALID_CODE_OBJECT
                         : real().executable_load_agent_code_object(arguments...);
}

hsa::Api choose() {
  hsa::Api table = real();
  const std::string variant = setting("INTERPOSER_ROCR").value_or("");
  if (variant == "laptop") {
    table.iterate_agents = iterate_agents;
    table.agent_get_info = agent_get_info;
    table.amd_pointer_info = [](auto... arguments) { return pointer_info(arguments...); };
  } else if (variant == "mute-first") {
    table.agent_iterate_isas = refuse_first_gpus_targets;
  } else if (variant == "no-builtins") {
    table.code_object_reader_create_from_memory = note_builtin_code;
    table.executable_load_agent_code_object = refuse_builtin_code;
  } else if (variant == "reset") {
    table.amd_register_system_event_handler = note_event_handler;
    table.amd_memory_async_copy = copy_into_a_reset;
  } else if (variant == "bad-engine") {
    table.amd_memory_async_copy = copy_that_goes_wrong;
  }
  return table;
}

}  // namespace

const hsa::Api& chosen_rocr() {
  static const hsa::Api table = choose();
  return table;
}

}  // namespace hfb::interposer
