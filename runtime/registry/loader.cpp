#include "runtime/registry/loader.h"

#include <algorithm>

#include "runtime/base/counters.h"
#include "runtime/base/log.h"
#include "runtime/base/settings.h"
#include "runtime/registry/explain.h"

namespace hfb {
namespace {

Result<LoadedImage> load_image(const Container& container, const Image& image, Residence residence, Device& device) {
  HFB_TRY(ImageBytes code, fetch_image(container, image, residence));
  ModuleSource source{image.target.architecture, code.bytes, residence == Residence::file};

  ImageBytes twin;
  const auto is_portable = [](const Image& other) { return other.target.architecture == Architecture::spirv; };
  if (const auto portable = std::ranges::find_if(container.images(), is_portable);
      portable != container.images().end()) {
    source.portable_twin = [&, portable]() -> Result<Bytes> {
      if (twin.bytes.empty()) {
        HFB_TRY(twin, fetch_image(container, *portable, residence));
      }
      return twin.bytes;
    };
  }

  HFB_TRY(std::unique_ptr<Module> module, device.load(source));
  module->retain(std::move(code.copy));
  module->retain(std::move(twin.copy));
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
  const std::string forced = setting("HIP_FATBIN_BACKEND").value_or("");
  return forced.empty() ? "" : concat("\n  HIP_FATBIN_BACKEND=", printable(forced), " chose this device's backend.");
}

}  // namespace

Error LoadFailure::explain(std::string_view owner, std::string_view needed_by) const {
  return fail(code, owner, ' ', headline, needed_by.empty() ? "" : concat(", needed by ", demangle(needed_by)), detail);
}

LoadOutcome load_best_image(Bytes bytes, Residence residence, Device& device, std::string_view owner) {
  const Result<Container> container = Container::open(bytes);
  if (!container) {
    return LoadFailure{container.error().code, "has a damaged fat binary", concat("\n  ", container.error().message)};
  }

  const DeviceInfo& info = device.info();
  std::vector<Verdict> verdicts = rank_images(container->images(), info.targets);
  Errc code = Errc::no_image;
  for (Verdict& verdict : verdicts) {
    if (!verdict.suits()) break;
    Result<LoadedImage> loaded = load_image(*container, *verdict.image, residence, device);
    if (loaded) {
      if (log_enabled(LogLevel::info)) log_choice(verdicts, *verdict.image, device, owner);
      return *std::move(loaded);
    }
    const Error& error = loaded.error();
    if (error.code == Errc::damaged) {
      code = Errc::damaged;
      verdict.objection = concat("damaged: ", error.message);
    } else if (error.code == Errc::image_rejected) {
      verdict.objection = error.message;
    } else {
      return LoadFailure{error.code, concat("cannot be loaded on ", describe(device)), concat("\n  ", error.message)};
    }
  }
  return LoadFailure{code, concat("has no ", code == Errc::damaged ? "intact " : "", "code for ", describe(device)),
                     list_verdicts(verdicts) + backend_note() + advise(verdicts, info.kind, info.targets)};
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
