#include "runtime/base/log.h"

#include "runtime/base/settings.h"

namespace hfb {
namespace {

LogLevel configured_level() {
  const std::string name = word_setting("HIP_FATBIN_LOG");
  if (name == "off") return LogLevel::off;
  if (name == "info") return LogLevel::info;
  if (name == "debug") return LogLevel::debug;
  if (!name.empty() && name != "error") {
    write_log(concat("HIP_FATBIN_LOG=", printable(name), " is not one of off, error, info and debug; using error"));
  }
  return LogLevel::error;
}

}  // namespace

bool log_enabled(LogLevel level) {
  static const LogLevel configured = configured_level();
  return level <= configured;
}

void write_log(std::string_view message) { write_standard_error(concat("hip-fatbin: ", message, '\n')); }

}  // namespace hfb
