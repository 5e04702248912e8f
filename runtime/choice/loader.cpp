#include "runtime/choice/loader.h"

#include <algorithm>

#include "runtime/base/counters.h"
#include "runtime/base/log.h"
#include "runtime/base/os/exit_order.h"
#include "runtime/base/settings.h"
#include "runtime/choice/explain.h"
#include "runtime/forward/displaced_runtime.h"

namespace hfb {
namespace {

Result<LoadedImage> load_image(const ImageSet& set, const Image& image, Device& device) {
  const auto fetch = [&](const Image& wanted) {
    return set.fetch(static_cast<std::size_t>(&wanted - set.images.data()));
  };
  HFB_TRY(ImageBytes code, fetch(image));
  ModuleSource source{image.target.architecture, code.bytes, set.lifetime == Lifetime::file};

  ImageBytes twin;
  const auto is_portable = [](const Image& other) { return other.target.architecture == Architecture::spirv; };
  if (const auto portable = std::ranges::find_if(set.images, is_portable); portable != set.images.end()) {
    source.spirv_fallback = [&, portable]() -> Result<Bytes> {
      if (twin.bytes.empty()) {
        HFB_TRY(twin, fetch(*portable));
      }
      return twin.bytes;
    };
  }

  const DriverLoading loading;  // of its compiler, perhaps
  HFB_TRY(std::unique_ptr<Module> module, device.load(source));
  loading.count_new_libraries();
  module->retain(std::move(code.owner));
  module->retain(std::move(twin.owner));
  ++counters().modules_loaded;
  return LoadedImage{to_string(image.target), code.bytes, std::move(module)};
}

void log_choice(std::vector<Verdict> verdicts, const Image& chosen, const Device& device, std::string_view owner) {
  for (Verdict& verdict : verdicts) {
    if (verdict.suits() && verdict.image != &chosen) verdict.objection = "would run, but is a less exact match";
  }
  log(LogLevel::info, owner, " is loaded on ", describe(device), list_verdicts(verdicts));
}

std::string backend_note() {
  const std::string forced = word_setting("HIP_FATBIN_BACKEND");
  return forced.empty() ? "" : concat("\n  HIP_FATBIN_BACKEND=", printable(forced), " chose this device's backend.");
}

}  // namespace

Error LoadFailure::explain(std::string_view owner, std::string_view needed_by) const {
  return fail(code, owner, ' ', headline, needed_by.empty() ? "" : concat(", needed by ", demangle(needed_by)), detail);
}

LoadOutcome load_best_image(const Result<ImageSet>& set, Device& device, std::string_view owner) {
  forward::warn_of_amds_runtime();  // the library that owns this code may have brought it
  if (!set) {
    const std::string detail = concat("\n  ", set.error().message);
    if (set.error().code == Errc::file)
      return LoadFailure{Errc::no_image, "has no code for " + describe(device), detail};
    return LoadFailure{set.error().code, "has a damaged fat binary", detail};
  }

  const DeviceInfo& info = device.info();
  std::vector<Verdict> verdicts = rank_images(set->images, info.targets);
  Errc code = Errc::no_image;
  bool lacks_pack = false;
  for (Verdict& verdict : verdicts) {
    if (!verdict.suits()) break;
    Result<LoadedImage> loaded = load_image(*set, *verdict.image, device);
    if (loaded) {
      if (log_enabled(LogLevel::info)) log_choice(verdicts, *verdict.image, device, owner);
      return *std::move(loaded);
    }
    const Error& error = loaded.error();
    if (error.code == Errc::damaged) {
      code = Errc::damaged;
      lacks_pack |= !set->is_embedded;
      verdict.objection = concat("damaged: ", error.message);
    } else if (error.code == Errc::image_rejected || error.code == Errc::file) {
      lacks_pack |= error.code == Errc::file;
      verdict.objection = error.message;
    } else {
      return LoadFailure{error.code, concat("cannot be loaded on ", describe(device)), concat("\n  ", error.message)};
    }
  }
  // Where the right image exists and only its file is amiss, rebuilding is not the cure.
  const std::string advice = lacks_pack ? "" : advise(verdicts, info.kind, info.targets);
  return LoadFailure{code, concat("has no ", code == Errc::damaged ? "intact " : "", "code for ", describe(device)),
                     list_verdicts(verdicts) + backend_note() + advice, set->is_embedded};
}

Status bind_managed_variable(Module& module, Device& device, const std::string& name, MutableBytes storage) {
  const Result<MutableBytes> pointer = module.variable(name);
  // The compiler registers a variable that the optimiser then drops from an image that never uses it.
  if (!pointer) return pointer.error().code == Errc::not_found ? Status() : pointer.error();
  const std::byte* address = storage.data();
  if (pointer->size() != sizeof address) {
    return fail(Errc::damaged, "the managed variable ", demangle(name), " is not a pointer in the device image");
  }
  return device.write_now(*pointer, bytes_of(address));
}

}  // namespace hfb
