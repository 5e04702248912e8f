// A host that is not as the CPU engine expects. Each scenario prints what it saw.
//
//   guest SCENARIO
//
// With -DPLUGIN it is part of a library that launches from its constructor and its destructor.
#include <dlfcn.h>
#include <hip/hip_runtime.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

#define CHECK(call) \
  if (const hipError_t error = (call)) std::printf("%s: %s\n", #call, hipGetErrorName(error)), std::exit(1)

using namespace std::chrono_literals;

__device__ int bias = 1;

static __global__ void put(int* out, int value) { *out = value + bias; }
static __global__ void twice(int* out) { *out *= 2; }

static int* new_int() {
  int* memory = nullptr;
  CHECK(hipHostMalloc(&memory, sizeof *memory));
  *memory = 0;
  return memory;
}

// 42, from two kernels.
static int answer() {
  int* out = new_int();
  put<<<1, 1>>>(out, 20);
  twice<<<1, 1>>>(out);
  CHECK(hipDeviceSynchronize());
  return *out;
}

#ifdef PLUGIN

void arrive() {
  int seen = 0;
  std::printf("arriving %d", answer());
  CHECK(hipMemcpyFromSymbol(&seen, HIP_SYMBOL(bias), sizeof seen));
  std::printf(" %d\n", seen);
}

void leave() {
  int* out = new_int();
  put<<<1, 3>>>(out, 6);  // the engine builds and loads a kernel anew for each size of block
  while (hipStreamQuery(nullptr) == hipErrorNotReady) std::this_thread::yield();
  std::printf("leaving %d\n", *out);
}

#else

namespace {

std::atomic<int> signals_heard = 0;

void hear(int) { ++signals_heard; }

std::vector<std::string> surroundings() {
  std::vector<std::string> all;
  for (char** entry = environ; *entry; ++entry) all.emplace_back(*entry);
  for (int signal = 1; signal < 32; ++signal) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    all.push_back(std::to_string(reinterpret_cast<std::uintptr_t>(action.sa_handler)));
  }
  return all;
}

// Ignores SIGCHLD, has handlers of its own, and makes every call on a small stack.
void daemon_host() {
  std::signal(SIGCHLD, SIG_IGN);
  for (const int signal : {SIGFPE, SIGINT, SIGTERM, SIGUSR1}) std::signal(signal, hear);
  const std::vector<std::string> before = surroundings();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 64 << 10);
  pthread_t thread;
  pthread_create(&thread, &attributes, [](void*) -> void* { return std::printf("%d", answer()), nullptr; }, nullptr);
  pthread_join(thread, nullptr);
  std::printf(", surroundings %s\n", surroundings() == before ? "kept" : "changed");
}

// Counts its children, and takes a signal with sigwait, which works only if no other thread would take it.
void supervisor_host() {
  std::signal(SIGCHLD, hear);
  std::printf("%d", answer());
  sigset_t wanted;
  sigemptyset(&wanted);
  sigaddset(&wanted, SIGUSR2);
  pthread_sigmask(SIG_BLOCK, &wanted, nullptr);
  kill(getpid(), SIGUSR2);
  int taken = 0;
  sigwait(&wanted, &taken);
  std::printf(", %d children ended, %s left\n", signals_heard.load(),
              waitpid(-1, nullptr, __WALL) < 0 ? "none" : "some");
}

__global__ void divide(long long* out, int zero, int minus_one, int lowest) {
  out[0] = 7 / zero + 7 % zero + 7u / unsigned(zero) + out[0] / zero;  // any value will do
  out[1] = lowest / minus_one;
  out[2] = (lowest + 1) / minus_one;
  out[3] = lowest / (zero + 2) + int(17u % unsigned(zero + 5));
}

void division() {
  long long* out = nullptr;
  CHECK(hipHostMalloc(&out, 4 * sizeof *out));
  divide<<<1, 1>>>(out, 0, -1, INT_MIN);
  CHECK(hipDeviceSynchronize());
  std::printf("%lld %lld\n", out[2], out[3]);
}

