// The C API's boundary. It shares the HIP calls' explanation and log, and leaves HIP's last error alone.
#pragma once

#include "hip_fatbin.h"
#include "runtime/hip/entry.h"

namespace hfb::hip {

hfb_status api_entry(const char* call, auto&& body) {
  const Status status = guarded(body);
  if (status) return HFB_OK;
  std::ignore = guarded([&] {
    explain(call, status.error());
    return Status();
  });
  return HFB_FAILED;
}

// Fills as much of a struct as the caller has room for, and zeroes any fields that only the caller knows.
template <class Struct>
Status store_sized(Struct* out, std::type_identity_t<Struct> value) {
  HFB_CHECK(require(out && out->struct_size >= sizeof out->struct_size, "the struct is null or has no struct_size"));
  value.struct_size = out->struct_size;
  std::memset(out, 0, value.struct_size);
  std::memcpy(out, &value, std::min(value.struct_size, sizeof value));
  return {};
}

}  // namespace hfb::hip
