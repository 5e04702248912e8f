#include "backends/opencl/hosting/loader_lock.h"

#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <list>
#include <mutex>
#include <span>
#include <thread>

namespace hfb::opencl {
namespace {

// The calls that have no answer yet.
struct Offers {
  std::mutex mutex;
  std::list<std::function<void()>> calls;
  std::atomic<bool> has_any = false;
};

Offers& offers() {
  static Offers& never_destroyed = *new Offers;
  return never_destroyed;
}

class Offer {
 public:
  explicit Offer(std::function<void()> call) {
    const std::lock_guard lock(all_.mutex);
    entry_ = all_.calls.insert(all_.calls.end(), std::move(call));
    all_.has_any = true;
  }
  Offer(const Offer&) = delete;
  Offer& operator=(const Offer&) = delete;
  ~Offer() {
    const std::lock_guard lock(all_.mutex);
    all_.calls.erase(entry_);
    all_.has_any = !all_.calls.empty();
  }

 private:
  Offers& all_ = offers();
  std::list<std::function<void()>>::iterator entry_;
};

// `call` may run more than once, and after this has returned, so it owns what it reads. `discard` takes late answers.
template <class Answer>
Answer first_answer(std::function<Answer()> call, void (*discard)(Answer) = [](Answer) {}) {
  struct Race {
    std::atomic<bool> is_won = false;
    std::promise<Answer> winner;
  };
  const auto race = std::make_shared<Race>();
  std::future<Answer> outcome = race->winner.get_future();
  const auto compete = [race, call = std::move(call), discard] {
    if (race->is_won) return;
    const Answer answer = call();
    race->is_won.exchange(true) ? discard(answer) : race->winner.set_value(answer);
  };
  const Offer offer(compete);
  std::thread(compete).detach();
  return outcome.get();
}

// With no memory or thread to spare, the direct call is the best that is left. The callers are C.
auto offer_or_call(const auto& offer, const auto& call) {
  try {
    if (!may_hold_loader_lock()) return offer();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
  }
  return call();
}

bool is_in_loader(std::uintptr_t code) {
  const std::uintptr_t base = _r_debug.r_ldbase;
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(base);
  const std::span segments(reinterpret_cast<const Elf64_Phdr*>(base + header.e_phoff), header.e_phnum);
  return std::ranges::any_of(segments, [&](const Elf64_Phdr& segment) {
    return segment.p_type == PT_LOAD && code - (base + segment.p_vaddr) < segment.p_memsz;
  });
}

}  // namespace

bool may_hold_loader_lock() {
  const auto visit = [](_Unwind_Context* frame, void* reached_root) {
    // The first function of a thread has no caller. A walk that ends sooner has met code without unwind tables.
    const std::uintptr_t caller = _Unwind_GetIP(frame);
    *static_cast<bool*>(reached_root) = caller == 0;
    return caller == 0 || is_in_loader(caller) ? _URC_END_OF_STACK : _URC_NO_REASON;
  };
  bool reached_root = false;
  _Unwind_Backtrace(visit, &reached_root);
  return !reached_root;
}

void serve_loader_calls() {
  Offers& all = offers();
  if (!all.has_any || !may_hold_loader_lock()) return;
  std::unique_lock lock(all.mutex);
  const std::list<std::function<void()>> calls = all.calls;
  lock.unlock();
  for (const auto& call : calls) call();
}

void serve_loader_calls_until(const std::function<bool()>& is_done) {
  using Clock = std::chrono::steady_clock;
  constexpr Clock::duration kLongestPause = std::chrono::milliseconds(1);
  for (const Clock::time_point start = Clock::now(); !is_done();) {
    serve_loader_calls();
    std::this_thread::sleep_for(std::min((Clock::now() - start) / 8, kLongestPause));
  }
}

void* offer_dlopen(const char* path, int flags, LogLevel of_failure) {
  const auto call = [&] { return dlopen(path, flags); };
  if (!path) return call();
  const auto offer = [&] {
    const auto open = [path = std::string(path), flags, of_failure] {
      void* library = dlopen(path.c_str(), flags);
      // The driver would ask on its own thread, and hear nothing.
      if (const char* reason = library ? nullptr : dlerror()) {
        log(of_failure, "the OpenCL driver cannot load ", printable(reason));
      }
      return library;
    };
    return first_answer<void*>(open, [](void* spare) {
      if (spare) dlclose(spare);
    });
  };
  return offer_or_call(offer, call);
}

void* offer_dlsym(void* library, const char* name) {
  const auto offer = [&] {
    // PoCL goes on with a null handle after dlopen has failed. That means the program, whose path is empty.
    link_map* map = nullptr;
    if (library != RTLD_DEFAULT && library != RTLD_NEXT) dlinfo(library, RTLD_DI_LINKMAP, &map);
    // By the time of a late call the driver may have closed its handle, so each takes one of its own.
    return first_answer<void*>([path = std::string(map ? map->l_name : ""), name = std::string(name)]() -> void* {
      void* own = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
      if (!own) return nullptr;
      void* symbol = dlsym(own, name.c_str());
      dlclose(own);
      return symbol;
    });
  };
  return offer_or_call(offer, [&] { return dlsym(library, name); });
}

int offer_dladdr(const void* address, Dl_info* info) {
  const auto call = [address] {
    Dl_info found{};
    return dladdr(address, &found) ? found : Dl_info{};
  };
  *info = offer_or_call([&] { return first_answer<Dl_info>(call); }, call);
  return info->dli_fbase != nullptr;
}

// Nothing depends on when a library goes.
int offer_dlclose(void* library) {
  const auto call = [library] { return dlclose(library); };
  const auto offer = [&] {
    std::thread(call).detach();
    return 0;
  };
  return offer_or_call(offer, call);
}

}  // namespace hfb::opencl
