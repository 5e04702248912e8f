#include "runtime/core/head_start.h"

#include <ranges>
#include <thread>

#include "runtime/base/attempt.h"
#include "runtime/base/log.h"
#include "runtime/base/os/address_space.h"
#include "runtime/choice/choose.h"
#include "runtime/device/backend.h"
#include "runtime/format/bundle/bundle.h"
#include "runtime/format/bundle/descriptors.h"
#include "runtime/format/codec/inflater.h"
#include "runtime/registry/registry.h"
#include "runtime/store/image_cache.h"

namespace hfb::hip {
namespace {

constexpr std::size_t kMostFatBinaries = 4;

// A library's could be unloaded under the thread.
std::vector<hfb_wrapper> compressed_in_executable() {
  // A program's constructors run after those of its libraries, so its own come last but for what it has opened since.
  const std::vector<const void*> records = registry().records();
  std::vector<hfb_wrapper> wrappers;
  for (const void* record : records | std::views::reverse | std::views::take(kMostFatBinaries + 1)) {
    if (!is_in_executable(record)) continue;
    if (const auto wrapper = registry().recorded(static_cast<const hfb_wrapper*>(record))) wrappers.push_back(*wrapper);
  }
  if (wrappers.size() > kMostFatBinaries) return {};
  std::erase_if(wrappers, [](const hfb_wrapper& wrapper) {
    return !is_in_executable(wrapper.binary) || !starts_with(readable_from(wrapper.binary), kCompressedBundleMagic);
  });
  return wrappers;
}

// Whatever goes wrong here, the launch meets again and explains.
void inflate_best_image(const hfb_wrapper& wrapper, const DeviceTargets& targets, const DiskCache& cache) {
  const std::optional<FatBinary> binary = read_live_wrapper(wrapper);
  if (!binary || binary->problem || binary->images.empty()) return;
  const Verdict best = rank_images(binary->images, targets).front();
  if (best.suits() && best.image->is_compressed() && check_inflated_size(best.image->size)) {
    std::ignore = find_or_inflate(cache, *best.image);
  }
}

}  // namespace

void start_inflating_ahead() {
  static constinit std::atomic<bool> has_started = false;
  if (has_started.exchange(true)) return;
  const std::vector<hfb_wrapper> wrappers = compressed_in_executable();
  if (wrappers.empty()) return;
  DeviceTargets targets;
  for (const BackendEntry& backend : backend_list()) {
    if (backend.expected_targets && targets.accepted.empty()) targets.accepted = backend.expected_targets();
  }
  // The settings are read here, since the program may change its environment while the thread runs.
  const std::optional<DiskCache> cache = targets.accepted.empty() ? std::nullopt : open_image_cache();
  if (!cache) return;
  log(LogLevel::debug, "the program's compressed code is inflated while the driver starts");
  const auto inflate = [wrappers, targets, cache = *cache] {
    for (const hfb_wrapper& wrapper : wrappers)
      attempt("inflating ahead", [&] { inflate_best_image(wrapper, targets, cache); });
  };
  attempt("inflating ahead", [&] { std::thread(inflate).detach(); });
}

}  // namespace hfb::hip
