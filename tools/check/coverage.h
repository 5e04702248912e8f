// How far one file's fat binaries cover one device.
#pragma once

#include "runtime/inspect/forecast.h"
#include "tools/support/opened_file.h"

namespace hfb::tool {

// The fat binaries of a file that share one forecast. A large library has hundreds, mostly alike.
struct Outcome {
  std::string image;  // the chosen one's target; empty if there is none
  bool is_damaged;
  std::string device, verdicts, advice;
  std::vector<std::string> members;  // each one's number, or its label
};

struct Coverage {
  std::vector<Outcome> outcomes;
  std::size_t total = 0;
  std::size_t uncovered = 0;

  bool is_damaged() const;
};

// Fat binaries that cannot be read are left out.
Coverage find_coverage(const OpenedFile& file, const CheckTarget& destination);

// In the words of the runtime's own message. `with_verdicts` adds those of the fat binaries that are covered.
void print_coverage(const OpenedFile& file, const Coverage& coverage, bool with_verdicts);

}  // namespace hfb::tool
