// What one runtime says to the probes on one simulated GPU.
#pragma once

#include <map>
#include <string>

#include "tests/support/stacks.h"

namespace hfb::test {

// By the probe's name, which is "CALL: CASE".
using Answers = std::map<std::string, std::string>;

inline constexpr std::string_view kCrashes = "crashes";

// The program in probes/, built once against AMD's headers and library. A step that fails throws.
class ProbeProgram {
 public:
  explicit ProbeProgram(const std::vector<std::string>& gpus);

  // A probe that ends the process is answered with kCrashes, and is not tried again on that runtime.
  Answers ask(Hip runtime, const std::string& gpu);

  // The packets and engine commands that each kind of copy or fill takes, with those of a kernel and a wait.
  std::map<std::string, std::size_t> count_commands(Hip runtime, const std::string& gpu);

  static Path compiler();

 private:
  void ask_group(Hip runtime, const std::string& group, const Environment& machine, Answers& answers);

  TempDir folder_;
  std::map<Hip, Command> fatal_;
};

}  // namespace hfb::test
