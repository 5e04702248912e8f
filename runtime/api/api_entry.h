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

// The reverse. Fields that the caller lacks are zero, and fields that only it knows must be.
template <class Struct>
Result<Struct> fetch_sized(const Struct* in) {
  Struct value{};
  if (!in) return value;
  HFB_CHECK(require(in->struct_size >= sizeof in->struct_size, "the struct has no struct_size"));
  std::memcpy(&value, in, std::min(in->struct_size, sizeof value));
  const std::string_view all(reinterpret_cast<const char*>(in), in->struct_size);
  HFB_CHECK(require(all.find_first_not_of('\0', sizeof value) == all.npos,
                    "the struct sets a field that this release does not know"));
  return value;
}

inline hfb_loaded_image to_api(const LoadedImage& image, const Session& session) {
  const NativeHandles native = image.module->native_handles();
  if (native.context != 0) program_shares_driver = true;
  return {0,
          session.platform.backend_name.c_str(),
          image.target.c_str(),
          image.code.data(),
          image.code.size(),
          native.module,
          native.device,
          native.context};
}

}  // namespace hfb::hip
