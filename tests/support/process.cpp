#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <sstream>
#include <stdexcept>

#include "runtime/base/text.h"

namespace hfb::test {

Command operator+(Command left, const Command& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "$ " << join(outcome.command, " ") << "\n"
                << outcome.out << outcome.err << "[status " << outcome.status << "]\n";
}

Outcome run(const Command& command, const RunOptions& options) {
  // Compilers and drivers leave temporary files behind, and tests match their messages.
  const TempDir capture;
  Environment environment = {{"TMPDIR", capture.path()}, {"LC_ALL", "C.UTF-8"}};
  for (const auto& [name, value] : options.environment) environment[name] = value;

  Command wrapped = {"timeout", "--kill-after=5", std::to_string(options.time_limit.count()), "env"};
  // The developer's choice of GPUs is not meant for the simulated ones.
  for (const char* vendor : {"HIP", "CUDA", "ROCR"}) wrapped.push_back(concat("--unset=", vendor, "_VISIBLE_DEVICES"));
  if (!options.directory.empty()) wrapped.push_back("--chdir=" + options.directory.string());
  for (const auto& [name, value] : environment) wrapped.push_back(concat(name, '=', value));
  wrapped = wrapped + command;
  std::vector<char*> arguments;
  for (std::string& argument : wrapped) arguments.push_back(argument.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (capture / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (capture / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (error != 0 || waitpid(child, &status, 0) != child) throw std::runtime_error("cannot run " + command.front());

  return {command, WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(capture / "out"),
          read_file(capture / "err")};
}

std::string must_run(const Command& command, const RunOptions& options) {
  const Outcome outcome = run(command, options);
  if (!outcome.ok()) throw std::runtime_error((std::ostringstream() << outcome).str());
  return outcome.out;
}

}  // namespace hfb::test
