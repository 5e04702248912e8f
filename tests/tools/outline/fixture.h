// Builds inputs for `hip-fatbin outline`, and looks at what it writes.
#pragma once

#include "tests/tools/binaries/fixture.h"

namespace hfb::test {

// A file in tests/tools/outline/sources.
std::string outline_source(const std::string& name);

// For gcc: "bfd", "lld" or "mold".
Command with_linker(const std::string& linker);
Command with_placement();

class OutlineTest : public BinariesTest {
 protected:
  // Returns `output`.
  std::string outline(const std::string& input, const std::string& output, const Command& flags = {}) const;

  // The names in a folder, sorted.
  Strings files_in(const std::string& folder) const;
  std::uintmax_t size_of(const std::string& file) const { return file_size(project / file); }

  // An object whose kernel adds the square of `number`, for gfx906 and gfx1030.
  std::string unit(int number, const Command& flags = {}) const;

  // The objects that make a program of units. It throws an exception, launches every kernel, and prints their sum.
  Command unit_driver() const;

  // An object that has these bundles in `.hip_fatbin`, and a wrapper for each.
  std::string embed(const std::string& output, const Strings& bundles, const std::string& host = "x86_64-linux") const;

  // The file, and its copies by each strip, none of which may complain.
  Strings with_stripped(const std::string& file) const;

  // "TARGET" for each image, sorted.
  Strings targets_of(const std::string& file) const;
};

}  // namespace hfb::test
