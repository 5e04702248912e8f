// A parent and its child that share memory and events. The argument names what they do, and each prints what it sees.
#include <hip/hip_runtime.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstring>
#include <string>

namespace {

int channel;
bool is_parent;

void must(hipError_t result, int line = __builtin_LINE()) {
  if (result == hipSuccess) return;
  std::printf("%s at line %d\n", hipGetErrorName(result), line);
  _exit(0);
}

void tell(const char* what, hipError_t result) { std::printf("%s: %s\n", what, hipGetErrorName(result)); }

// The parent's value reaches the child.
template <class T>
void pass(T& value) {
  if ((is_parent ? write(channel, &value, sizeof value) : read(channel, &value, sizeof value)) != sizeof value)
    _exit(1);
}

void pass_descriptor(int& descriptor) {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = {};
  msghdr message{nullptr, 0, &data, 1, control, sizeof control, 0};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  *header = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
  if ((is_parent ? sendmsg(channel, &message, 0) : recvmsg(channel, &message, 0)) != 1) _exit(1);
  std::memcpy(&descriptor, CMSG_DATA(header), sizeof descriptor);
}

// Returns when the other has got here too, or has ended.
void meet() {
  char byte = 0;
  (void)send(channel, &byte, 1, MSG_NOSIGNAL);
  (void)!read(channel, &byte, 1);
}

__global__ void append_digit(int* number, int digit) { *number = *number * 10 + digit; }

std::atomic<bool> released;

void hold_null_stream() {
  const auto wait = [](void*) {
    while (!released) usleep(1000);
  };
  must(hipLaunchHostFunc(nullptr, wait, nullptr));
}

hipEvent_t shared_event() {
  hipEvent_t event = nullptr, second = nullptr;
  hipIpcEventHandle_t handle;
  if (is_parent) {
    must(hipEventCreateWithFlags(&event, hipEventInterprocess | hipEventDisableTiming));
    must(hipIpcGetEventHandle(&handle, event));
    if (hipIpcOpenEventHandle(&second, handle) != hipErrorInvalidContext) std::puts("its maker could open it");
  }
  pass(handle);
  if (!is_parent) must(hipIpcOpenEventHandle(&event, handle));
  meet();
  return event;
}

// Each appends a digit in turn, and only the event keeps the child's behind the parent's.
void take_turns(int* number) {
  const hipEvent_t event = shared_event();
  if (is_parent) {
    must(hipMemset(number, 0, sizeof *number));
    hold_null_stream();
    append_digit<<<1, 1>>>(number, 1);
    must(hipEventRecord(event));
    meet();
    meet();
    released = true;
    meet();
    must(hipStreamWaitEvent(nullptr, event));
    append_digit<<<1, 1>>>(number, 3);
    int result = 0;
    must(hipMemcpy(&result, number, sizeof result, hipMemcpyDeviceToHost));
    std::printf("%d\n", result);
  } else {
    meet();
    tell("held", hipEventQuery(event));
    must(hipStreamWaitEvent(nullptr, event));
    append_digit<<<1, 1>>>(number, 2);
    must(hipEventRecord(event));
    meet();
    meet();
    must(hipDeviceSynchronize());
  }
  meet();
}

// The handle is for a place inside the second of two small allocations, which ROCr carves out of one block.
void memory() {
  int *number = nullptr, *again = nullptr;
  hipIpcMemHandle_t handle;
  if (is_parent) {
    for (int** each : {&again, &number}) must(hipMalloc(each, 256));
    must(hipIpcGetMemHandle(&handle, number += 5));
  }
  pass(handle);
  if (!is_parent) {
    for (int** each : {&again, &number}) {
      must(hipIpcOpenMemHandle(reinterpret_cast<void**>(each), handle, hipIpcMemLazyEnablePeerAccess));
    }
    if (again != number) std::puts("it was mapped twice");
    must(hipIpcCloseMemHandle(again));
  }
  take_turns(number);
  if (is_parent) return;
  must(hipIpcCloseMemHandle(number));
  tell("closed again", hipIpcCloseMemHandle(number));
}

void descriptor() {
  constexpr size_t kSize = 2 << 20;
  constexpr hipMemAllocationHandleType kType = hipMemHandleTypePosixFileDescriptor;
  const hipMemAllocationProp properties{
      hipMemAllocationTypePinned, {kType}, {hipMemLocationTypeDevice, 0}, nullptr, {}};
  hipMemGenericAllocationHandle_t physical = nullptr;
  int shared = -1;
  if (is_parent) {
    must(hipMemCreate(&physical, kSize, &properties, 0));
    must(hipMemExportToShareableHandle(&shared, physical, kType, 0));
  }
  pass_descriptor(shared);
  if (!is_parent) must(hipMemImportFromShareableHandle(&physical, reinterpret_cast<void*>(intptr_t{shared}), kType));
  close(shared);
  hipMemGenericAllocationHandle_t none = nullptr;
  if (hipMemImportFromShareableHandle(&none, reinterpret_cast<void*>(intptr_t{-1}), kType) != hipErrorInvalidValue) {
    std::puts("it took -1");
  }
  void* range = nullptr;
  const hipMemAccessDesc access{properties.location, hipMemAccessFlagsProtReadWrite};
  must(hipMemAddressReserve(&range, kSize, 0, nullptr, 0));
  must(hipMemMap(range, kSize, 0, physical, 0));
  must(hipMemSetAccess(range, kSize, &access, 1));
  take_turns(static_cast<int*>(range) + 9000);
  must(hipMemUnmap(range, kSize));
  must(hipMemRelease(physical));
}

// More recordings than the processes have places for, and then one that the child never completes.
void events() {
  const hipEvent_t event = shared_event();
  if (!is_parent) {
    for (int round = 0; round < 600; ++round) must(hipEventRecord(event));
    meet();
    meet();
    hold_null_stream();
    must(hipEventRecord(event));
    meet();
    meet();
    _exit(0);
  }
  meet();
  tell("completed", hipEventSynchronize(event));
  meet();
  meet();
  tell("held", hipEventQuery(event));
  must(hipStreamWaitEvent(nullptr, event));
  meet();
  tell("abandoned", hipEventSynchronize(event));
  tell("its waiter", hipStreamSynchronize(nullptr));
}

// The child makes more events than a system has segments. The parent opens the last twice, and the child abandons it.
void many_events() {
  hipEvent_t event = nullptr, again = nullptr;
  hipIpcEventHandle_t handle;
  for (int count = 0; !is_parent && count < 5000; ++count) {
    must(hipEventCreateWithFlags(&event, hipEventInterprocess | hipEventDisableTiming));
    must(hipIpcGetEventHandle(&handle, event));
  }
  if (!is_parent) {
    hold_null_stream();
    must(hipEventRecord(event));
    if (write(channel, &handle, sizeof handle) == sizeof handle) meet();
    _exit(0);
  }
  if (read(channel, &handle, sizeof handle) != sizeof handle) return;
  for (hipEvent_t* each : {&event, &again}) must(hipIpcOpenEventHandle(each, handle));
  tell("held", hipEventQuery(again));
  meet();
  tell("abandoned", hipEventSynchronize(event));
}

}  // namespace

int main(int argc, char** argv) {
  int ends[2];
  if (argc != 2 || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) return 2;
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  is_parent = fork() != 0;
  channel = ends[is_parent];
  close(ends[!is_parent]);
  const std::string what = argv[1];
  if (what == "memory") memory();
  if (what == "descriptor") descriptor();
  if (what == "events") events();
  if (what == "many-events") many_events();
  int status = 0;
  if (is_parent) wait(&status);
  return status != 0;
}
