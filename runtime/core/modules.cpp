#include "runtime/core/modules.h"

#include "runtime/base/os/address_space.h"
#include "runtime/base/os/mapped_file.h"
#include "runtime/base/os/paths.h"
#include "runtime/store/references.h"

namespace hfb::hip {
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
    HFB_CHECK(queue->copy(storage.data(), first_value.data(), {storage.size()}));
    HFB_CHECK(queue->synchronize());
    HFB_CHECK(bind_managed_variable(module, slot.device, name, storage));
    session.allocations.track(storage, Origin::managed, slot.device, memory);
    slot.managed[name] = storage;
  }
  return {};
}

}  // namespace

Result<ModuleCode> ModuleCode::in_memory_at(const void* image) {
  HFB_CHECK(require(image, "the image is null"));
  return ModuleCode{read_container(in_memory(readable_from(image))), concat("the module at ", hex(image))};
}

Result<ModuleCode> ModuleCode::in_file(const char* path) {
  HFB_CHECK(require(path && *path, "the path is null or empty"));
  const std::filesystem::path place = to_path(path);
  HFB_TRY(const auto file, MappedFile::open(place));
  return ModuleCode{read_container(in_memory(file->bytes())), printable(place.string()), place, file};
}

// The images of a compressed bundle all have the same bytes.
void ModuleCode::copy_images() {
  const auto copies = std::make_shared<std::map<std::pair<const std::byte*, std::size_t>, std::vector<std::byte>>>();
  for (Image& image : binary.images) {
    const Bytes stored = image.stored;
    image.stored = copies->try_emplace({stored.data(), stored.size()}, stored.begin(), stored.end()).first->second;
  }
  owner = copies;
}

Result<std::shared_ptr<ModuleSlot>> load_module(Session& session, Device& device, const ModuleCode& code) {
  const FatBinary binary = prepare_for_device(code.binary, device.info().targets.accepted, code.path);
  LoadOutcome outcome =
      load_best_image(binary, code.owner ? Purpose::load_file : Purpose::load_copy, device, code.name);
  if (const auto* failure = std::get_if<LoadFailure>(&outcome)) return failure->explain(code.name, "");
  return adopt_module(session, device, std::get<LoadedImage>(std::move(outcome)), code.owner);
}

Result<std::shared_ptr<ModuleSlot>> adopt_module(Session& session, Device& device, LoadedImage image,
                                                 std::shared_ptr<const void> owner) {
  auto slot = std::make_shared<ModuleSlot>(device, std::move(image));
  slot->image->module->retain(std::move(owner));
  HFB_CHECK(create_managed_variables(session, *slot));
  HFB_CHECK(slot->image->module->initialize());
  return slot;
}

}  // namespace hfb::hip
