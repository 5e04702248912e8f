// Modules that a program loads by hand.

#include "runtime/core/modules.h"

#include "runtime/core/launch.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

Status load(Session& session, hipModule_t* handle, const Result<ModuleCode>& code) {
  HFB_CHECK(code);
  HFB_CHECK(require_outputs(handle));
  HFB_TRY(const auto slot, load_module(session, session.current().device(), *code));
  return store(handle, session.modules.add(slot));
}

hipError_t load_data(const char* call, hipModule_t* module, const void* image) {
  return entry(call, [&](Session& session) { return load(session, module, ModuleCode::in_memory_at(image)); });
}

}  // namespace

hipError_t hipModuleLoad(hipModule_t* module, const char* path) {
  return entry(__func__, [&](Session& session) { return load(session, module, ModuleCode::in_file(path)); });
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) { return load_data(__func__, module, image); }

hipError_t hipModuleLoadDataEx(hipModule_t* module, const void* image, unsigned, hipJitOption*, void**) {
  return load_data(__func__, module, image);
}

hipError_t hipModuleLoadFatBinary(hipModule_t* module, const void* fat_binary) {
  return load_data(__func__, module, fat_binary);
}

hipError_t hipModuleUnload(hipModule_t module) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto slot, session.modules.remove(module));
    const std::lock_guard lock(slot->mutex);
    slot->unloaded = true;
    for (const auto& [name, function] : slot->functions) std::ignore = session.functions.remove(function);
    return {};
  });
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(function && name && *name, "the name is null or empty, or the pointer for the result is null"));
    HFB_TRY(const auto slot, session.modules.find(module));
    const std::lock_guard lock(slot->mutex);
    if (slot->unloaded) return fail(Errc::stale_handle, "the module has been unloaded");
    HFB_TRY(Kernel * kernel, slot->image->module->kernel(name));
    hipFunction_t& handle = slot->functions[name];
    if (!handle)
      handle = session.functions.add(std::make_shared<Function>(Function{slot->device, {kernel, slot->image}}));
    return store(function, handle);
  });
}

hipError_t hipModuleGetFunctionCount(unsigned* count, hipModule_t module) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto slot, session.modules.find(module));
    const std::lock_guard lock(slot->mutex);
    return store(count, static_cast<unsigned>(slot->image->module->kernel_names().size()));
  });
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t* pointer, size_t* size, hipModule_t module, const char* name) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(name && *name && (pointer || size), "the name is null or empty, or no result is asked for"));
    HFB_TRY(const auto slot, session.modules.find(module));
    MutableBytes variable;
    if (const auto managed = slot->managed.find(name); managed != slot->managed.end()) {
      variable = managed->second;
    } else {
      const std::lock_guard lock(slot->mutex);
      HFB_TRY(variable, slot->image->module->variable(name));
      session.allocations.track(variable, Origin::device, slot->device, slot->image);
    }
    if (pointer) *pointer = variable.data();
    if (size) *size = variable.size();
    return {};
  });
}

// A registered kernel's own address serves as its handle, on every device and for as long as it is registered.
hipError_t hipGetFuncBySymbol(hipFunction_t* function, const void* kernel) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(find_kernel(session, kernel, session.current().device()));
    return store(function, static_cast<hipFunction_t>(const_cast<void*>(kernel)));
  });
}
