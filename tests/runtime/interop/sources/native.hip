// Shares memory, queues and events between HIP and its own calls to a driver. The argument names the backend.
#include <hip/hip_runtime.h>
#include <hip_fatbin.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <thread>

#include "drivers.h"

#define EXPECT(condition) \
  ((condition) ? void() : (std::printf("line %d: %s\n%s\n", __LINE__, #condition, hfb_last_error()), std::exit(1)))
#define OK(call) EXPECT((call) == 0)

__global__ void step(int* value, int digit) { *value = *value * 10 + digit; }

namespace {

const char* backend;
Driver* driver;
int* counter;

bool was_refused(hfb_status status, const char* words) {
  return status == HFB_FAILED && std::string(hfb_last_error()).find(words) != std::string::npos;
}

hfb_native native(Handle queue, Handle event) {
  return {sizeof(hfb_native), backend, driver->context, driver->device, queue, event};
}

void give_it_time() { std::this_thread::sleep_for(std::chrono::milliseconds(30)); }

void await(Handle event) {
  while (!driver->is_done(event)) std::this_thread::yield();
}

// It also sets it back to 0.
int take_counter() {
  int value = -1;
  OK(hipMemcpy(&value, counter, sizeof value, hipMemcpyDefault));
  OK(hipMemset(counter, 0, sizeof value));
  OK(hipDeviceSynchronize());
  return value;
}

void start() {
  const Handle twice[] = {driver->device, driver->device};
  const Handle stranger = driver->device + 8;
  EXPECT(was_refused(hfb_start_on("vulkan", driver->context, twice, 1, nullptr), "is not one of"));
  EXPECT(was_refused(hfb_start_on(backend, driver->context, twice, 2, nullptr), "listed twice"));
  EXPECT(was_refused(hfb_start_on(backend, driver->context, &stranger, 1, nullptr), "device"));

  int started = 0, count = 0;
  OK(hfb_start_on(backend, driver->context, &driver->device, 1, &started));
  EXPECT(started == 1);
  OK(hfb_start_on(backend, driver->context, &driver->device, 1, &started));
  EXPECT(started == 0);
  EXPECT(was_refused(hfb_start_on(backend, driver->context + 8, &driver->device, 1, nullptr), "in another context"));
  OK(hipGetDeviceCount(&count));
  hfb_native ours{sizeof ours};
  OK(hfb_get_native_device(0, &ours));
  EXPECT(count == 1 && std::string(ours.backend) == backend && ours.context == driver->context &&
         ours.device == driver->device);
  OK(hipMalloc(&counter, sizeof *counter));
  take_counter();
  step<<<1, 1>>>(counter, 7);
  EXPECT(take_counter() == 7);
}

void use_its_memory() {
  constexpr std::size_t kCount = 1024, kSize = kCount * sizeof(int);
  int* theirs = static_cast<int*>(driver->allocate(kSize));
  EXPECT(theirs);
  hipPointerAttribute_t attributes;
  OK(hipPointerGetAttributes(&attributes, theirs + 5));
  EXPECT(attributes.type == hipMemoryTypeDevice && attributes.device == 0 && attributes.devicePointer == theirs + 5);
  void* start = nullptr;
  std::size_t size = 0;
  OK(hipMemGetAddressRange(&start, &size, theirs + 5));
  EXPECT(start == theirs && size == kSize);

  const int four = 4;
  int values[kCount];
  OK(hipMemsetD32(theirs, 3, kCount));
  OK(hipMemcpyAsync(theirs + 1, &four, sizeof four, hipMemcpyDefault));
  step<<<1, 1>>>(theirs + 1, 2);
  OK(hipMemcpyAsync(theirs + 2, theirs + 1, sizeof four, hipMemcpyDefault));
  OK(hipMemset2DAsync(theirs + 8, 16, 0, 4, 2));
  OK(hipMemcpy(values, theirs, kSize, hipMemcpyDeviceToHost));
  EXPECT(values[0] == 3 && values[1] == 42 && values[2] == 42 && values[kCount - 1] == 3);
  EXPECT(values[8] == 0 && values[9] == 3 && values[12] == 0);
  EXPECT(hipMemset(theirs + 1, 0, kSize) == hipErrorInvalidValue);
  EXPECT(hipFree(theirs) == hipErrorInvalidValue);
  static_cast<void>(hipGetLastError());
}

void wait_for_its_event(int ownership) {
  const hfb_native gate = native(0, driver->make_gate());
  hipEvent_t wrapped = nullptr;
  hipStream_t stream = nullptr;
  OK(hfb_wrap_event(&gate, ownership, &wrapped));
  OK(hipStreamCreate(&stream));
  OK(hipStreamWaitEvent(stream, wrapped, 0));
  step<<<1, 1, 0, stream>>>(counter, 5);
  give_it_time();
  EXPECT(hipEventQuery(wrapped) == hipErrorNotReady && hipStreamQuery(stream) == hipErrorNotReady);
  driver->open(gate.event);
  OK(hipEventSynchronize(wrapped));
  float time = 0;
  EXPECT(hipEventElapsedTime(&time, wrapped, wrapped) == hipErrorInvalidHandle);
  static_cast<void>(hipGetLastError());
  EXPECT(take_counter() == 5);
  OK(hipStreamDestroy(stream));
  OK(hipEventDestroy(wrapped));
  if (ownership == HFB_BORROW) EXPECT(driver->is_done(gate.event));
}

// HIP's commands wait for the program's in the same queue, and the other way round.
void take_turns(hipStream_t stream, Handle queue) {
  const Handle gate = driver->make_gate();
  hipEvent_t launched = nullptr;
  OK(hipEventCreate(&launched));
  step<<<1, 1, 0, stream>>>(counter, 1);
  driver->add_barrier(queue, gate);
  step<<<1, 1, 0, stream>>>(counter, 2);
  OK(hipEventRecord(launched, stream));
  const Handle after = driver->add_barrier(queue, 0);
  give_it_time();
  EXPECT(hipEventQuery(launched) == hipErrorNotReady && !driver->is_done(after));
  driver->open(gate);
  await(after);
  OK(hipEventQuery(launched));
  OK(hipEventDestroy(launched));
  // More than the program's HSA queue has room for.
  for (int round = 0; round < 100; ++round) OK(hipMemcpyAsync(counter, counter, 4, hipMemcpyDefault, stream));
  OK(hipStreamSynchronize(stream));

  const Handle late_gate = driver->make_gate();
  const Handle last = driver->add_barrier(queue, late_gate);
  std::thread opener([&] {
    give_it_time();
    driver->open(late_gate);
  });
  OK(hipStreamSynchronize(stream));
  EXPECT(driver->is_done(last));
  opener.join();
  EXPECT(take_counter() == 12);
}

void use_its_queue(int ownership) {
  const hfb_native queue = native(driver->make_queue(), 0);
  hipStream_t stream = nullptr;
  OK(hfb_wrap_queue(&queue, ownership, &stream));
  take_turns(stream, queue.queue);
  step<<<1, 1, 0, stream>>>(counter, 9);
  OK(hipStreamDestroy(stream));
  if (ownership == HFB_BORROW) {
    await(driver->add_barrier(queue.queue, 0));
    driver->destroy_queue(queue.queue);
  }
  OK(hipDeviceSynchronize());
  EXPECT(take_counter() == 9);
}

void lend_a_stream() {
  hipStream_t stream = nullptr;
  OK(hipStreamCreate(&stream));
  OK(hipLaunchHostFunc(stream, [](void*) { give_it_time(); }, nullptr));
  hfb_native lent{sizeof lent};
  OK(hfb_get_native_stream(stream, &lent));
  EXPECT(lent.device == driver->device && lent.queue != 0 && lent.event == 0);
  take_turns(stream, lent.queue);
  OK(hipStreamDestroy(stream));
}

void lend_an_event() {
  const hfb_native gate = native(0, driver->make_gate());
  const Handle queue = driver->make_queue();
  hipEvent_t wrapped = nullptr, ours = nullptr;
  hfb_native lent{sizeof lent};
  OK(hfb_wrap_event(&gate, HFB_BORROW, &wrapped));
  OK(hipEventCreate(&ours));
  EXPECT(was_refused(hfb_get_native_event(ours, &lent), "has not been recorded"));
  OK(hipStreamWaitEvent(nullptr, wrapped, 0));
  step<<<1, 1>>>(counter, 8);
  OK(hipEventRecord(ours, nullptr));
  OK(hfb_get_native_event(ours, &lent));
  const Handle after = driver->add_barrier(queue, lent.event);
  give_it_time();
  EXPECT(!driver->is_done(after));
  driver->open(gate.event);
  await(after);
  OK(hipEventQuery(ours));
  EXPECT(take_counter() == 8);
}

void refuse_strangers(Driver& other, bool driver_tells) {
  hipStream_t stream = nullptr;
  hipEvent_t event = nullptr;
  hfb_native wrong = native(other.make_queue(), other.make_gate());
  if (driver_tells) EXPECT(was_refused(hfb_wrap_queue(&wrong, HFB_BORROW, &stream), "of HIP's context"));
  EXPECT(was_refused(hfb_wrap_queue(&wrong, 2, &stream), "neither HFB_BORROW"));
  wrong.device += 8;
  EXPECT(was_refused(hfb_wrap_queue(&wrong, HFB_BORROW, &stream), "HIP does not use the device"));
  wrong.context += 8;
  EXPECT(was_refused(hfb_wrap_event(&wrong, HFB_BORROW, &event), "which is not HIP's"));
  wrong.backend = "metal";
  EXPECT(was_refused(hfb_wrap_event(&wrong, HFB_BORROW, &event), "of the backend metal, and HIP runs on"));
  const hfb_native empty = native(0, 0);
  EXPECT(was_refused(hfb_wrap_queue(&empty, HFB_BORROW, &stream), "the queue is null"));
  EXPECT(was_refused(hfb_wrap_event(nullptr, HFB_BORROW, &event), "the struct is null"));
  EXPECT(!stream && !event);
}

Driver* open_driver() {
  if (std::string(backend) == "hsa") return new Hsa;
  return std::string(backend) == "opencl" ? static_cast<Driver*>(new OpenCl) : new LevelZero;
}

}  // namespace

// A second argument says that the driver can tell a queue's context.
int main(int count, char** arguments) {
  backend = arguments[1];
  driver = open_driver();
  start();
  use_its_memory();
  for (const int ownership : {HFB_BORROW, HFB_TAKE_OVER, HFB_BORROW}) {
    wait_for_its_event(ownership);
    use_its_queue(ownership);
  }
  lend_a_stream();
  lend_an_event();
  refuse_strangers(*open_driver(), count > 2);
  std::puts("done");
}
