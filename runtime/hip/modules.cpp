// Modules that a program loads by hand.

#include "runtime/hip/modules.h"

#include "runtime/base/os/address_space.h"
#include "runtime/base/os/mapped_file.h"
#include "runtime/base/os/paths.h"
#include "runtime/core/launch.h"
#include "runtime/hip/entry.h"
#include "runtime/store/references.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

// No registration describes this module, so its managed variables get their storage here.
Status create_managed_variables(Session& session, ModuleSlot& slot) {
  Module& module = *slot.image->module;
  HFB_TRY(const std::vector<std::string> names, module.managed_variables());
  if (names.empty()) return {};
  HFB_TRY(const std::unique_ptr<Queue> queue, slot.device.create_queue(Priority::normal));
  for (const std::string& name : names) {
    HFB_TRY(const MutableBytes first_value, module.variable(concat(name, kManagedSuffix)));
    if (first_value.empty()) continue;
    HFB_TRY(const std::shared_ptr<Memory> memory, slot.device.allocate({MemoryKind::managed, first_value.size()}));
    const MutableBytes storage = memory->bytes().first(first_value.size());
    module.retain(memory);
    HFB_CHECK(queue->copy(storage, first_value));
    HFB_CHECK(queue->synchronize());
    HFB_CHECK(bind_managed_variable(module, slot.device, name, storage));
    session.allocations.track(storage, Origin::managed, slot.device, memory);
    slot.managed[name] = storage;
  }
  return {};
}

// `file` holds the bytes if they are a mapped file, beside whose `path` packs are looked for.
Status load(Session& session, hipModule_t* handle, Bytes bytes, std::string_view name,
            std::shared_ptr<const MappedFile> file, const std::filesystem::path& path = {}) {
  HFB_CHECK(require_outputs(handle));
  Device& device = session.current().device();
  const FatBinary binary = prepare_for_device(read_container(in_memory(bytes)), device.info().targets.accepted, path);
  LoadOutcome outcome = load_best_image(binary, file ? Purpose::load_file : Purpose::load_copy, device, name);
  if (const auto* failure = std::get_if<LoadFailure>(&outcome)) return failure->explain(name, "");
  HFB_TRY(const auto slot, adopt_module(session, device, std::get<LoadedImage>(std::move(outcome)), std::move(file)));
  return store(handle, session.modules.add(slot));
}

hipError_t load_data(const char* call, hipModule_t* module, const void* image) {
  return entry(call, [&](Session& session) -> Status {
    HFB_CHECK(require(image, "the image is null"));
    return load(session, module, readable_from(image), concat("the module at ", hex(image)), nullptr);
  });
}

}  // namespace

Result<std::shared_ptr<ModuleSlot>> hfb::hip::adopt_module(Session& session, Device& device, LoadedImage image,
                                                           std::shared_ptr<const MappedFile> file) {
  auto slot = std::make_shared<ModuleSlot>(device, std::move(image));
  slot->image->module->retain(std::move(file));
  HFB_CHECK(create_managed_variables(session, *slot));
  HFB_CHECK(slot->image->module->initialize());
  return slot;
}

hipError_t hipModuleLoad(hipModule_t* module, const char* path) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_CHECK(require(path && *path, "the path is null or empty"));
    const std::filesystem::path place = to_path(path);
    HFB_TRY(const auto file, MappedFile::open(place));
    return load(session, module, file->bytes(), printable(place.string()), file, place);
  });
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
    return store(count, static_cast<unsigned>(slot->image->module->kernel_count()));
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
