// hip-fatbin run: starts a program on our libamdhip64, wherever the program would have found AMD's.
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "runtime/base/settings.h"
#include "tools/commands.h"
#include "tools/support/process.h"

namespace hfb::tool {

// The program takes this process's place, so its exit status and its signals need no forwarding.
Error run_on_drop_in(std::vector<std::string> words) {
  if (!words.empty() && words.front() == "--") words.erase(words.begin());
  if (words.empty()) return fail(Errc::invalid_argument, "run needs a program: hip-fatbin run -- PROGRAM [ARG...]");

  HFB_TRY(const Layout layout, own_layout());
  const Path redirector = layout.libraries / "hip_fatbin/run/redirect.so";
  if (!exists(redirector)) return fail(Errc::file, shown(redirector), " is missing");
  if (redirector.string().find(':') != std::string::npos) {
    return fail(Errc::unsupported, "LD_AUDIT cannot name ", shown(redirector), ", because its path has a colon");
  }

  const std::string others = setting("LD_AUDIT").value_or("");
  if (std::ranges::count(split(others, ':'), redirector.string()) == 0) {
    setenv("LD_AUDIT", concat(redirector.string(), others.empty() ? "" : ":", others).c_str(), 1);
  }

  const std::vector<char*> pointers = to_argv(words);
  execvp(pointers[0], pointers.data());
  const int error = errno;
  return fail(Errc::file, "cannot run ", printable(words[0]), ": ", std::strerror(error));
}

}  // namespace hfb::tool
