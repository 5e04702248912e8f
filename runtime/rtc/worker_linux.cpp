// Runs the hip-fatbin command from inside somebody else's process.
//
// The host may ignore SIGCHLD, reap every child itself, or leave SIGPIPE fatal. So the job and its product travel over
// a socket, which raises no signal, and the exit status is never needed. The worker makes and removes all the files.
#include <dlfcn.h>
#include <link.h>
#include <poll.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <filesystem>
#include <system_error>
#include <utility>

#include "runtime/rtc/compilers.h"

namespace hfb::rtc {
namespace {

Error system_failure(std::string_view doing, int number) {
  return fail(Errc::file, "cannot ", doing, ": ", std::generic_category().message(number));
}

Result<std::filesystem::path> find_command() {
  Dl_info info{};
  link_map* self = nullptr;
  std::array<char, PATH_MAX> origin{};
  // The loader made this absolute when it loaded us, so a later change of folder does no harm.
  if (!dladdr1(&kWorkerCommand, &info, reinterpret_cast<void**>(&self), RTLD_DL_LINKMAP) ||
      dlinfo(self, RTLD_DI_ORIGIN, origin.data()) != 0) {
    return fail(Errc::file, "cannot tell where libhip_fatbin_rtc lies");
  }
  // The build tree has the usual layout, whatever the installation was configured with.
  const std::filesystem::path folder = origin.data();
  for (const char* place : {HFB_LIB_TO_BIN "/hip-fatbin", "../bin/hip-fatbin"}) {
    if (access((folder / place).c_str(), X_OK) == 0) return folder / place;
  }
  return fail(Errc::file, "hipRTC needs the command ", printable((folder / HFB_LIB_TO_BIN / "hip-fatbin").native()),
              ", which is missing");
}

Texts worker_environment() {
  if (getauxval(AT_SECURE) != 0) return {"PATH=/usr/bin:/bin", "HIP_FATBIN_CACHE_DIR=off"};
  Texts variables;
  for (char** entry = environ; entry && *entry; ++entry) {
    // A profiler or sanitizer that was put into the host is not meant for the compiler.
    const std::string_view variable = *entry;
    if (!variable.starts_with("LD_PRELOAD=") && !variable.starts_with("LD_AUDIT=")) variables.emplace_back(variable);
  }
  return variables;
}

std::vector<char*> null_ended(Texts& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  ~Worker() {
    if (socket_ >= 0) close(socket_);
    while (child_ != 0 && waitpid(child_, nullptr, 0) < 0 && errno == EINTR) continue;
  }

  Status start(const std::filesystem::path& command) {
    Texts words = {command, std::string(kWorkerCommand)};
    Texts environment = worker_environment();
    const std::vector<char*> arguments = null_ended(words);
    const std::vector<char*> variables = null_ended(environment);
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      return system_failure("make a socket for the compiler", errno);
    }
    socket_ = ends[0];

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
      posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    // In a group of its own, it does not get the terminal's interrupt, which the host may mean to survive.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    const int error = posix_spawn(&child, command.c_str(), &actions, &attributes, arguments.data(), variables.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error != 0) return system_failure(concat("run ", printable(command.native())), error);
    child_ = child;
    return {};
  }

  // Sends the request, and gives all that the worker writes.
  Result<std::string> exchange(std::string_view request) {
    // A process that the host forks at the wrong moment keeps the worker's end open, so we also look for its death.
    constexpr int kMillisecondsBetweenLooks = 500;
    std::string reply;
    for (;;) {
      const bool was_gone = is_gone();
      if (!request.empty()) send_some(request);
      std::array<char, 1 << 14> buffer{};
      const ssize_t size = recv(socket_, buffer.data(), buffer.size(), MSG_DONTWAIT);
      if (size > 0) {
        reply.append(buffer.data(), static_cast<std::size_t>(size));
        continue;
      }
      if (size == 0 || errno != EAGAIN || was_gone) return reply;
      pollfd watched = {socket_, static_cast<short>(request.empty() ? POLLIN : POLLIN | POLLOUT), 0};
      if (poll(&watched, 1, kMillisecondsBetweenLooks) < 0 && errno != EINTR) {
        return system_failure("wait for the compiler", errno);
      }
    }
  }

 private:
  bool is_gone() {
    if (child_ != 0 && waitpid(child_, nullptr, WNOHANG) != 0) child_ = 0;
    return child_ == 0;
  }

  void send_some(std::string_view& rest) const {
    const ssize_t size = send(socket_, rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (size < 0 && errno == EAGAIN) return;
    rest.remove_prefix(size < 0 ? rest.size() : static_cast<std::size_t>(size));
    if (rest.empty()) shutdown(socket_, SHUT_WR);
  }

  int socket_ = -1;
  pid_t child_ = 0;
};

}  // namespace

Result<Product> run_worker(const Job& job) {
  HFB_TRY(const std::filesystem::path command, find_command());
  const std::string request = encode(job);
  Worker worker;
  HFB_CHECK(worker.start(command));
  HFB_TRY(const std::string reply, worker.exchange(request));
  Result<Product> product = decode_product(reply);
  if (product) return product;
  constexpr std::size_t kLongestQuote = 500;
  return fail(Errc::driver, printable(command.native()), " ended with no result. ",
              printable(std::string_view(reply).substr(0, kLongestQuote)));
}

}  // namespace hfb::rtc
