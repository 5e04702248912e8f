// Intel GPUs, through the Level Zero loader.
#pragma once

#include "runtime/device/backend.h"

namespace hfb::level_zero {

// The GPUs of every driver, of which Intel's has one for each family of chips. Those of a driver share one context.
Result<std::unique_ptr<Backend>> open_backend();

// Those GPUs alone, which may be parts of a card.
Result<std::unique_ptr<Backend>> open_backend_in(const NativeContext& context);

// Leaves the disk cache alone, since its keys name a driver that the request does not.
Result<ForeignModule> load_foreign(const ForeignLoad& request);

}  // namespace hfb::level_zero
