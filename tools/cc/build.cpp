#include "tools/cc/build.h"

#include <cstdlib>
#include <iostream>

#include "runtime/base/settings.h"
#include "tools/cc/response_files.h"

namespace hfb::tool::cc {
namespace {

// Linux grants at least twice this to the arguments and the environment together.
constexpr std::size_t kLongestCommand = std::size_t{64} << 10;

// The program, and the flags that lld and clang look for before they read a response file.
constexpr std::ptrdiff_t kWordsKeptOnTheLine = 3;

// Clang searches -I and CPATH before our headers, and a project names ROCm's folder there for its libraries. A folder
// that is also given as a system folder is searched only in that place, which is after ours.
Arguments behind_our_headers(const Options& options) {
  std::vector<Path> folders = options.include_folders;
  const std::string more = setting("CPATH").value_or("");
  for (const std::string_view folder : split(more, ':')) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  Arguments flags;
  for (const Path& folder : folders) {
    std::error_code absent;
    // That one is a system folder already, and moving it would break the standard library's #include_next.
    if (exists(folder / "hip/hip_runtime_api.h", absent) && !equivalent(folder, "/usr/include", absent)) {
      flags += {"-isystem", folder};
    }
  }
  return flags;
}

}  // namespace

Status give_tools_a_folder(Scratch& scratch) {
  const Path folder = scratch.file("tools");
  HFB_CHECK(create_folder(folder));
  setenv("TMPDIR", folder.c_str(), 1);
  return {};
}

Status Build::run(const Arguments& command, std::string_view doing) const {
  if (options.verbose) std::cerr << quoted(command) << '\n';
  Arguments words = command;
  if (join(words, " ").size() > kLongestCommand && std::ssize(words) > kWordsKeptOnTheLine) {
    const Path file = scratch.file("arguments");
    HFB_CHECK(write_file(file, as_bytes(response_file_text({words.begin() + kWordsKeptOnTheLine, words.end()}))));
    words.resize(kWordsKeptOnTheLine);
    words.push_back("@" + file.native());
  }
  if (const Status status = run_program(words, piped_source); !status) {
    return fail(status.error().code, status.error().message, " while ", doing);
  }
  return {};
}

Arguments Build::compiler_for(const Input& source) const {
  // Flags go to every step, so each step finds some that it has no use for.
  Arguments command = {toolchain.clang(), "-Wno-unused-command-line-argument", "-x", source.language};
  command.push_back(piped_source.empty() ? source.text : "-");
  const bool is_cxx = source.is_hip() || source.language.find("c++") != std::string::npos;
  const std::string& standard = is_cxx ? options.cxx_standard : options.c_standard;
  if (!standard.empty()) command.push_back(standard);
  if (!options.optimization.empty()) command.push_back(options.optimization);
  if (options.has_link_flag("-shared")) command.emplace_back("-fPIC");
  command +=
      Arguments{"-isystem", layout.headers, "-idirafter", layout.headers.parent_path()} + behind_our_headers(options);
  if (source.is_hip()) {
    command += {"-nogpuinc", "--no-offload-new-driver",        "-include", layout.headers / "hip/detail/keywords.h",
                "-isystem",  layout.headers / "hip/detail/x86"};
    // Clang's driver would keep -cuid from a host-only pass.
    command += {"-fuse-cuid=none", "-Xclang", "-cuid=" + (unit_id.empty() ? "0" : unit_id)};
    if (options.relocatable) command.emplace_back("-fgpu-rdc");
  }
  // Clang would record its own command, which names the scratch folder.
  if (options.records_in_debug_info) command += {"-Xclang", "-dwarf-debug-flags", "-Xclang", options.command_line};
  if (options.records_in_section) command += {"-Xclang", "-record-command-line", "-Xclang", options.command_line};
  return command + options.flags;
}

}  // namespace hfb::tool::cc
