// One clang, and the tools of its release.
#pragma once

#include "tools/cc/options.h"

namespace hfb::tool::cc {

class Toolchain {
 public:
  // The clang that the options or HIP_FATBIN_CLANG name, or else the best one that can build all of `targets`.
  static Result<Toolchain> find(const Options& options, const std::vector<TargetId>& targets);

  std::string clang() const { return clang_; }
  int version() const { return version_; }

  // Another tool of the same release, such as "lld". The error says what to install.
  Result<std::string> tool(const std::string& name) const;

  // Absent if there is none. LLVM's own SPIR-V backend then does its work.
  std::optional<Path> translator() const;

  // The folder of ROCm's device libraries, if they exist for this processor and version of code object.
  std::optional<Path> device_libraries(const Options& options, const TargetId& target, unsigned code_object) const;

 private:
  Toolchain(Path clang, int version, std::vector<Path> folders);
  static Result<Toolchain> open(const Path& clang, const Options& options);
  std::optional<Path> find_tool(const std::string& name) const;
  Status check_can_build(const TargetId& target) const;

  Path clang_;
  int version_;
  std::vector<Path> folders_;  // those of -B, then clang's own
};

}  // namespace hfb::tool::cc
