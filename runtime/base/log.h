// Lines on standard error, filtered by HIP_FATBIN_LOG.
#pragma once

#include <string_view>

#include "runtime/base/text.h"

namespace hfb {

enum class LogLevel { off, error, info, debug };

bool log_enabled(LogLevel level);
void write_log(std::string_view message);

// In one write, so that lines from several threads do not mix.
void write_standard_error(std::string_view text);

void log(LogLevel level, const auto&... message) {
  if (log_enabled(level)) write_log(concat(message...));
}

}  // namespace hfb
