// How a subcommand ends.
#pragma once

namespace hfb::tool {

// Where several apply, the largest counts.
enum class ExitCode {
  success = 0,
  negative = 1,  // it worked, and the answer is no
  error = 2,
};

}  // namespace hfb::tool
