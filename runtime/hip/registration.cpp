// What a compiler's module constructor calls. A handle is the wrapper's own address, which the registry looks up and
// never follows, so a stale handle is harmless. None of these calls touches the last error.

#include "runtime/base/attempt.h"
#include "runtime/core/managed_variables.h"
#include "runtime/hip/entry.h"
#include "runtime/registry/registry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

const hfb_wrapper* wrapper_of(void** handle) { return reinterpret_cast<const hfb_wrapper*>(handle); }
void** handle_of(const void* wrapper) { return static_cast<void**>(const_cast<void*>(wrapper)); }

[[gnu::noinline]] int record_kernel(void** handle, const void* kernel, const char* name) {
  attempt("__hipRegisterFunction", [&] { registry().add_kernel(wrapper_of(handle), host_symbol(kernel), name); });
  return 0;
}

void record_variable(const char* call, void** handle, const void* variable, const char* name) {
  if (variable && name)
    attempt(call, [&] { registry().add_variable(wrapper_of(handle), host_symbol(variable), name); });
}

}  // namespace

void** __hipRegisterFatBinary(const void* wrapper) {
  const auto add = [&] { registry().add_fat_binary(static_cast<const hfb_wrapper*>(wrapper)); };
  return wrapper && attempt(__func__, add) ? handle_of(wrapper) : nullptr;
}

HFB_EXPORT void** __hipRegisterFatbinary(const void* wrapper) { return __hipRegisterFatBinary(wrapper); }

void __hipUnregisterFatBinary(void** handle) {
  attempt(__func__, [&] { registry().remove_fat_binary(wrapper_of(handle)); });
}

// A large library calls this 100,000 times before `main`.
int __hipRegisterFunction(void** handle, const void* kernel, const char*, const char* name, int, void*, void*, void*,
                          void*, int*) {
  if (!kernel || !name) return 0;
  Registry* existing = registry_if_created.load(std::memory_order_acquire);
  if (existing && existing->try_add_kernel(wrapper_of(handle), host_symbol(kernel), name)) return 0;
  return record_kernel(handle, kernel, name);
}

// The size is taken from the image, which cannot be wrong about it.
void __hipRegisterVar(void** handle, void* variable, const char*, const char* name, int, size_t, int, int) {
  record_variable(__func__, handle, variable, name);
}

// On the device these two are variables. Binding a texture writes to its variable.
HFB_EXPORT void __hipRegisterTexture(void** handle, void* texture, const char*, const char* name, int, int, int) {
  record_variable(__func__, handle, texture, name);
}

HFB_EXPORT void __hipRegisterSurface(void** handle, void* surface, const char*, const char* name, int, int) {
  record_variable(__func__, handle, surface, name);
}

HFB_EXPORT void __hipRegisterManagedVar(void** handle, void** pointer, const void* first_value, const char* name,
                                        size_t size, unsigned alignment) {
  if (!pointer || !name) return;
  attempt(__func__, [&] {
    register_managed_variable(wrapper_of(handle), pointer, {static_cast<const std::byte*>(first_value), size}, name,
                              std::max(alignment, 1U));
  });
}

void** hfb_guard_acquire(hfb_guard* guard) {
  const std::atomic_ref handle(guard->handle);
  if (!handle.load()) attempt(__func__, [&] { registry().add_guarded(*guard, handle_of(&guard->wrapper)); });
  return handle.load();
}

void hfb_guard_release(hfb_guard* guard) {
  if (void** handle = std::atomic_ref(guard->handle).exchange(nullptr)) __hipUnregisterFatBinary(handle);
}
