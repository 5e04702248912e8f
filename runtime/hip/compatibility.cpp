// What exists only because programs that were linked to AMD's library ask for it.

#include <bit>

#include "runtime/base/address_space.h"
#include "runtime/base/shared_library.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

enum class ProcAddressResult { found, not_found };
constexpr std::uint64_t kPerThreadVariant = 2;
constexpr int kFirstVersionWithR0600 = 600;

struct ChannelFormat {
  int x, y, z, w;
  int kind;
};

using EntryPoint = void();

Result<EntryPoint*> find_entry_point(std::string name, int version, std::uint64_t flags) {
  HFB_TRY(const auto self, SharedLibrary::open(owning_module(&kPerThreadVariant).value_or("").string()));
  // The lookup would otherwise go on into the libraries that we depend on.
  if (!name.starts_with("hip") && !name.starts_with("__hip")) return nullptr;
  if (version >= kFirstVersionWithR0600 && (name == "hipGetDeviceProperties" || name == "hipChooseDevice")) {
    name += "R0600";
  }
  EntryPoint* function = nullptr;
  if (flags == kPerThreadVariant) self.bind_optional(function, (name + "_spt").c_str());
  if (!function) self.bind_optional(function, name.c_str());
  return function;
}

}  // namespace

// Each libamdhip64.so.N calls this from its constructor. Such a program expects an AMD GPU or none.
HFB_EXPORT void __hfb_announce_release(int major) {
  announce_release(static_cast<Release>(major));
  set_default_backend("hsa");
}

HFB_EXPORT hipError_t hipGetProcAddress(const char* name, EntryPoint** function, int version, std::uint64_t flags,
                                        ProcAddressResult* result) {
  return entry(__func__, [&]() -> Status {
    HFB_CHECK(require(name && function && flags <= kPerThreadVariant, "a pointer is null, or the flags are unknown"));
    HFB_TRY(*function, find_entry_point(name, version, flags));
    if (result) *result = *function ? ProcAddressResult::found : ProcAddressResult::not_found;
    return require(*function, concat("there is no call named ", printable(name)));
  });
}

// The constructor of a global texture calls this before `main`.
HFB_EXPORT ChannelFormat hipCreateChannelDesc(int x, int y, int z, int w, int kind) { return {x, y, z, w, kind}; }

// These name the events of AMD's tracing interface, of which we raise none.
HFB_EXPORT const char* hipApiName(std::uint32_t) { return "unknown"; }
HFB_EXPORT const char* hipGetCmdName(unsigned) { return "unknown"; }

// Host code from clang 14 and earlier converts half-precision numbers through these, and found them in AMD's library.
HFB_EXPORT float __gnu_h2f_ieee(std::uint16_t bits) { return static_cast<float>(std::bit_cast<_Float16>(bits)); }
HFB_EXPORT std::uint16_t __gnu_f2h_ieee(float value) {
  return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
}
