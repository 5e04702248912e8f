#include "tests/rigs/interposer/interposer.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>

#include "runtime/base/bytes.h"
#include "runtime/base/settings.h"

namespace hfb::interposer {
namespace {

struct Plan {
  std::mutex mutex;
  std::set<std::string, std::less<>> sites;  // each fails once
  std::uint32_t status = static_cast<std::uint32_t>(std::stoul(setting("INTERPOSER_STATUS").value_or("0")));
  int log = open(setting("INTERPOSER_LOG").value_or("/dev/null").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);

  Plan() {
    const std::string list = setting("INTERPOSER_FAIL").value_or("");
    for (const std::string_view site : split(list, ',')) sites.emplace(site);
  }
};

Plan& plan() {
  static Plan& never_destroyed = *new Plan;
  return never_destroyed;
}

// Only the runtime's own frames count, so two lines of a program that make the same HIP call share their sites.
std::uint64_t find_site(std::string_view function) {
  std::array<void*, 64> frames{};
  const auto depth = static_cast<std::size_t>(backtrace(frames.data(), frames.size()));
  std::string path(function);
  for (void* frame : std::span(frames).first(depth)) {
    dl_find_object object{};
    if (_dl_find_object(frame, &object) != 0) continue;
    if (std::string_view(object.dlfo_link_map->l_name).find("libhip_fatbin") == std::string_view::npos) continue;
    path += concat(' ', address_of(frame) - address_of(object.dlfo_map_start));
  }
  return std::hash<std::string>()(path);
}

// A caller can do nothing about a release that fails, so the thing is released all the same. And a driver gives up a
// wait only when nothing more will run.
bool acts_despite_failure(std::string_view function) {
  constexpr std::array kVerbs = {"destroy", "Destroy", "free",   "Free",      "release",
                                 "unmap",   "detach",  "unlock", "shut_down", "Synchronize"};
  return std::ranges::any_of(kVerbs, [&](const char* verb) { return function.find(verb) != std::string_view::npos; });
}

}  // namespace

void* real_function_if_any(const char* name) {
  static void* const library =
      dlopen(setting("INTERPOSER_LIBRARY").value_or(HFB_REAL_LIBRARY).c_str(), RTLD_LAZY | RTLD_LOCAL);
  return library ? dlsym(library, name) : nullptr;
}

void* real_function(const char* name) {
  if (void* function = real_function_if_any(name)) return function;
  std::fprintf(stderr, "interposer: the real library lacks %s\n", name);
  std::abort();
}

Call::Call(std::string_view function) : function_(function), site_(find_site(function)) {
  const std::lock_guard lock(plan().mutex);
  if (plan().sites.erase(std::to_string(site_)) > 0) failure_ = plan().status;
}

bool Call::reaches_driver() const { return !failure_ || acts_despite_failure(function_); }

std::uint32_t Call::finish(std::optional<std::uint32_t> real) const {
  const char* effect = !real ? "skipped" : *real == 0 ? "done" : "refused";
  const std::string line = concat(function_, ' ', site_, ' ', effect, failure_ ? " spoilt\n" : " true\n");
  std::ignore = write(plan().log, line.data(), line.size());
  return failure_ ? *failure_ : *real;
}

}  // namespace hfb::interposer
