// What a program does with a driver by itself, the same way for each of the three.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <level_zero/ze_api.h>

#include <cstdint>
#include <vector>

using Handle = std::uint64_t;

class Driver {
 public:
  virtual ~Driver() = default;

  // Null if the driver has none that it can be asked about.
  virtual void* allocate(std::size_t size) = 0;

  virtual Handle make_queue() = 0;
  virtual void destroy_queue(Handle queue) = 0;

  // An event that only open() signals.
  virtual Handle make_gate() = 0;
  virtual void open(Handle gate) = 0;

  // Later commands wait for `event`, if that is not 0. The result is signalled when all before it has finished.
  virtual Handle add_barrier(Handle queue, Handle event) = 0;
  virtual bool is_done(Handle event) = 0;

  Handle context = 0, device = 0;
};

template <class T>
T as(Handle handle) {
  return reinterpret_cast<T>(handle);
}

inline Handle handle_of(const void* pointer) { return reinterpret_cast<Handle>(pointer); }

// Takes the last GPU.
class Hsa final : public Driver {
 public:
  Hsa() {
    hsa_init();
    const auto note_gpu = [](hsa_agent_t agent, void* gpu) {
      hsa_device_type_t type;
      hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type);
      if (type == HSA_DEVICE_TYPE_GPU) *static_cast<Handle*>(gpu) = agent.handle;
      return HSA_STATUS_SUCCESS;
    };
    hsa_iterate_agents(note_gpu, &device);
  }

  void* allocate(std::size_t size) override {
    hsa_amd_memory_pool_t first{};
    const auto take = [](hsa_amd_memory_pool_t pool, void* out) {
      *static_cast<hsa_amd_memory_pool_t*>(out) = pool;
      return HSA_STATUS_INFO_BREAK;
    };
    hsa_amd_agent_iterate_memory_pools({device}, take, &first);
    void* memory = nullptr;
    hsa_amd_memory_pool_allocate(first, size, 0, &memory);
    return memory;
  }

  Handle make_queue() override {
    hsa_queue_t* queue = nullptr;
    hsa_queue_create({device}, 64, HSA_QUEUE_TYPE_MULTI, nullptr, nullptr, UINT32_MAX, UINT32_MAX, &queue);
    return handle_of(queue);
  }

  void destroy_queue(Handle queue) override { hsa_queue_destroy(as<hsa_queue_t*>(queue)); }

  Handle make_gate() override {
    hsa_signal_t signal{};
    hsa_signal_create(1, 0, nullptr, &signal);
    return signal.handle;
  }

  void open(Handle gate) override { hsa_signal_store_screlease({gate}, 0); }

  Handle add_barrier(Handle handle, Handle event) override {
    auto* queue = as<hsa_queue_t*>(handle);
    const Handle done = make_gate();
    const std::uint64_t index = hsa_queue_add_write_index_scacq_screl(queue, 1);
    while (index - hsa_queue_load_read_index_scacquire(queue) >= queue->size) continue;
    auto& packet = static_cast<hsa_barrier_and_packet_t*>(queue->base_address)[index % queue->size];
    for (hsa_signal_t& dependency : packet.dep_signal) dependency = {};
    packet.dep_signal[0] = {event};
    packet.completion_signal = {done};
    packet.reserved0 = packet.reserved1 = packet.reserved2 = 0;
    __atomic_store_n(&packet.header, HSA_PACKET_TYPE_BARRIER_AND | 1 << HSA_PACKET_HEADER_BARRIER, __ATOMIC_RELEASE);
    hsa_signal_store_screlease(queue->doorbell_signal, index);
    return done;
  }

  bool is_done(Handle event) override { return hsa_signal_load_scacquire({event}) == 0; }
};

