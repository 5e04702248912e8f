// --keep: which images the named devices would use.
#pragma once

#include <set>

#include "runtime/inspect/forecast.h"
#include "tools/rewrite/payloads.h"

namespace hfb::tool {

class Keep {
 public:
  // With no target, everything is kept.
  static Result<Keep> parse(const std::vector<std::string>& targets);

  // Drops the payload's other images.
  void filter(Payload& payload);

  // Of a library with a file for each processor, which picks by the name alone.
  struct Served {
    std::set<std::string> processors;
    std::vector<std::string> devices_without_code;
  };
  Served serve_from(std::span<const TargetId> targets) const;

  // Both are about the payloads so far. The second is empty unless some fat binary is left with no image.
  std::vector<std::string> warnings() const;
  std::string emptied() const;

 private:
  struct Named {
    std::string name;
    std::vector<CheckTarget> states;  // two if the card decides whether sramecc is on
    bool has_code = false;
    std::string sibling;  // whose code is all that it gets from some fat binary
  };

  std::vector<Named> devices_;
  std::size_t bundles_ = 0;
  std::size_t emptied_ = 0;
  std::size_t payloads_ = 0;
};

}  // namespace hfb::tool
