// A probe makes one call and prints what came of it, as "CALL: CASE", a tab, and the answer. It expects nothing: the
// test compares the lines of two runtimes.
#pragma once

#include <cstring>
#include <functional>
#include <string>
#include <type_traits>

#include "kernels.h"

// Calls a function unless the probe is to be left out. The answer is the code, and what the call wrote to each out().
#define PROBE(function, what, ...) (begin(#function, what) && finish(function(__VA_ARGS__)))

// The same for a function that returns no error code, or for any other observation.
#define OBSERVE(function, what, value) (begin(#function, what) && answer(text_of(value)))

// For running the same probes on several calls. `probe` takes the case and the arguments.
#define CALL(function) [](const std::string& what, auto... arguments) { return PROBE(function, what, arguments...); }

// For a call and its per-thread twin. `probes` takes what CALL gives.
#define WITH_TWIN(probes, function) (probes(CALL(function)), probes(CALL(function##_spt)))

// Whether the probe should run. If so, one of the other two must follow.
bool begin(const std::string& call, const std::string& what);
bool finish(hipError_t result);
bool answer(const std::string& text);

// Marks a case in which AMD's runtime uses freed memory. It is not asked, since its answer would be chance.
std::string undefined(const std::string& what);

// For the steps that probes build on. A failure ends the program.
void must(hipError_t result, int line = __builtin_LINE(), const char* file = __builtin_FILE());

// Addresses differ from run to run, so one is told as an offset in a named range, or only as null or not.
void name_range(const std::string& name, const void* start, size_t size);
std::string text_of_address(const void* address);

template <class T>
std::string text_of(T value) {
  if constexpr (std::is_convertible_v<T, const char*>) {
    return value ? value : "null";
  } else if constexpr (std::is_pointer_v<T>) {
    return text_of_address(value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return value;
  } else {
    return std::to_string(value);
  }
}

// Adds to the answer of the next probe, if its call succeeds.
void add_result(std::function<std::string()> read);

// A place for a result. Bytes that the call leaves alone show in the answer.
template <class T>
T* out() {
  T* place = new T;
  std::memset(place, 0x11, sizeof(T));
  add_result([place] { return text_of(*place); });
  return place;
}

// A place for a result that cannot be compared.
template <class T>
T* ignored() {
  return new T{};
}

template <class T>
constexpr T* kNull = nullptr;

constexpr size_t kSize = 4096;
constexpr size_t kTooLarge = size_t{1} << 50;
constexpr unsigned kUnknownFlag = 0x100;

// The machine has two devices.
constexpr std::pair<const char*, int> kBadDevices[] = {{"device -3", -3}, {"device 2", 2}};

// kSize bytes of each kind, and one handle of each kind, all on device 0.
struct Fixtures {
  Fixtures();

  char* device;
  char* other_device;  // a second allocation
  char* pinned;
  char* managed;
  char* registered;
  char* pageable;
  hipStream_t stream;
  hipEvent_t event;
  hipModule_t module;
  hipFunction_t function;  // `plain`
};

// The bundle of kernels.hip, and its bytes.
extern const char* module_path;
const std::string& module_bytes();

hipStream_t destroyed_stream();
hipEvent_t destroyed_event();

// Runs `probe` with each special stream, with an ordinary one and with a destroyed one.
void for_each_stream(const Fixtures& with, const std::function<void(const std::string&, hipStream_t)>& probe);

// Whether `call` returns while `held` cannot go on. It is made several times.
void probe_blocking(
    const std::string& name, const std::string& what, hipStream_t held, const std::function<hipError_t()>& call,
    const std::function<void()>& prepare = [] {});

// Each of these gets a process of its own.
void probe_devices();
void probe_properties();
void probe_memory();
void probe_transfers();
void probe_streams();
void probe_volumes();
void probe_arrays();
void probe_textures();
void probe_pools();
void probe_captures();
void probe_graphs();
void probe_sharing();
void probe_extensions();
void probe_commands();
void probe_kernels();
void probe_launches();
void probe_packets();
void probe_waits();
void probe_registration();
