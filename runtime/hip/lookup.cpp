// Finding an entry point by its name.

#include "runtime/base/address_space.h"
#include "runtime/base/shared_library.h"
#include "runtime/hip/compat/hooks.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

enum class ProcAddressResult { found, not_found };
constexpr std::uint64_t kPerThreadVariant = 2;
constexpr int kFirstVersionWithR0600 = 600;

// Null if no library of ours exports it.
Result<void*> find_export(const std::string& name) {
  const bool is_rtc = name.starts_with("hiprtc");
  if (is_rtc && !success_clears_error()) return nullptr;
  const auto self = owning_module(&kPerThreadVariant);
  HFB_TRY(const auto library, SharedLibrary::open(is_rtc ? concat("libamdhip64.so.", static_cast<int>(release()))
                                                         : self.value_or("").string()));
  void* function = nullptr;
  library.bind_optional(function, name.c_str());
  // The search goes on into the libraries that we depend on.
  return is_rtc || owning_module(function) == self ? function : nullptr;
}

}  // namespace

HFB_EXPORT hipError_t hipGetProcAddress(const char* name, void** function, int version, std::uint64_t flags,
                                        ProcAddressResult* result) {
  return entry(__func__, [&]() -> Status {
    HFB_CHECK(require(name && function && flags <= kPerThreadVariant, "a pointer is null, or the flags are unknown"));
    *function = nullptr;
    for (const char* suffix :
         {flags == kPerThreadVariant ? "_spt" : "", version >= kFirstVersionWithR0600 ? "R0600" : ""}) {
      if (*suffix && !*function) {
        HFB_TRY(*function, find_export(concat(name, suffix)));
      }
    }
    if (!*function) {
      HFB_TRY(*function, find_export(name));
    }
    if (result) *result = *function ? ProcAddressResult::found : ProcAddressResult::not_found;
    return require(*function, concat("there is no call named ", printable(name)));
  });
}

// Such a program expects an AMD GPU or none.
void __hfb_announce_release(int major) {
  announce_release(static_cast<Release>(major));
  set_default_backend("hsa");
}
