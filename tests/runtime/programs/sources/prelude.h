// The part of HIP that these programs need. It compiles several times faster than all of it.
#pragma once

#include "check.h"
#include "hip/detail/indices.h"
#include "hip/detail/keywords.h"

// Values in device memory.
template <class T>
struct DeviceArray {
  T* data = nullptr;

  explicit DeviceArray(size_t count = 1) {
    OK(hipMalloc(&data, count * sizeof(T)));
    OK(hipMemset(data, 0, count * sizeof(T)));
    OK(hipStreamSynchronize(nullptr));  // another device or a non-blocking stream may use it next
  }
  ~DeviceArray() { (void)hipFree(data); }

  T operator[](size_t index) const {
    T value;
    OK(hipMemcpy(&value, data + index, sizeof value, hipMemcpyDeviceToHost));
    return value;
  }
};

template <class T>
T read_symbol(const T& symbol) {
  T value;
  OK(hipMemcpyFromSymbol(&value, static_cast<const void*>(&symbol), sizeof value));
  return value;
}

// A program with several scenarios runs the one that its first argument names.
#define SCENARIO(name) \
  if (argc > 1 && strcmp(argv[1], #name) == 0) return name(), 0
