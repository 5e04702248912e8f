#include "tools/cc/build.h"

#include <iostream>

namespace hfb::tool::cc {
namespace {

// Names the source in the symbols of its static kernels and variables. Every pass over a source must use the same one,
// and the same source built with other flags must not.
std::string unit_id(const Input& source, const Options& options) {
  const std::string identity = join(options.flags + Arguments{std::filesystem::absolute(source.text)}, "\n");
  return hex(std::hash<std::string>()(identity));
}

}  // namespace

Status Build::run(const Arguments& command, std::string_view doing) const {
  if (options.verbose) std::cerr << quoted(command) << '\n';
  if (const Status status = run_program(command); !status) {
    return fail(status.error().code, status.error().message, " while ", doing);
  }
  return {};
}

Arguments Build::compiler_for(const Input& source) const {
  // Flags go to every step, so each step finds some that it has no use for.
  Arguments command = {toolchain.clang(), "-Wno-unused-command-line-argument", "-x", source.language};
  const bool is_hip = source.language == "hip";
  const std::string& standard = is_hip || source.language == "c++" ? options.cxx_standard : options.c_standard;
  if (!standard.empty()) command.push_back(standard);
  if (!options.optimization.empty()) command.push_back(options.optimization);
  if (options.has_link_flag("-shared")) command.emplace_back("-fPIC");
  command += {"-isystem", layout.headers, "-idirafter", layout.headers.parent_path()};
  if (is_hip) {
    command += {"-nogpuinc", "--no-offload-new-driver", "-include", layout.headers / "hip/detail/keywords.h"};
    // Clang's driver would keep -cuid from a host-only pass.
    command += {"-fuse-cuid=none", "-Xclang", "-cuid=" + unit_id(source, options)};
    if (options.relocatable) command.emplace_back("-fgpu-rdc");
  }
  return command + options.flags;
}

}  // namespace hfb::tool::cc
