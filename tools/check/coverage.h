// How far one file's fat binaries cover one device.
#pragma once

#include <set>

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
  std::string sibling;  // the processor whose code the device gets from some of them, if it is another

  bool is_damaged() const;
};

// Fat binaries that cannot be read are left out.
Coverage find_coverage(const OpenedFile& file, const CheckTarget& destination);

// Judges the per-target files of one library as a whole. It opens those that have the device's name, or that of its
// generic target, so a sibling's are of no use to it.
class LibraryCoverage {
 public:
  explicit LibraryCoverage(const CheckTarget& destination) : destination_(&destination) {}

  void add(const OpenedFile& file, const TargetId& target);
  Coverage result() const;

 private:
  enum class Weight { for_other_features, suits, rejected, damaged };

  const CheckTarget* destination_;
  std::set<std::string> processors_;
  std::optional<Outcome> decisive_;  // of the first file with the greatest weight
  Weight weight_{};
};

// In the words of the runtime's own message. `with_verdicts` adds those of the fat binaries that are covered.
void print_coverage(const Path& path, const Coverage& coverage, bool with_verdicts);

}  // namespace hfb::tool
