// Loading a file's image through the C API.

#include <algorithm>
#include <climits>

#include "runtime/api/api_entry.h"
#include "runtime/api/file.h"
#include "runtime/base/counters.h"
#include "runtime/base/os/lifecycle.h"
#include "runtime/choice/explain.h"
#include "runtime/format/image_reader.h"
#include "runtime/format/spirv/image.h"
#include "runtime/format/spirv/interface.h"
#include "runtime/format/spirv/ocloc_image.h"
#include "runtime/hip/modules.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

constexpr const char* kLevelZero = "level-zero";

// An image's bytes, for as long as `owner` is held.
struct Code {
  Bytes bytes;
  std::shared_ptr<const void> owner;  // null if they are the caller's
};

Result<Code> fetch(const hfb_file& file, const DeviceImage& image) {
  auto reader = std::make_shared<ImageReader>();
  HFB_TRY(const Bytes bytes, reader->read(image));
  if (image.is_compressed()) return Code{bytes, std::move(reader)};
  return Code{bytes, image.side_file ? image.side_file->owner : file.mapping};
}

const DeviceImage* find_portable(std::span<const DeviceImage> images) {
  const auto found = std::ranges::find(images, Architecture::spirv,
                                       [](const DeviceImage& image) { return image.entry.target.architecture; });
  return found == images.end() ? nullptr : &*found;
}

bool is_hip(const DeviceImage& image) { return image.kind == OffloadKind::hip || image.kind == OffloadKind::unknown; }

Error cannot_load(const hfb_file& file, const hfb_file::Entry& entry, const Error& cause) {
  return fail(cause.code, "the ", printable(entry.target), " image of ", file.name,
              " cannot be loaded: ", cause.message);
}

void count_load(const DeviceImage& image) {
  ++counters().modules_loaded;
  (image.is_compressed() ? counters().bytes_copied : counters().bytes_mapped) += image.entry.size;
}

// Offers the driver this image and no other.
Result<LoadedImage> load_alone(const hfb_file& file, const hfb_file::Entry& entry, const Code& code, Device& device) {
  const DeviceImage& image = *entry.image;
  const Verdict verdict = rank_images({&image.entry, 1}, device.info().targets).front();
  if (!verdict.suits()) {
    return cannot_load(file, entry,
                       fail(Errc::no_image, "it does not suit ", describe(device), ": ", verdict.objection));
  }
  ModuleSource source{.architecture = image.entry.target.architecture, .code = code.bytes, .is_hip = is_hip(image)};
  const auto twin_reader = std::make_shared<ImageReader>();
  if (const DeviceImage* twin = find_portable(file.inventory.fat_binaries[entry.fat_binary].images)) {
    source.spirv_fallback = [&, twin] { return twin_reader->read(*twin); };
  }
  Result<std::unique_ptr<Module>> module = device.load(source);
  if (!module) return cannot_load(file, entry, module.error());
  (*module)->retain(code.owner);
  (*module)->retain(twin_reader);
  count_load(image);
  return LoadedImage{entry.target, code.bytes, *std::move(module)};
}

// Its constructors expect their own runtime to have set its variables, so they are not run.
Result<hfb_file::Loaded> load_as_it_is(const hfb_file& file, const hfb_file::Entry& entry, const Code& code,
                                       const Session& session, Device& device) {
  HFB_TRY(LoadedImage image, load_alone(file, entry, code, device));
  auto loaded = std::make_shared<LoadedImage>(std::move(image));
  return hfb_file::Loaded{to_api(*loaded, session), loaded};
}

// An Intel GPU's code is described by the SPIR-V beside it, which its own bytes do not lead to.
Result<hfb_file::Loaded> load_intel_code(const hfb_file& file, const hfb_file::Entry& entry, const Code& code,
                                         Session& session, Device& device) {
  HFB_TRY(LoadedImage image, load_alone(file, entry, code, device));
  HFB_TRY(const auto slot, adopt_module(session, device, std::move(image), file.mapping));
  return hfb_file::Loaded{to_api(*slot->image, session), slot};
}

