#include "tools/conform/runtime.h"

#include <dlfcn.h>

#include <array>

#include "tools/conform/isolation.h"

namespace hfb::tool::conform {
namespace {

constinit void* runtime_handle = nullptr;

}  // namespace

Status open_runtime(const std::string& library) {
  runtime_handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_GLOBAL);
  if (!runtime_handle) return fail(Errc::file, dlerror());
  return {};
}

void* find_function(const char* name) {
  void* function = dlsym(runtime_handle, name);
  expect(function != nullptr, "the runtime lacks ", name);
  return function;
}

void expect_success(hipError_t error, std::string_view what) {
  if (error == hipSuccess) return;
  const char* name = hip::get_error_name(error);
  conclude(Verdict::wrong, concat(what, " gave error ", static_cast<int>(error), " (", name ? name : "unnamed", ")"));
}

std::vector<std::string> device_targets() {
  int count = 0;
  hip::get_device_count.must(&count);
  expect(count > 0, "it has no device");
  std::vector<std::string> targets;
  for (int device = 0; device < count; ++device) {
    // Under this name every release fills the layout of HIP 5, though some have made it longer.
    std::array<hipDeviceProp_tR0000, 4> room = {};
    hip::get_device_properties.must(room.data(), device);
    targets.emplace_back(room[0].gcnArchName, strnlen(room[0].gcnArchName, sizeof room[0].gcnArchName));
  }
  return targets;
}

}  // namespace hfb::tool::conform
