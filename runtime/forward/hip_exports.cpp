// The shim's HIP entry points. The handle is the vendor's own, so kernels and variables are registered with the vendor
// directly.

#include "runtime/base/os/lifecycle.h"
#include "runtime/forward/hip_bundle.h"

using namespace hfb;
using namespace hfb::forward;

namespace {

using VendorRegister = void**(const void*);
using VendorUnregister = void(void**);

struct Hip {
  Relay relay{{"HIP", "amdhip64", "__hipRegisterFatBinary", "__hipUnregisterFatBinary"}};
  std::multimap<void**, const void*> sources;  // under the relay's lock
};

// It is never destroyed, since unregistration comes from destructors.
Hip& hip() {
  static Hip* const instance = [] {
    static Hip* const created = new Hip;
    hold_across_fork([] { created->relay.mutex().lock(); }, [] { created->relay.mutex().unlock(); });
    return created;
  }();
  return *instance;
}

const void* take_source(void** handle) {
  const std::lock_guard lock(hip().relay.mutex());
  const auto node = hip().sources.extract(handle);
  return node ? node.mapped() : nullptr;
}

}  // namespace

void** __hipRegisterFatBinary(const void* record) {
  const auto* wrapper = static_cast<const hfb_wrapper*>(record);
  const bool is_known = wrapper && wrapper->magic == HFB_WRAPPER_MAGIC && wrapper->version == HFB_WRAPPER_VERSION;
  // AMD's runtime knows a fat binary by its bundle, so wrappers that shared one must still do so.
  const void* source = is_known ? wrapper->binary : record;

  std::optional<Passage> passage;
  attempt(__func__, [&] {
    Relay& relay = hip().relay;
    const std::optional<Vendor> vendor = relay.vendor_for(record);
    if (!vendor) return report_no_runtime("HIP", record);
    passage = {*vendor};
    passage = relay.open(source, *vendor, [&] { return is_known ? rebuild_bundle(relay, *wrapper) : nullptr; });
  });
  if (!passage) return nullptr;

  void** handle = reinterpret_cast<VendorRegister*>(passage->vendor.add)(passage->record(record));
  attempt(__func__, [&] {
    if (handle) {
      const std::lock_guard lock(hip().relay.mutex());
      hip().sources.emplace(handle, source);
    } else {
      // No unregistration will come, and the runtime that refused the bundle still has its address.
      hip().relay.keep_for_ever(passage->substitute);
      hip().relay.close(source);
    }
  });
  return handle;
}

void __hipUnregisterFatBinary(void** handle) {
  std::optional<Passage> passage;
  attempt(__func__, [&] {
    passage = hip().relay.close(take_source(handle));
    if (passage) return;
    if (const auto vendor = find_vendor(hip().relay.names(), nullptr)) passage = {*vendor};
  });
  if (!passage) return;
  reinterpret_cast<VendorUnregister*>(passage->vendor.remove)(handle);
  attempt(__func__, [&] { hip().relay.keep_for_now(passage->substitute); });
}