Result<hfb_file::Loaded> load_on_device(const hfb_file& file, const hfb_file::Entry& entry, std::int64_t ordinal) {
  const DeviceImage& image = *entry.image;
  HFB_TRY(Session * session, open_session());
  HFB_TRY(const Context* context,
          session->context(static_cast<int>(std::clamp<std::int64_t>(ordinal, INT_MIN, INT_MAX))));
  HFB_TRY(const Code code, fetch(file, image));
  if (!is_hip(image)) return load_as_it_is(file, entry, code, *session, context->device());
  if (image.entry.target.architecture == Architecture::intel_gpu) {
    return load_intel_code(file, entry, code, *session, context->device());
  }
  // The module can outlive the file by a little, so any bytes but those of a mapped file are copied.
  HFB_TRY(const auto slot, load_module(*session, context->device(), code.bytes, concat("an image of ", file.name),
                                       image.is_compressed() || image.side_file ? nullptr : file.mapping));
  return hfb_file::Loaded{to_api(*slot->image, *session), slot};
}

// Kernels reach a managed variable through a pointer that the runtime sets, and it has no memory in a caller's context.
Status refuse_managed_variables(Bytes code) {
  const Result<spirv::Module> module = spirv::parse(is_spirv(code) ? code : embedded_spirv(code));
  if (!module) return {};  // the backend tells what is wrong with it
  HFB_TRY(const spirv::Variables variables, spirv::read_variables(*module));
  for (const auto& [name, variable] : variables) {
    if (!variables.contains(concat(name, kManagedSuffix))) continue;
    return fail(Errc::unsupported, "its managed variable ", demangle(name), " can have no storage in your own context");
  }
  return {};
}

Result<hfb_file::Loaded> load_in_context(const hfb_file& file, const hfb_file::Entry& entry,
                                         const hfb_load_options& options) {
  HFB_CHECK(require(options.level_zero_context != 0 && options.level_zero_device != 0,
                    "level_zero_context and level_zero_device must be set together"));
  const auto backend = std::ranges::find(backend_list(), kLevelZero, &BackendEntry::name);
  if (backend == backend_list().end() || !backend->load_foreign)
    return fail(Errc::unsupported, "this build has no Level Zero backend");

  const DeviceImage& image = *entry.image;
  HFB_TRY(const Code code, fetch(file, image));
  if (const Status usable = is_hip(image) ? refuse_managed_variables(code.bytes) : Status(); !usable) {
    return cannot_load(file, entry, usable.error());
  }
  const Result<ForeignModule> module =
      backend->load_foreign({{0, options.level_zero_device, options.level_zero_context},
                             image.entry.target.architecture,
                             code.bytes,
                             is_hip(image)});
  if (!module) return cannot_load(file, entry, module.error());
  count_load(image);
  const NativeHandles& native = module->handles;
  return hfb_file::Loaded{{0, kLevelZero, entry.target.c_str(), code.bytes.data(), code.bytes.size(), native.module,
                           native.device, native.context},
                          std::make_shared<std::pair<Code, ForeignModule>>(code, *module)};
}

}  // namespace

hfb_status hfb_load_image(hfb_file* file, size_t index, const hfb_load_options* given, hfb_loaded_image* out) {
  return api_entry(__func__, [&]() -> Status {
    HFB_TRY(const hfb_file::Entry* entry, entry_of(file, index));
    HFB_TRY(const hfb_load_options options, fetch_sized(given));
    HFB_CHECK(store_sized(out, {}));
    const bool is_foreign = options.level_zero_context != 0 || options.level_zero_device != 0;
    const hfb_file::LoadKey key{index, is_foreign ? 0 : options.device, options.level_zero_context,
                                options.level_zero_device};
    {
      const std::lock_guard lock(file->mutex);
      const auto known = file->loaded.find(key);
      if (known != file->loaded.end()) return store_sized(out, known->second.description);
    }
    watch_for_exit();
    HFB_TRY(const hfb_file::Loaded loaded,
            is_foreign ? load_in_context(*file, *entry, options) : load_on_device(*file, *entry, options.device));
    // Of threads that race here, all get the first one's module, and the others go once the lock is released.
    const std::lock_guard lock(file->mutex);
    return store_sized(out, file->loaded.try_emplace(key, loaded).first->second.description);
  });
}