// Takes the last GPU. Its lists keep no order.
class LevelZero final : public Driver {
 public:
  LevelZero() {
    zeInit(0);
    std::uint32_t count = 1;
    ze_driver_handle_t driver = nullptr;
    zeDriverGet(&count, &driver);
    std::vector<ze_device_handle_t> devices(count = 8);
    zeDeviceGet(driver, &count, devices.data());
    const ze_context_desc_t description{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    zeContextCreate(driver, &description, &context_);
    context = handle_of(context_);
    device = handle_of(device_ = devices[count - 1]);
    const ze_event_pool_desc_t pool{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr, ZE_EVENT_POOL_FLAG_HOST_VISIBLE, 1000};
    zeEventPoolCreate(context_, &pool, 0, nullptr, &pool_);
  }

  void* allocate(std::size_t size) override {
    const ze_device_mem_alloc_desc_t description{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    void* memory = nullptr;
    zeMemAllocDevice(context_, &description, size, 0, device_, &memory);
    return memory;
  }

  Handle make_queue() override {
    constexpr std::uint32_t kComputeGroup = 1;
    const ze_command_queue_desc_t description{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, nullptr, kComputeGroup, 0, 0,
                                              ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    ze_command_list_handle_t list = nullptr;
    zeCommandListCreateImmediate(context_, device_, &description, &list);
    return handle_of(list);
  }

  void destroy_queue(Handle queue) override { zeCommandListDestroy(as<ze_command_list_handle_t>(queue)); }

  Handle make_gate() override {
    const ze_event_desc_t description{ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, events_++, ZE_EVENT_SCOPE_FLAG_HOST};
    ze_event_handle_t event = nullptr;
    zeEventCreate(pool_, &description, &event);
    return handle_of(event);
  }

  void open(Handle gate) override { zeEventHostSignal(as<ze_event_handle_t>(gate)); }

  // Waits by a command that stops no other, which tells whether HIP's own wait for all before them.
  Handle add_barrier(Handle queue, Handle event) override {
    const auto list = as<ze_command_list_handle_t>(queue);
    auto awaited = as<ze_event_handle_t>(event);
    const Handle done = make_gate();
    static void* const word = allocate(4);
    if (event != 0) {
      zeCommandListAppendMemoryFill(list, word, "", 1, 4, as<ze_event_handle_t>(done), 1, &awaited);
    } else {
      zeCommandListAppendBarrier(list, as<ze_event_handle_t>(done), 0, nullptr);
    }
    return done;
  }

  bool is_done(Handle event) override { return zeEventQueryStatus(as<ze_event_handle_t>(event)) == ZE_RESULT_SUCCESS; }

 private:
  ze_context_handle_t context_ = nullptr;
  ze_device_handle_t device_ = nullptr;
  ze_event_pool_handle_t pool_ = nullptr;
  std::uint32_t events_ = 0;
};

class OpenCl final : public Driver {
 public:
  OpenCl() {
    clGetPlatformIDs(1, &platform_, nullptr);
    clGetDeviceIDs(platform_, CL_DEVICE_TYPE_CPU, 1, &device_, nullptr);
    context = handle_of(context_ = clCreateContext(nullptr, 1, &device_, nullptr, nullptr, nullptr));
    device = handle_of(device_);
  }

  void* allocate(std::size_t size) override {
    const auto allocate = reinterpret_cast<clDeviceMemAllocINTEL_fn>(
        clGetExtensionFunctionAddressForPlatform(platform_, "clDeviceMemAllocINTEL"));
    return allocate ? allocate(context_, device_, nullptr, size, 0, nullptr) : nullptr;
  }

  Handle make_queue() override {
    return handle_of(clCreateCommandQueueWithProperties(context_, device_, nullptr, nullptr));
  }

  void destroy_queue(Handle queue) override { clReleaseCommandQueue(as<cl_command_queue>(queue)); }
  Handle make_gate() override { return handle_of(clCreateUserEvent(context_, nullptr)); }
  void open(Handle gate) override { clSetUserEventStatus(as<cl_event>(gate), CL_COMPLETE); }

  Handle add_barrier(Handle queue, Handle event) override {
    const auto awaited = as<cl_event>(event);
    cl_event done = nullptr;
    clEnqueueBarrierWithWaitList(as<cl_command_queue>(queue), event ? 1 : 0, event ? &awaited : nullptr, &done);
    clFlush(as<cl_command_queue>(queue));
    return handle_of(done);
  }

  bool is_done(Handle event) override {
    cl_int status = CL_QUEUED;
    clGetEventInfo(as<cl_event>(event), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return status == CL_COMPLETE;
  }

 private:
  cl_platform_id platform_ = nullptr;
  cl_device_id device_ = nullptr;
  cl_context context_ = nullptr;
};
