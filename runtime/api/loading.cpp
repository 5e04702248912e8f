// Loading a file's image through the C API.

#include <algorithm>
#include <climits>

#include "runtime/api/api_entry.h"
#include "runtime/api/file.h"
#include "runtime/base/counters.h"
#include "runtime/base/os/lifecycle.h"
#include "runtime/choice/explain.h"
#include "runtime/core/modules.h"
#include "runtime/format/spirv/image.h"
#include "runtime/format/spirv/interface.h"
#include "runtime/format/spirv/ocloc_image.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

constexpr const char* kLevelZero = "level-zero";

Error cannot_load(const hfb_file& file, const hfb_file::Entry& entry, const Error& cause) {
  return fail(cause.code, "the ", printable(entry.target), " image of ", file.name,
              " cannot be loaded: ", cause.message);
}

Purpose purpose_of(const hfb_file& file) {
  return file.inventory.mapping ? Purpose::load_file : Purpose::load_embedded;
}

Result<hfb_file::Loaded> load_on_device(const hfb_file& file, const hfb_file::Entry& entry, std::int64_t ordinal) {
  const Image& image = *entry.image;
  HFB_TRY(Session * session, open_session());
  HFB_TRY(const Context* context,
          session->context(static_cast<int>(std::clamp<std::int64_t>(ordinal, INT_MIN, INT_MAX))));
  Device& device = context->device();
  if (const Verdict verdict = rank_images({&image, 1}, device.info().targets).front(); !verdict.suits()) {
    return cannot_load(file, entry,
                       fail(Errc::no_image, "it does not suit ", describe(device), ": ", verdict.objection));
  }
  // A HIP module can outlive the file by a little, so it may not borrow the caller's memory.
  const Purpose purpose = image.is_hip() && !file.inventory.mapping ? Purpose::load_copy : purpose_of(file);
  Result<LoadedImage> loaded = load_image(image, file.inventory.fat_binaries[entry.fat_binary].images, purpose, device);
  if (!loaded) return cannot_load(file, entry, loaded.error());
  if (image.is_hip()) {
    HFB_TRY(const auto slot, adopt_module(*session, device, *std::move(loaded), file.inventory.mapping));
    return hfb_file::Loaded{to_api(*slot->image, *session), slot};
  }
  // Another model's constructors expect their own runtime to have set the image's variables, so they are not run.
  const auto kept = std::make_shared<LoadedImage>(*std::move(loaded));
  return hfb_file::Loaded{to_api(*kept, *session), kept};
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

  const Image& image = *entry.image;
  HFB_TRY(const ImageBytes code, ImageFetcher(purpose_of(file)).fetch(image));
  if (const Status usable = image.is_hip() ? refuse_managed_variables(code.bytes) : Status(); !usable) {
    return cannot_load(file, entry, usable.error());
  }
  const Result<ForeignModule> module =
      backend->load_foreign({{0, options.level_zero_device, options.level_zero_context},
                             image.target.architecture,
                             code.bytes,
                             image.is_hip()});
  if (!module) return cannot_load(file, entry, module.error());
  ++counters().modules_loaded;
  const NativeHandles& native = module->handles;
  return hfb_file::Loaded{{0, kLevelZero, entry.target.c_str(), code.bytes.data(), code.bytes.size(), native.module,
                           native.device, native.context},
                          std::make_shared<std::pair<ImageBytes, ForeignModule>>(code, *module)};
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
