// The differences that docs/guides/drop-in.md admits to.
#pragma once

#include <string>
#include <vector>

namespace hfb::test {

struct Difference {
  std::string probe;
  std::string amd;
  std::string ours;
};

// One pattern for probes, with the patterns for the answers in its row. If there are none, any answer will do.
struct Allowance {
  std::string probes;
  std::vector<std::string> amd;
  std::vector<std::string> ours;

  bool admits(const Difference& difference) const;
};

// Reads the tables whose first heading is "Probes". Each code span in a row's first three cells is a pattern, in which
// * and {a,b} mean what they do in a shell. Throws if the fourth cell gives no reason.
std::vector<Allowance> read_allowances(std::string_view page);

}  // namespace hfb::test
