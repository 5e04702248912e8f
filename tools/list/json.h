// The output of `list --json`.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "tools/support/opened_file.h"

namespace hfb::tool {

class JsonListing {
 public:
  explicit JsonListing(bool with_kernels);
  ~JsonListing();

  // Prints an error for each image whose kernels are damaged, and returns whether there was none.
  bool add(const OpenedFile& file);

  // All in ASCII, so that no name can act on a terminal.
  std::string text() const;

 private:
  bool with_kernels_;
  std::unique_ptr<nlohmann::ordered_json> files_;
};

}  // namespace hfb::tool
