#include "runtime/forward/offload.h"

#include <algorithm>

#include "runtime/base/os/address_space.h"
#include "runtime/base/os/lifecycle.h"
#include "runtime/format/pack/pack_reference.h"
#include "runtime/forward/descriptor.h"
#include "runtime/forward/relay.h"

namespace hfb::forward {
namespace {

using VendorCall = void(const void*, std::size_t);

struct Model {
  Relay relay;
  std::vector<Registration> waiting;          // for a runtime to be loaded; under the relay's lock
  std::map<ContentHash, ImageBytes> lasting;  // the images that are never freed; under the same lock
};

// They are never destroyed, since unregistration comes from destructors.
Model& model_of(OffloadKind kind) {
  static Model* const models = [] {
    static Model* const both =
        new Model[2]{{Relay({"OpenMP", "omptarget", "__tgt_register_lib", "__tgt_unregister_lib"})},
                     {Relay({"SYCL", "sycl", "__sycl_register_lib", "__sycl_unregister_lib"})}};
    hold_across_fork([] { both[0].relay.mutex().lock(); }, [] { both[0].relay.mutex().unlock(); });
    hold_across_fork([] { both[1].relay.mutex().lock(); }, [] { both[1].relay.mutex().unlock(); });
    return both;
  }();
  return models[kind == OffloadKind::sycl ? 1 : 0];
}

struct DescriptorCopy final : Substitute {
  const void* record() const override { return records.data(); }

  std::vector<std::byte> records;
  std::vector<ImageBytes> images;
};

// libomptarget never forgets an image, and may read it when it shuts a device down.
bool lasts_for_ever(OffloadKind kind) { return kind == OffloadKind::openmp; }

// A library that is opened again and again must not leave another such image behind each time.
Result<ImageBytes> fetch_for(OffloadKind kind, const Image& row) {
  Model& model = model_of(kind);
  HFB_TRY(ImageBytes code, model.relay.fetch(row));
  if (!lasts_for_ever(kind)) return code;
  const std::lock_guard lock(model.relay.mutex());
  return model.lasting.try_emplace(*row.hash, code).first->second;
}

std::shared_ptr<const Substitute> resolve(Relay& relay, OffloadKind kind, const void* address) {
  std::optional<Descriptor> descriptor = Descriptor::read(kind, address);
  if (!descriptor) return nullptr;

  auto copy = std::make_shared<DescriptorCopy>();
  bool has_reference = false;
  for (Descriptor::Image& image : std::exchange(descriptor->images, {})) {
    const void* reference = image.code.data();
    const auto rows = read_pack_reference(image.code);
    if (!rows)
      log(LogLevel::error, describe_owner(reference), " has an image that cannot be read: ", rows.error().message);
    if (!rows || !*rows) {
      descriptor->images.push_back(image);
      continue;
    }
    has_reference = true;
    for (const Image& row : **rows) {
      Result<ImageBytes> code = fetch_for(kind, row);
      if (!code) {
        // Whether it is needed cannot be known, and libomptarget would fall back on the host without a word.
        relay.report(LogLevel::error, row, code.error());
        continue;
      }
      image.code = code->bytes;
      descriptor->images.push_back(image);
      copy->images.push_back(*std::move(code));
    }
  }
  if (!has_reference) return nullptr;
  copy->records = descriptor->write();
  return copy;
}

void pass_on(Relay& relay, OffloadKind kind, const Vendor& vendor, Registration registration) {
  const void* original = registration.descriptor;
  Passage passage{vendor};
  attempt(relay.names().add,
          [&] { passage = relay.open(original, vendor, [&] { return resolve(relay, kind, original); }); });
  reinterpret_cast<VendorCall*>(passage.vendor.add)(passage.record(original), registration.size);
}

}  // namespace

bool pass_on_registration(OffloadKind kind, Registration registration) {
  std::optional<Vendor> vendor;
  std::vector<Registration> earlier;
  attempt("registration", [&] {
    auto& [relay, waiting, lasting] = model_of(kind);
    vendor = relay.vendor_for(registration.descriptor);
    const std::lock_guard lock(relay.mutex());
    vendor ? earlier.swap(waiting) : waiting.push_back(registration);
  });
  if (!vendor) return false;
  Relay& relay = model_of(kind).relay;
  for (const Registration& each : earlier) pass_on(relay, kind, *vendor, each);
  pass_on(relay, kind, *vendor, registration);
  return true;
}

void pass_on_unregistration(OffloadKind kind, Registration registration) {
  const void* original = registration.descriptor;
  std::optional<Passage> passage;
  attempt("unregistration", [&] {
    auto& [relay, waiting, lasting] = model_of(kind);
    passage = relay.close(original);
    if (passage) return;
    {
      const std::lock_guard lock(relay.mutex());
      const auto found = std::ranges::find(waiting, original, &Registration::descriptor);
      if (found != waiting.end()) return void(waiting.erase(found));
    }
    if (const auto vendor = find_vendor(relay.names(), original)) passage = {*vendor};
  });
  if (!passage) return;
  reinterpret_cast<VendorCall*>(passage->vendor.remove)(passage->record(original), registration.size);
  attempt("unregistration", [&] {
    Relay& relay = model_of(kind).relay;
    lasts_for_ever(kind) ? relay.keep_for_ever(passage->substitute) : relay.keep_for_now(passage->substitute);
  });
}

}  // namespace hfb::forward
