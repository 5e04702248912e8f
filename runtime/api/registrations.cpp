// The C API's calls about what is registered in this process.

#include "runtime/api/api_entry.h"
#include "runtime/api/file.h"
#include "runtime/base/address_space.h"
#include "runtime/format/kpack.h"
#include "runtime/registry/explain.h"
#include "runtime/registry/registry.h"
#include "runtime/store/follow_references.h"

using namespace hfb;
using namespace hfb::hip;

hfb_status hfb_walk_registered(int (*visit)(const hfb_registration*, void*), void* data) {
  return api_entry(__func__, [&]() -> Status {
    HFB_CHECK(require(visit, "the function to call is null"));
    for (const hfb_wrapper* wrapper : registry().wrappers()) {
      // An earlier visit, or another thread, may have unloaded it.
      if (!registry().recorded(wrapper)) continue;
      const std::string owner = owning_module(wrapper).value_or("").string();
      const hfb_registration registration{sizeof registration, wrapper, owner.c_str()};
      if (visit(&registration, data) != 0) break;
    }
    return {};
  });
}

hfb_status hfb_open_registered(const void* id, hfb_file** file) {
  return api_entry(__func__, [&]() -> Status {
    HFB_CHECK(store(file, nullptr));
    HFB_TRY(const hfb_wrapper wrapper, registry().recorded(static_cast<const hfb_wrapper*>(id)));
    const bool is_kpack = wrapper.magic == kKpackWrapperMagic;
    if ((wrapper.magic != HFB_WRAPPER_MAGIC && !is_kpack) || wrapper.version != HFB_WRAPPER_VERSION) {
      return fail(Errc::unsupported, describe_owner(id), " has a fat binary of an unknown kind");
    }
    const Bytes bytes = readable_from(wrapper.binary);
    FatBinary binary = is_kpack ? kpack_module(bytes, address_of(wrapper.reserved))
                                : read_container({address_of(bytes.data()), bytes});
    follow_references({&binary, 1}, home_of_address(wrapper.binary));
    for (DeviceImage& image : binary.images) image.kind = OffloadKind::hip;
    *file = new hfb_file(describe_owner(id), nullptr, {bytes, "registered fat binary", {std::move(binary)}});
    return {};
  });
}

hfb_status hfb_preload(const void* id, int device, hfb_loaded_image* out) {
  return api_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Context* context, session.context(device));
    HFB_TRY(const auto image, registry().preload(static_cast<const hfb_wrapper*>(id), context->device()));
    return out ? store_sized(out, to_api(*image, session)) : Status();
  });
}
