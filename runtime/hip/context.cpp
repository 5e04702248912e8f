// The context calls. A device has one context, so all of them come down to choosing a device.

#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

hipCtx_t handle_of(Context& context) { return reinterpret_cast<hipCtx_t>(&context); }

Result<int> device_of(Session& session, hipCtx_t handle) {
  for (const Device* device : session.platform.devices) {
    if (handle_of(session.context_of(*device)) == handle) return device->ordinal();
  }
  return refuse(hipErrorInvalidContext, hex(handle), " is not a context");
}

Status retain(Session& session, hipCtx_t* handle, hipDevice_t device) {
  HFB_TRY(Context * context, session.context(device));
  return store(handle, handle_of(*context));
}

void push(int device) {
  ThreadState& thread = thread_state();
  thread.outer_devices.push_back(thread.device);
  thread.device = device;
}

void pop() {
  ThreadState& thread = thread_state();
  if (thread.outer_devices.empty()) return;
  thread.device = thread.outer_devices.back();
  thread.outer_devices.pop_back();
}

}  // namespace

hipError_t hipDevicePrimaryCtxRetain(hipCtx_t* context, hipDevice_t device) {
  return entry(__func__, [&](Session& session) { return retain(session, context, device); });
}

// The runtime calls share the context, so it outlives every reference.
hipError_t hipDevicePrimaryCtxRelease(hipDevice_t device) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(session.context(device));
    return {};
  });
}

hipError_t hipDevicePrimaryCtxReset(hipDevice_t device) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(Context * context, session.context(device));
    return session.reset(*context);
  });
}

hipError_t hipDevicePrimaryCtxGetState(hipDevice_t device, unsigned* flags, int* active) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Context* context, session.context(device));
    if (flags) *flags = context->flags().value_or(hipDeviceScheduleAuto);
    if (active) *active = context->active;
    return {};
  });
}

hipError_t hipDevicePrimaryCtxSetFlags(hipDevice_t device, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(Context * context, session.context(device));
    return context->set_flags(flags);
  });
}

hipError_t hipCtxCreate(hipCtx_t* context, unsigned, hipDevice_t device) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(retain(session, context, device));
    push(device);
    return {};
  });
}

hipError_t hipCtxDestroy(hipCtx_t context) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(context, "the context is null"));
    HFB_TRY(const int device, device_of(session, context));
    if (device == thread_state().device) pop();
    return {};
  });
}

hipError_t hipCtxGetCurrent(hipCtx_t* context) {
  return query_entry(__func__, [&](Session& session) { return store(context, handle_of(session.current())); });
}

hipError_t hipCtxSetCurrent(hipCtx_t context) {
  return query_entry(__func__, [&](Session& session) -> Status {
    if (context) {
      // It takes the place of the top of the stack.
      HFB_TRY(const int device, device_of(session, context));
      pop();
      push(device);
    } else {
      pop();
    }
    return {};
  });
}

hipError_t hipCtxPushCurrent(hipCtx_t context) {
  return query_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const int device, device_of(session, context));
    push(device);
    return {};
  });
}

hipError_t hipCtxPopCurrent(hipCtx_t* context) {
  return query_entry(__func__, [&](Session& session) -> Status {
    if (thread_state().outer_devices.empty()) return refuse(hipErrorInvalidContext, "no context has been pushed");
    if (context) *context = handle_of(session.current());
    pop();
    return {};
  });
}

hipError_t hipCtxGetDevice(hipDevice_t* device) { return hipGetDevice(device); }
hipError_t hipCtxSynchronize() { return hipDeviceSynchronize(); }
hipError_t hipCtxGetFlags(unsigned* flags) { return hipGetDeviceFlags(flags); }
