// Our runtime with one fault put in front of it, to show that the conformance cases can fail. BROKEN_RUNTIME names the
// fault. Every function that is not defined here is found in libhip_fatbin.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>

#include "hip_fatbin.h"
#include "runtime/base/os/address_space.h"
#include "runtime/base/settings.h"
#include "runtime/format/bundle/bundle_writer.h"
#include "runtime/format/fat_binary.h"

#define REAL(function) reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function))

namespace {

using namespace hfb;

bool has_fault(std::string_view name) { return setting("BROKEN_RUNTIME") == name; }

struct State {
  std::mutex mutex;
  std::map<const void*, void**> handles;
  std::map<const void*, std::string> names;
};

// Never destroyed, since exit handlers call in.
State& state() {
  static State& instance = *new State;
  return instance;
}

void** register_without_counting(const void* wrapper) {
  const std::lock_guard lock(state().mutex);
  void**& handle = state().handles[wrapper];
  if (!handle) handle = REAL(__hipRegisterFatBinary)(wrapper);
  return handle;
}

void forget(void** handle) {
  const std::lock_guard lock(state().mutex);
  std::erase_if(state().handles, [&](const auto& entry) { return entry.second == handle; });
}

const char* first_name_ever_given(const void* kernel, const char* name) {
  const std::lock_guard lock(state().mutex);
  return state().names.try_emplace(kernel, name).first->second.c_str();
}

const void* with_first_image_only(const hfb_wrapper* wrapper) {
  const Result<FatBinary> container = parse_fat_binary({0, readable_from(wrapper->binary)});
  if (!container || container->images.size() < 2) return wrapper;
  const Image& first = container->images.front();
  std::vector<std::byte> image;
  const auto append = [&](Bytes piece) {
    image.insert(image.end(), piece.begin(), piece.end());
    return Status();
  };
  if (!first.stream(append)) return wrapper;
  const BundleEntry entry = {first.id, image};
  const auto* bundle = new std::vector(write_bundle({&entry, 1}));
  return new hfb_wrapper{wrapper->magic, wrapper->version, bundle->data(), nullptr};
}

}  // namespace

void** __hipRegisterFatBinary(const void* wrapper) {
  if (has_fault("no-reference-count")) return register_without_counting(wrapper);
  if (has_fault("first-image-always")) wrapper = with_first_image_only(static_cast<const hfb_wrapper*>(wrapper));
  return REAL(__hipRegisterFatBinary)(wrapper);
}

int __hipRegisterFunction(void** handle, const void* kernel, const char*, const char* name, int, void*, void*, void*,
                          void*, int*) {
  if (has_fault("stale-names")) name = first_name_ever_given(kernel, name);
  return REAL(__hipRegisterFunction)(handle, kernel, name, name, -1, nullptr, nullptr, nullptr, nullptr, nullptr);
}

void __hipUnregisterFatBinary(void** handle) {
  if (has_fault("aborts")) {
    std::fputs("<last> & \"words\" \x1b[31m \xff\n", stderr);
    std::abort();
  }
  if (has_fault("exits")) _exit(0);
  while (has_fault("hangs")) pause();
  forget(handle);
  REAL(__hipUnregisterFatBinary)(handle);
}
