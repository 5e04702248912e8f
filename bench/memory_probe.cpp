// hfb_memory_probe COMMAND...: runs it, and prints the most private memory that it was seen to hold.
//
// The kernel's own peak counts mapped files too, so this samples the anonymous part every millisecond.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <string>

namespace {

double private_kib(pid_t process) {
  std::ifstream status("/proc/" + std::to_string(process) + "/status");
  double size = 0;
  for (std::string word; status >> word;) {
    if (word == "RssAnon:") status >> size;
  }
  return size;
}

}  // namespace

int main(int argc, char** argv) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  if (argc < 2 || posix_spawnp(&child, argv[1], &actions, nullptr, argv + 1, environ) != 0) return 2;
  double peak = 0;
  int status = 0;
  for (; waitpid(child, &status, WNOHANG) == 0; usleep(1000)) peak = std::max(peak, private_kib(child));
  std::cout << "private_mib " << peak / 1024 << '\n';
  return status == 0 ? 0 : 1;
}
