#include "tools/conform/isolation.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <memory>
#include <thread>

namespace hfb::tool::conform {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kKeptOutput = 4096;
constexpr std::chrono::milliseconds kPollInterval{2};

// In memory that the child shares with its parent, since a crashed process can send nothing.
struct Mailbox {
  std::atomic<bool> body_returned;
  std::atomic<bool> claimed;  // several threads may conclude at once, and the first one counts
  std::atomic<bool> concluded;
  std::atomic<bool> suite_failed;
  Verdict verdict;
  std::array<char, 4000> message;
};

struct Unmap {
  void operator()(Mailbox* mailbox) const { munmap(mailbox, sizeof *mailbox); }
};

constinit Mailbox* own_mailbox = nullptr;

// A child never outlives its parent, and never returns into the parent's frames.
pid_t start_child(const std::function<void()>& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child != 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    body();
  } catch (const std::exception& error) {
    conclude(Verdict::crash, concat("an exception escaped: ", error.what()));
  } catch (...) {
    conclude(Verdict::crash, "an exception escaped");
  }
  std::exit(0);
}

std::string describe_status(int status) {
  if (WIFEXITED(status)) return concat("exited with status ", WEXITSTATUS(status));
  return concat("died of signal ", WTERMSIG(status), " (", strsignal(WTERMSIG(status)), ")");
}

// The status, or nothing if the child had to be killed.
Result<std::optional<int>> wait_until(pid_t child, Clock::time_point deadline) {
  int status = 0;
  while (Clock::now() < deadline) {
    const pid_t ended = waitpid(child, &status, WNOHANG);
    if (ended < 0) return fail(Errc::driver, "cannot wait for a case: ", std::strerror(errno));
    if (ended == child) return status;
    std::this_thread::sleep_for(kPollInterval);
  }
  kill(child, SIGKILL);
  waitpid(child, &status, 0);
  return std::nullopt;
}

Ending judge(const Mailbox& mailbox, std::optional<int> status, std::chrono::seconds limit) {
  if (mailbox.concluded) return {mailbox.verdict, mailbox.message.data()};
  const std::string_view when = mailbox.body_returned ? ", in its exit handlers" : "";
  if (!status) return {Verdict::hang, concat("the process was still running after ", limit.count(), " s", when)};
  if (*status == 0 && mailbox.body_returned) return {};
  return {Verdict::crash, concat("the process ", describe_status(*status), when)};
}

}  // namespace

Result<Ending> isolate(std::chrono::seconds limit, const std::function<void(Scratch&)>& body) {
  void* shared = mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return fail(Errc::out_of_memory, "cannot map memory: ", std::strerror(errno));
  const std::unique_ptr<Mailbox, Unmap> mailbox(new (shared) Mailbox());
  Scratch scratch;
  const Path log = scratch.file("output");
  HFB_CHECK(write_file(log, {}));

  const Clock::time_point start = Clock::now();
  const pid_t child = start_child([&] {
    own_mailbox = mailbox.get();
    const int output = open(log.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    const rlimit no_core_file = {};
    setrlimit(RLIMIT_CORE, &no_core_file);
    body(scratch);
    mailbox->body_returned = true;
  });
  if (child < 0) return fail(Errc::out_of_memory, "cannot start a process: ", std::strerror(errno));
  HFB_TRY(const std::optional<int> status, wait_until(child, start + limit));

  if (mailbox->suite_failed) return fail(Errc::file, printable(mailbox->message.data()));
  Ending ending = judge(*mailbox, status, limit);
  ending.duration = Clock::now() - start;
  HFB_TRY(const std::string output, read_file(log));
  ending.output = output.substr(output.size() - std::min(output.size(), kKeptOutput));
  return ending;
}

void conclude(Verdict verdict, std::string_view message) {
  while (own_mailbox->claimed.exchange(true)) pause();
  own_mailbox->verdict = verdict;
  message.copy(own_mailbox->message.data(), own_mailbox->message.size() - 1);
  own_mailbox->concluded = true;
  _exit(0);
}

void insist(bool holds, std::string_view otherwise) {
  if (holds) return;
  own_mailbox->suite_failed = true;
  conclude(Verdict::wrong, otherwise);
}

void expect_equal(std::int64_t found, std::int64_t expected, std::string_view what) {
  expect(found == expected, what, " is ", found, ", and should be ", expected);
}

void in_forked_child(const std::function<void()>& body) {
  const pid_t child = start_child(body);
  int status = 0;
  insist(child > 0 && waitpid(child, &status, 0) == child, "cannot fork and wait");
  if (own_mailbox->concluded) _exit(0);
  if (status != 0) conclude(Verdict::crash, "the forked child " + describe_status(status));
}

void at_exit(std::function<void()> handler) {
  using Handler = std::function<void()>;
  on_exit([](int, void* owned) { (*std::unique_ptr<Handler>(static_cast<Handler*>(owned)))(); },
          new Handler(std::move(handler)));
}

}  // namespace hfb::tool::conform
