#include "tools/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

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

// Its standard output goes to `output`, unless that is empty.
Status spawn_and_wait(Arguments command, const Path& output) {
  const std::vector<char*> pointers = to_argv(command);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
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
  int status = 0;
  if (waitpid(child, &status, 0) != child)
    return fail(Errc::file, "cannot wait for ", name, ": ", std::strerror(errno));
  if (WIFSIGNALED(status)) return fail(Errc::driver, name, " died: ", strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0) return fail(Errc::driver, name, " exited with status ", WEXITSTATUS(status));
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

Status run_program(const Arguments& command) { return spawn_and_wait(command, {}); }

Result<std::string> output_of(const Arguments& command) {
  Scratch scratch;
  const Path output = scratch.file("output");
  HFB_CHECK(spawn_and_wait(command, output));
  return read_file(output);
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
