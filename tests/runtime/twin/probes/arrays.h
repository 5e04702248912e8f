// What the probes of arrays and of textures share.
#pragma once

#include "probe.h"

constexpr hipChannelFormatDesc kFloat = {32, 0, 0, 0, hipChannelFormatKindFloat};
constexpr hipChannelFormatDesc kFourBytes = {8, 8, 8, 8, hipChannelFormatKindUnsigned};

inline bool has_images() {
  int answer = 0;
  must(hipDeviceGetAttribute(&answer, hipDeviceAttributeImageSupport, 0));
  return answer != 0;
}

// Null on a GPU that has no images.
inline hipArray_t new_array(hipExtent extent, hipChannelFormatDesc format = kFloat, unsigned flags = 0) {
  hipArray_t array = nullptr;
  if (has_images()) must(hipMalloc3DArray(&array, &format, extent, flags));
  return array;
}

inline std::string text_of_words(const void* start, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += (i ? " " : "") + text_of(static_cast<const unsigned*>(start)[i]);
  return text;
}

// Like out(), for a struct. Only the first words are shown, if the rest is padding.
template <class T>
T* words_out(size_t count = sizeof(T) / 4) {
  T* place = ignored<T>();
  add_result([=] { return text_of_words(place, count); });
  return place;
}
