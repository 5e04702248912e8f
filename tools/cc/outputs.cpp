#include "tools/cc/outputs.h"

#include "tools/support/output_file.h"
#include "tools/support/process.h"

namespace hfb::tool::cc {

bool is_stream(const Path& path) {
  std::error_code absent;
  return path == "-" || is_other(status(path, absent));
}

Status deliver(const Path& path, Bytes content) {
  if (is_stream(path)) return write_to_stream(path, content);
  HFB_TRY(const Path file, behind_links(path));
  return replace_file(file, content);
}

Status SharedOutputs::append(const Path& path, const std::string& text) {
  return deliver(path, as_bytes(is_stream(path) ? text : written_[path] += text));
}

PendingOutput::~PendingOutput() {
  std::error_code ignored;
  if (path_.native() != "-" && is_regular_file(symlink_status(path_, ignored))) remove(path_, ignored);
}

}  // namespace hfb::tool::cc
