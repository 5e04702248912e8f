#include "backends/opencl/hosting/pocl.h"

#include <link.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

#include "backends/opencl/hosting/child_tools.h"
#include "backends/opencl/hosting/imports.h"
#include "backends/opencl/hosting/loader_lock.h"
#include "backends/opencl/hosting/pocl_settings.h"
#include "backends/opencl/hosting/threads.h"
#include "runtime/base/attempt.h"
#include "runtime/base/log.h"

namespace hfb::opencl {
namespace {

constinit std::atomic<bool> pocl_is_adopted = false;

bool file_name_starts_with(std::string_view path, std::string_view start) {
  return path.substr(path.rfind('/') + 1).starts_with(start);
}

const link_map* library_of(void* handle) {
  link_map* library = nullptr;
  return dlinfo(handle, RTLD_DI_LINKMAP, &library) == 0 ? library : nullptr;
}

// PoCL still works without, in a host that is as it expects.
bool try_to_rebind(const link_map* library, std::initializer_list<Import> imports) {
  if (!library) return false;
  const Status rebound = rebind_imports(*library, imports);
  if (!rebound) log(LogLevel::error, rebound.error().message);
  return static_cast<bool>(rebound);
}

// It opens kernels, and plug-ins. Those for absent hardware may fail to load, and one starts the workers.
void* open_for_pocl(const char* path, int flags) {
  const bool is_plugin = path && file_name_starts_with(path, "libpocl-devices-");
  void* handle = offer_dlopen(path, flags, is_plugin ? LogLevel::debug : LogLevel::error);
  if (handle && is_plugin) {
    attempt("loading a plug-in of PoCL",
            [&] { try_to_rebind(library_of(handle), {{"pthread_create", create_worker}}); });
  }
  return handle;
}

// Its handler of SIGFPE is there to survive a division by zero, which the pass guard_divisions rules out.
int keep_signal_handler(int signal, const struct sigaction*, struct sigaction* current) {
  return sigaction(signal, nullptr, current);
}

// PoCL calls llvm::sys::RemoveFileOnSignal only to make LLVM install its handlers before that one.
constexpr std::string_view kRemoveFileOnSignal =
    "_ZN4llvm3sys18RemoveFileOnSignalENS_9StringRefEPNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE";
bool skip_llvm_handlers() { return false; }

// LLVM 19's loop vectoriser takes `x[3 * i & 127]` for a plain stride of 3, since its check that an index which starts
// at zero does not wrap is wrong. PoCL has no way to pass an option on. If the host uses the same LLVM, its code loses
// this one optimisation too.
void avoid_strided_vectors(void* pocl) {
  using ParseOptions = void(int count, const char* const* words, const char* overview);
  auto* parse = reinterpret_cast<ParseOptions*>(dlsym(pocl, "LLVMParseCommandLineOptions"));
  if (!parse) return log(LogLevel::error, "PoCL hides its LLVM, which may compile strided indices that wrap wrongly");
  static std::once_flag once;
  constexpr std::array kWords{"pocl", "-enable-interleaved-mem-accesses=false"};
  std::call_once(once, parse, static_cast<int>(kWords.size()), kWords.data(), "");
}

}  // namespace

bool names_pocl(std::string_view library) { return file_name_starts_with(library, "libpocl.so"); }

void adopt_pocl() {
  if (pocl_is_adopted) return;
  void* pocl = dlopen(kPoclSoname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  if (!pocl) return;
  read_pocl_settings();
  avoid_strided_vectors(pocl);
  const auto library_with = [pocl](const char* function) { return library_at(dlsym(pocl, function)); };
  try_to_rebind(library_with("hwloc_topology_init"), {{"getenv", get_pocl_setting}});
  // LLVM, which runs the linker, is a library of its own or a part of PoCL's.
  for (const link_map* library : {library_with("LLVMContextCreate"), library_of(pocl)}) {
    try_to_rebind(library, {{"posix_spawn", spawn_kept_tool}, {"wait4", wait4_for_keeper}});
  }
  pocl_is_adopted = try_to_rebind(library_of(pocl), {{"getenv", get_pocl_setting},
                                                     {"setenv", ignore_pocl_setting},
                                                     {"sigaction", keep_signal_handler},
                                                     {kRemoveFileOnSignal, skip_llvm_handlers},
                                                     {"pthread_create", create_worker},
                                                     {"fork", fork_keeper},
                                                     {"vfork", fork_keeper},
                                                     {"execv", keep_tool},
                                                     {"waitpid", waitpid_for_keeper},
                                                     {"dlopen", open_for_pocl},
                                                     {"dlsym", offer_dlsym},
                                                     {"dladdr", offer_dladdr},
                                                     {"dlclose", offer_dlclose}});
}

bool has_adopted_pocl() { return pocl_is_adopted; }

}  // namespace hfb::opencl
