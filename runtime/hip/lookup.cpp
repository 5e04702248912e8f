// Finding an entry point by its name.

#include "runtime/base/os/address_space.h"
#include "runtime/base/os/shared_library.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

constexpr int kFirstVersionWithR0600 = 600;

// Null if no library of ours exports it.
Result<void*> find_export(const std::string& name) {
  const bool is_rtc = name.starts_with("hiprtc");
  if (is_rtc && !is_before_7()) return nullptr;
  const auto self = owning_module(&kFirstVersionWithR0600);
  HFB_TRY(const auto library, SharedLibrary::open(is_rtc ? concat("libamdhip64.so.", static_cast<int>(release()))
                                                         : self.value_or("").string()));
  void* function = nullptr;
  library.bind_optional(function, name.c_str());
  // The search goes on into the libraries that we depend on.
  return is_rtc || owning_module(function) == self ? function : nullptr;
}

// `result` is either kind of query result: both are 0 for a call that exists, and 1 for one that does not.
template <class QueryResult>
Status find_call(const char* name, void** function, std::uint64_t flags, bool prefers_r0600, QueryResult* result) {
  HFB_CHECK(require(name && *name && function, "a pointer is null, or the name is empty"));
  HFB_CHECK(require(flags <= hipEnablePerThreadDefaultStream, "unknown flags"));
  // The last is for Windows, where the pointer queries are exported under no other name.
  const char* const suffixes[] = {flags == hipEnablePerThreadDefaultStream ? "_spt" : nullptr,
                                  prefers_r0600 ? "R0600" : nullptr, "", "R0600"};
  for (const char* suffix : suffixes) {
    if (!suffix) continue;
    HFB_TRY(*function, find_export(concat(name, suffix)));
    if (*function) break;
  }
  if (result) *result = static_cast<QueryResult>(*function ? 0 : 1);
  return require(*function, concat("there is no call named ", printable(name)));
}

}  // namespace

hipError_t hipGetProcAddress(const char* name, void** function, int version, uint64_t flags,
                             hipDriverProcAddressQueryResult* result) {
  return entry(__func__, [&] { return find_call(name, function, flags, version >= kFirstVersionWithR0600, result); });
}

// It takes no version, so a name means the symbol of that name, as on AMD's runtime.
hipError_t hipGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                  hipDriverEntryPointQueryResult* result) {
  return entry(__func__, [&] { return find_call(name, function, flags, false, result); });
}
