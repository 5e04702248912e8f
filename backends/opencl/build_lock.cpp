#include "backends/opencl/build_lock.h"

#include "runtime/base/settings.h"
#include "runtime/format/content_hash.h"
#include "runtime/store/user_files.h"

namespace hfb::opencl {
namespace {

// Going on early could spoil the cache, so this is longer than any build.
constexpr std::chrono::hours kPatience{24};

// The lock has to be shared by just those who share the cache, so it lives there.
std::filesystem::path engine_cache_folder() {
  if (const auto chosen = setting("POCL_CACHE_DIR")) return *chosen;
  return user_cache_folder().value_or("/tmp") / "pocl" / "kcache";
}

}  // namespace

FileLock lock_build(Bytes module) {
  return {engine_cache_folder() / "hip-fatbin.lock", hash_of(module).low, kPatience};
}

}  // namespace hfb::opencl
