// Runs sources/host.c with the shim, the core or both ahead of a vendor's runtime.
#pragma once

#include "tests/tools/binaries/fixture.h"

namespace hfb::test {

inline std::string forward_source(const std::string& name) {
  return source_path("tests/runtime/forward/sources") / name;
}

inline std::string shim() { return build_path("lib/libhip_fatbin_forward.so"); }
inline std::string core() { return build_path("lib/libhip_fatbin.so"); }
inline Command shim_link_flags() { return {shim(), "-Wl,-rpath," + build_path("lib").string()}; }

class ForwardTest : public BinariesTest {
 protected:
  // The functions of `inputs` can be called without opening a library.
  std::string build_host(const std::string& name = "host", const Command& inputs = {}) const {
    project.step(Command{"g++", "-x", "c", forward_source("host.c"), "-x", "none", "-rdynamic", "-o", name} + inputs);
    return name;
  }

  // ./libregistered.so, whose functions go through the C API.
  void build_lister() const {
    project.step(Command{"gcc", "-shared", "-fPIC", "-I", source_path("include"), forward_source("registered.c"), "-o",
                         "libregistered.so", "-lhsa-runtime64", "-lze_loader"} +
                 runtime_link_flags());
  }

  // `script` is the program and its arguments, parted by spaces. AMD's runtime runs on the simulator.
  Outcome host(std::string_view script, const Strings& preloaded = {}, Environment extra = {}) const {
    extra.insert(environment.begin(), environment.end());
    // Through env, so that only the program itself gets the libraries.
    Command command = {"env", "LD_PRELOAD=" + join(preloaded, ":")};
    for (const std::string_view word : split(script, ' ')) command.emplace_back(word);
    command[2] = project / command[2];
    return run(command, {on_amd_runtime(extra), project / "."});
  }

  // The pack in `folder` whose name has `target` in it.
  Path pack_of(const std::string& folder, std::string_view target = "") const {
    for (const auto& file : std::filesystem::directory_iterator(project / folder)) {
      const Path& path = file.path();
      if (path.extension() == ".hfbpack" && path.filename().string().find(target) != std::string::npos) return path;
    }
    throw std::runtime_error(concat(folder, " has no pack for ", target));
  }

  Environment environment = {{"HIP_FATBIN_CACHE_DIR", project / "cache"}};
};

// For a run that exits with 0, prints `out`, and tells the user `err` among other things.
MATCHER_P2(PrintsAndTells, out, err, concat("prints ", ::testing::PrintToString(out), " and tells ", err)) {
  return arg.ok() && arg.out == out && arg.err.find(err) != std::string::npos;
}

}  // namespace hfb::test
