// hfb_memory_probe COMMAND...: runs it, and prints the most private memory that it was seen to hold.
//
// The kernel's own peak counts mapped files too, so this samples the anonymous part every millisecond.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "bench/usage.h"

int main(int argc, char** argv) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  if (argc < 2 || posix_spawnp(&child, argv[1], &actions, nullptr, argv + 1, environ) != 0) return 2;
  double peak = 0;
  int status = 0;
  for (; waitpid(child, &status, WNOHANG) == 0; usleep(1000)) {
    peak = std::max(peak, hfb::bench::status_mib(std::to_string(child), "RssAnon:"));
  }
  std::cout << "private_mib " << peak << '\n';
  return status == 0 ? 0 : 1;
}
