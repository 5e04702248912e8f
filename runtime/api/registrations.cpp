// The C API's calls about what is registered in this process.

#include "runtime/api/api_entry.h"
#include "runtime/api/file.h"
#include "runtime/base/os/address_space.h"
#include "runtime/format/bundle/descriptors.h"
#include "runtime/forward/descriptor.h"
#include "runtime/registry/registry.h"
#include "runtime/store/references.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

Error unknown_layout(const void* id) {
  return fail(Errc::unsupported, describe_owner(id), " has a fat binary of an unknown kind");
}

Result<Inventory> read_wrapper(const void* id) {
  HFB_TRY(const hfb_wrapper wrapper, registry().recorded(static_cast<const hfb_wrapper*>(id)));
  const std::optional<FatBinary> binary = read_live_wrapper(wrapper);
  if (!binary) return unknown_layout(id);
  return Inventory{binary->bytes, "registered fat binary", {*binary}};
}

FatBinary read_image(OffloadKind kind, const forward::Descriptor::Image& image) {
  if (kind == OffloadKind::openmp && !wraps_images(image.code)) {
    // The header that names the target lies in front, perhaps on the page before.
    const std::byte* start = image.code.data();
    const bool has_page_before = readable_from(start - kImageAlignment).size() > kImageAlignment;
    const std::size_t lead = has_page_before ? kImageAlignment : address_of(start) % kImageAlignment;
    const HostBinary around{.segments = {{in_memory(readable_from(start - lead)), false}}};
    if (auto binary = offload_binary_around(around, in_memory(image.code))) return *std::move(binary);
  }
  return read_described_image(in_memory(image.code), kind, parse_target(image.target ? image.target : "unknown"));
}

Result<Inventory> read_descriptor(const void* id, OffloadKind kind) {
  const auto descriptor = forward::Descriptor::read(kind, id);
  if (!descriptor) return unknown_layout(id);
  FatBinary binary{Packaging::descriptor};
  for (const forward::Descriptor::Image& image : descriptor->images) {
    if (image.code.empty()) continue;
    FatBinary part = read_image(kind, image);
    if (!binary.bytes.data() || image.code.data() < binary.bytes.data()) binary.bytes = image.code;
    if (part.problem) binary.problem = part.problem;
    std::ranges::move(part.images, std::back_inserter(binary.images));
  }
  if (binary.problem) binary.images.clear();
  return Inventory{binary.bytes, "registered descriptor", {binary}};
}

}  // namespace

hfb_status hfb_walk_registered(int (*visit)(const hfb_registration*, void*), void* data) {
  return api_entry(__func__, [&]() -> Status {
    HFB_CHECK(require(visit, "the function to call is null"));
    for (const void* record : registry().records()) {
      // An earlier visit, or another thread, may have unloaded it.
      const std::optional<OffloadKind> kind = registry().kind_of(record);
      if (!kind) continue;
      const std::string owner = owning_module(record).value_or("").string();
      const hfb_registration registration{sizeof registration, record, owner.c_str(), to_string(*kind)};
      if (visit(&registration, data) != 0) break;
    }
    return {};
  });
}

hfb_status hfb_open_registered(const void* id, hfb_file** file) {
  return api_entry(__func__, [&]() -> Status {
    HFB_CHECK(store(file, nullptr));
    const OffloadKind kind = registry().kind_of(id).value_or(OffloadKind::hip);
    HFB_TRY(Inventory inventory, kind == OffloadKind::hip ? read_wrapper(id) : read_descriptor(id, kind));
    follow_references(inventory.fat_binaries, home_of_address(inventory.file.data()));
    for (Image& image : inventory.fat_binaries.front().images) image.kind = kind;
    *file = new hfb_file(describe_owner(id), std::move(inventory));
    return {};
  });
}

hfb_status hfb_preload(const void* id, int device, hfb_loaded_image* out) {
  return api_entry(__func__, [&](Session& session) -> Status {
    if (const auto kind = registry().kind_of(id); kind && kind != OffloadKind::hip) {
      return fail(Errc::invalid_argument, "that fat binary of ", describe_owner(id), " is of the kind ",
                  to_string(*kind),
                  ", which its own runtime launches. hfb_open_registered and hfb_load_image load its images.");
    }
    HFB_TRY(const Context* context, session.context(device));
    HFB_TRY(const auto image, registry().preload(static_cast<const hfb_wrapper*>(id), context->device()));
    return out ? store_sized(out, to_api(*image, session)) : Status();
  });
}