// The test's linker makes the file `failed`. The pause lets the engine finish with the launch, after which no command
// that is queued hears of it.
void failed_launch(const std::string& way) {
  hipStream_t first, second;
  hipEvent_t launched;
  CHECK(hipStreamCreateWithFlags(&first, hipStreamNonBlocking));
  CHECK(hipStreamCreateWithFlags(&second, hipStreamNonBlocking));
  CHECK(hipEventCreate(&launched));
  put<<<1, 1, 0, first>>>(new_int(), 1);
  CHECK(hipGetLastError());
  hipError_t error = way == "early-event" ? hipEventRecord(launched, first) : hipSuccess;
  if (way != "at-once") {
    while (access("failed", F_OK) != 0) std::this_thread::sleep_for(1ms);
    std::this_thread::sleep_for(100ms);
  }
  if (way == "late-event") error = hipEventRecord(launched, first);
  if (!error && way.ends_with("event")) error = hipStreamWaitEvent(second, launched, 0);
  if (!error) error = hipStreamSynchronize(way.ends_with("event") ? second : first);
  std::printf("%s %s\n", hipGetErrorName(error), hipGetErrorName(hipDeviceSynchronize()));
}

std::atomic<int> queued = 0;
std::atomic<int> queued_while_held = 0;

// Holds the stream until the host has stopped getting ahead, and returns how far it got.
int run_ahead(hipStream_t stream, int commands, const auto& submit) {
  queued = 0;
  const auto hold = [](void*) {
    for (int before = -1; before != queued; std::this_thread::sleep_for(200ms)) before = queued;
    queued_while_held = queued.load();
  };
  CHECK(hipLaunchHostFunc(stream, hold, nullptr));
  for (; queued < commands; ++queued) CHECK(submit(queued.load()));
  CHECK(hipStreamSynchronize(stream));
  return queued_while_held;
}

void uploads() {
  constexpr int kCopies = 80;
  std::vector<char> batch(1 << 20);
  char* device = nullptr;
  hipStream_t stream;
  hipEvent_t done;
  CHECK(hipMalloc(&device, kCopies * batch.size()));
  CHECK(hipStreamCreate(&stream));
  CHECK(hipEventCreate(&done));
  const auto upload = [&](int index) {
    batch.back() = char(index);
    return hipMemcpyAsync(device + index * batch.size(), batch.data(), batch.size(), hipMemcpyHostToDevice, stream);
  };
  const int ahead = run_ahead(stream, kCopies, upload);
  int right = 0;
  for (int index = 0; index < kCopies; ++index) {
    char last = 0;
    CHECK(hipMemcpy(&last, device + (index + 1) * batch.size() - 1, 1, hipMemcpyDeviceToHost));
    right += last == index;
  }
  // Finished copies give their share back, so a few more never wait. If one did, this would hang.
  for (int round = 0; round < 6; ++round) {
    queued = 0;
    const auto hold = [](void*) {
      while (queued < 8) std::this_thread::sleep_for(1ms);
    };
    CHECK(hipLaunchHostFunc(stream, hold, nullptr));
    for (; queued < 8; ++queued) CHECK(upload(queued));
    CHECK(hipEventRecord(done, stream));
    CHECK(hipEventSynchronize(done));
  }
  std::printf("%s, %d right\n", ahead <= 32 ? "bounded" : "unbounded", right);
}

__global__ void count(int* out) { ++*out; }

void commands() {
  constexpr int kCommands = 4500;
  int* out = new_int();
  hipEvent_t event;
  CHECK(hipEventCreate(&event));
  const int launches = run_ahead(nullptr, kCommands, [&](int) { return count<<<1, 1>>>(out), hipGetLastError(); });
  const int events = run_ahead(nullptr, kCommands, [&](int) { return hipEventRecord(event); });
  std::printf("%s, %d ran\n", std::max(launches, events) <= 4096 ? "bounded" : "unbounded", *out);
}

}  // namespace

int main(int, char** argv) {
  const std::string scenario = argv[1];
  if (scenario == "daemon") daemon_host();
  if (scenario == "supervisor") supervisor_host();
  if (scenario == "division") division();
  if (scenario == "failure") failed_launch(argv[2]);
  if (scenario == "uploads") uploads();
  if (scenario == "commands") commands();
  if (scenario == "answer") std::printf("%d\n", answer());
  if (scenario == "plugin") {
    void* plugin = dlopen(argv[2], RTLD_NOW);
    if (!plugin) return std::puts(dlerror()), 1;
    dlclose(plugin);
    std::puts("closed");
  }
}

#endif
