// The output of `list --json`.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "tools/support/opened_file.h"

namespace hfb::tool {

class JsonListing {
 public:
  JsonListing(bool with_kernels, bool with_sizes);
  ~JsonListing();

  // Prints an error for each image that it reads and finds damaged, and returns whether there was none.
  bool add(const OpenedFile& file);

  std::string text() const;

 private:
  bool with_kernels_, with_sizes_;
  std::unique_ptr<nlohmann::ordered_json> files_;
};

}  // namespace hfb::tool
