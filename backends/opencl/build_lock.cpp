#include "backends/opencl/build_lock.h"

#include "backends/opencl/hosting/pocl_settings.h"
#include "runtime/format/codec/content_hash.h"

namespace hfb::opencl {
namespace {

// Going on early could spoil the cache, so this is longer than any build.
constexpr std::chrono::hours kPatience{24};

}  // namespace

// The lock has to be shared by just those who share the cache, so it lives there.
std::unique_ptr<FileLock> lock_build(Bytes module) {
  return std::make_unique<FileLock>(*pocl_cache_folder() / "hip-fatbin.lock", hash_of(module).low, kPatience);
}

}  // namespace hfb::opencl
