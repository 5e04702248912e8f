// --keep: which images the named devices would use.
#pragma once

#include "runtime/inspect/forecast.h"
#include "tools/outline/payloads.h"

namespace hfb::tool {

class Keep {
 public:
  // With no target, everything is kept.
  static Result<Keep> parse(const std::vector<std::string>& targets);

  // Drops the payload's other images.
  void filter(Payload& payload);

  // About the payloads so far.
  std::vector<std::string> warnings() const;

 private:
  struct Named {
    std::string name;
    std::vector<CheckTarget> states;  // two if the card decides whether sramecc is on
    bool has_code = false;
  };

  std::vector<Named> devices_;
  std::size_t bundles_ = 0;
  std::size_t emptied_ = 0;
  std::size_t payloads_ = 0;
};

}  // namespace hfb::tool
