// What the cases in cases/ are written with. GoogleTest stays out of them, since every target would parse it again.
//
// To add cases, put a file in cases/ and list it in CMakeLists.txt. Each case runs in a process of its own, on every
// backend, and the first check that fails ends it.
#pragma once

#include <hip/hip_runtime.h>

#include <string>
#include <vector>

namespace hfb::device_test {

enum ExitStatus { kPassed = 0, kWrongValue = 1, kUsage = 2, kCallFailed = 3 };

struct Place {
  const char* file = __builtin_FILE();
  int line = __builtin_LINE();
};

bool add_case(const char* name, void (*body)());

// Ends the case. DEVICE_CASES_IGNORE_VALUES is for drivers that run no kernel: there it returns from a wrong value.
void fail(const std::string& message, Place place = {}, ExitStatus status = kWrongValue);
void check_status(hipError_t actual, hipError_t expected, const char* call, Place place = {});

// All that reaches standard output, from the host or a device, between construction and text().
class OutputCapture {
 public:
  OutputCapture();
  std::string text();  // once

 private:
  std::FILE* file_;
  int original_;
};

int device_warp_size();

#define DEVICE_CASE(group, name)                                                                             \
  static void group##_##name();                                                                              \
  static const bool group##_##name##_added = ::hfb::device_test::add_case(#group "." #name, group##_##name); \
  static void group##_##name()

#define CHECK_STATUS(call, expected) ::hfb::device_test::check_status(call, expected, #call)
#define CHECK_OK(...) ::hfb::device_test::check_status(__VA_ARGS__, hipSuccess, #__VA_ARGS__)
#define CHECK(...) ((__VA_ARGS__) ? void() : ::hfb::device_test::fail("not true: " #__VA_ARGS__))
#define CHECK_EQ(actual, ...) ::hfb::device_test::check_equal(actual, __VA_ARGS__, #actual)

inline std::string show(const std::string& text) { return '"' + text + '"'; }
template <class T, class = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>>
std::string show(T number) {
  return std::to_string(number);
}

// `expected` is converted to the type of `actual`.
template <class T>
void check_equal(const T& actual, const std::decay_t<T>& expected, const std::string& what, Place place = {}) {
  if (!(actual == expected)) fail(what + " is " + show(actual) + ", not " + show(expected), place);
}

// Element i must equal expected(i).
template <class T, class Expected>
void check_each(const std::vector<T>& values, Expected expected, Place place = {}) {
  if (values.empty()) fail("there is nothing to check", place);
  for (size_t i = 0; i < values.size(); ++i) {
    check_equal(values[i], static_cast<T>(expected(static_cast<int>(i))), "element " + std::to_string(i), place);
  }
}

// Device memory, zeroed or filled with initial(i). It passes for a pointer.
template <class T>
class Buffer {
 public:
  explicit Buffer(size_t size) : Buffer(size, [](int) { return T{}; }) {}

  template <class Initial>
  Buffer(size_t size, Initial initial) : size_(size) {
    std::vector<T> values(size);
    for (size_t i = 0; i < size; ++i) values[i] = static_cast<T>(initial(static_cast<int>(i)));
    CHECK_OK(hipMalloc(&data_, bytes()));
    CHECK_OK(hipMemcpy(data_, values.data(), bytes(), hipMemcpyHostToDevice));
  }

  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { CHECK_OK(hipFree(data_)); }

  operator T*() const { return data_; }
  T* data() const { return data_; }
  size_t bytes() const { return size_ * sizeof(T); }

  // On the null stream. It also reports a launch that failed.
  std::vector<T> read(Place place = {}) const {
    check_status(hipGetLastError(), hipSuccess, "an earlier launch", place);
    std::vector<T> values(size_);
    check_status(hipMemcpy(values.data(), data_, bytes(), hipMemcpyDeviceToHost), hipSuccess, "the copy back", place);
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t size_;
};

inline int ramp(int i) { return i; }

#ifdef __HIP__
inline constexpr int kBlocks = 2;
inline constexpr int kBlockSize = 128;
inline constexpr int kThreads = kBlocks * kBlockSize;

__device__ inline int global_index() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

template <class T, class Function>
__global__ void evaluate(T* out, Function function) {
  out[global_index()] = function(global_index());
}

// function(i) for each of kThreads threads.
template <class T, class Function>
std::vector<T> on_device(Function function, Place place = {}) {
  const Buffer<T> out(kThreads);
  evaluate<<<kBlocks, kBlockSize>>>(out.data(), function);
  return out.read(place);
}
#endif

}  // namespace hfb::device_test
