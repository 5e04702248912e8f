#include "tools/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "runtime/base/settings.h"

namespace hfb::tool {
namespace {

bool is_program(const Path& path) { return access(path.c_str(), X_OK) == 0 && is_regular_file(path); }

std::string quoted_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || std::strchr("+,-./:=@_", c); };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string out = "'";
  for (const char c : printable(word)) out += c == '\'' ? R"('\'')" : std::string(1, c);
  return out + "'";
}

// A compiler's driver does not pass a signal on, and its linker would go on writing. As orphans, its children become
// ours.
void end_descendants(pid_t child, int signal) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  kill(child, signal);
  while (wait(nullptr) > 0) {
    std::ifstream orphans(concat("/proc/self/task/", getpid(), "/children"));
    for (pid_t orphan = 0; orphans >> orphan;) kill(orphan, signal);
  }
}

// Gives its exit status.
Result<int> wait_for(pid_t child, const std::string& name) {
  sigset_t awaited = interrupts();
  sigset_t held;
  sigprocmask(SIG_BLOCK, nullptr, &held);
  sigandset(&awaited, &awaited, &held);
  const int flags = sigisemptyset(&awaited) ? 0 : WNOHANG;
  sigaddset(&awaited, SIGCHLD);
  std::optional<SignalsHeld> until_it_ends;
  if (flags != 0) until_it_ends.emplace(awaited);

  int status = 0;
  for (pid_t ended = 0; (ended = waitpid(child, &status, flags)) != child;) {
    if (ended < 0) return fail(Errc::file, "cannot wait for ", name, ": ", std::strerror(errno));
    if (const int signal = sigwaitinfo(&awaited, nullptr); signal > 0 && signal != SIGCHLD) {
      end_descendants(child, signal);
      raise(signal);
      return fail(Errc::driver, name, " was cut short: ", strsignal(signal));
    }
  }
  if (WIFSIGNALED(status)) return fail(Errc::driver, name, " died: ", strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status);
}

// An empty path leaves that stream as ours.
Status spawn_and_wait(Arguments command, const Path& input, const Path& output) {
  std::signal(SIGCHLD, SIG_DFL);  // if our parent ignored it, there would be no status to wait for
  const std::vector<char*> pointers = to_argv(command);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!input.empty()) posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
  if (!output.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
  }
  // The child does not inherit a SignalsHeld.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawnp(&child, pointers[0], &actions, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return fail(Errc::file, "cannot run ", printable(command[0]), ": ", std::strerror(error));

  const std::string name = shown(Path(command[0]).filename());
  HFB_TRY(const int status, wait_for(child, name));
  if (status != 0) return fail(Errc::driver, name, " exited with status ", status);
  return {};
}

}  // namespace

Arguments& operator+=(Arguments& left, const Arguments& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Arguments operator+(Arguments left, const Arguments& right) {
  left += right;
  return left;
}

std::optional<Path> find_program(const std::string& name, const std::vector<Path>& folders) {
  if (name.find('/') != std::string::npos) return is_program(name) ? std::optional<Path>(name) : std::nullopt;
  std::vector<Path> all = folders;
  const std::string search_path = setting("PATH").value_or("");
  for (const std::string_view folder : split(search_path, ':')) {
    if (!folder.empty()) all.emplace_back(folder);
  }
  for (const Path& folder : all) {
    if (is_program(folder / name)) return folder / name;
  }
  return std::nullopt;
}

Status run_program(const Arguments& command, const Path& standard_input) {
  return spawn_and_wait(command, standard_input, {});
}

Result<std::string> output_of(const Arguments& command) {
  Scratch scratch;
  const Path output = scratch.file("output");
  HFB_CHECK(spawn_and_wait(command, {}, output));
  return read_file(output);
}

Status write_to_stream(const Path& path, Bytes content) {
  const pid_t child = fork();
  if (child == 0) {
    const sigset_t signals = interrupts();
    sigprocmask(SIG_UNBLOCK, &signals, nullptr);
    FILE* const stream = path == "-" ? stdout : std::fopen(path.c_str(), "w");
    const bool written = stream && std::fwrite(content.data(), 1, content.size(), stream) == content.size();
    _exit(written && std::fflush(stream) == 0 ? 0 : errno);
  }
  HFB_TRY(const int error, child < 0 ? Result<int>(errno) : wait_for(child, concat("the writer of ", shown(path))));
  return error == 0 ? Status() : fail(Errc::file, "cannot write ", shown(path), ": ", std::strerror(error));
}

std::vector<char*> to_argv(Arguments& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::string quoted(const Arguments& command) {
  Arguments words;
  for (const std::string& word : command) words.push_back(quoted_word(word));
  return join(words, " ");
}

}  // namespace hfb::tool
