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

std::string backend_note() {
  const std::string forced = word_setting("HIP_FATBIN_BACKEND");
  return forced.empty() ? "" : concat("\n  HIP_FATBIN_BACKEND=", printable(forced), " chose this device's backend.");
}

}  // namespace

Result<LoadedImage> load_image(const Image& image, std::span<const Image> siblings, Purpose purpose, Device& device) {
  ImageFetcher fetcher(purpose);
  HFB_TRY(ImageBytes code, fetcher.fetch(image));
  ModuleSource source{.architecture = image.target.architecture,
                      .code = code.bytes,
                      .may_change = purpose == Purpose::load_file || code.is_file_mapping || image.is_elsewhere(),
                      .is_hip = image.is_hip()};

  ImageBytes fallback;
  const auto is_portable = [](const Image& other) { return other.target.architecture == Architecture::spirv; };
  if (const auto portable = std::ranges::find_if(siblings, is_portable); portable != siblings.end()) {
    source.spirv_fallback = [&, portable]() -> Result<Bytes> {
      if (fallback.bytes.empty()) {
        HFB_TRY(fallback, fetcher.fetch(*portable));
      }
      return fallback.bytes;
    };
  }

  const DriverLoading loading;  // of its compiler, perhaps
  HFB_TRY(std::unique_ptr<Module> module, device.load(source));
  loading.count_new_libraries();
  module->retain(std::move(code.owner));
  module->retain(std::move(fallback.owner));
  ++counters().modules_loaded;
  return LoadedImage{to_string(image.target), code.bytes, std::move(module)};
}

Error LoadFailure::explain(std::string_view owner, std::string_view needed_by) const {
  return fail(code, owner, ' ', headline, needed_by.empty() ? "" : concat(", needed by ", demangle(needed_by)), detail);
}

LoadOutcome load_best_image(const FatBinary& binary, Purpose purpose, Device& device, std::string_view owner) {
  forward::warn_of_amds_runtime();  // the library that owns this code may have brought it
  if (const auto& problem = binary.problem) {
    const std::string detail = concat("\n  ", problem->message);
    if (problem->code == Errc::file) return LoadFailure{Errc::no_image, "has no code for " + describe(device), detail};
    return LoadFailure{problem->code, "has a damaged fat binary", detail};
  }

  const DeviceInfo& info = device.info();
  LoadedImage loaded;
  const Choice choice = choose_image(binary.images, info.targets, [&](const Image& image) -> Status {
    HFB_TRY(loaded, load_image(image, binary.images, purpose, device));
    return {};
  });
  if (choice.chosen) {
    if (log_enabled(LogLevel::info)) {
      log(LogLevel::info, owner, " is loaded on ", describe(device), list_verdicts(choice.verdicts));
    }
    return loaded;
  }
  if (const auto& error = choice.obstacle) {
    return LoadFailure{error->code, concat("cannot be loaded on ", describe(device)), concat("\n  ", error->message)};
  }
  const std::string advice = choice.lacks_file ? "" : advise(choice.verdicts, info.kind, info.targets);
  return LoadFailure{choice.is_damaged ? Errc::damaged : Errc::no_image,
                     concat("has no ", choice.is_damaged ? "intact " : "", "code for ", describe(device)),
                     list_verdicts(choice.verdicts) + backend_note() + advice,
                     std::ranges::none_of(binary.images, &Image::is_elsewhere)};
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
