#include "tests/runtime/programs/hip_project.h"

namespace hfb::test {
namespace {

Environment merged(Environment winner, const Environment& others) {
  winner.insert(others.begin(), others.end());
  return winner;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Toolchain& toolchain) {
  return stream << "clang" << toolchain.version << (toolchain.driver == OffloadDriver::new_driver ? "_new" : "_old");
}

Path program_source(const std::string& name) { return source_path("tests/runtime/programs/sources") / name; }

Command runtime_link_flags() {
  return {"-L" + build_path("lib").string(), "-lhip_fatbin", "-Xlinker", "-rpath=" + build_path("lib").string(),
          "-pthread"};
}

Environment on_amd_runtime(const Environment& extra) {
  return merged(extra, {{"LD_LIBRARY_PATH", build_path("rigs/amd-gpu")},
                        {"SIM_GPUS", "gfx906"},
                        {"XDG_CACHE_HOME", build_path("test-cache")}});
}

Environment on_our_drop_in(const Environment& extra) {
  const std::string path = build_path("lib/hip_fatbin/compat").string() + ":" + build_path("rigs/amd-gpu").string();
  return on_amd_runtime(merged(extra, {{"LD_LIBRARY_PATH", path}}));
}

Command HipProject::clang() const {
  const bool is_new = toolchain_.driver == OffloadDriver::new_driver;
  return Command{toolchain_.clang(), is_new ? "--offload-new-driver" : "--no-offload-new-driver", "-nogpulib", "-O2"} +
         targets;
}

std::string HipProject::step(const Command& command, const Environment& environment) const {
  return must_run(command, {environment, folder_.path()});
}

std::string HipProject::compile(const std::string& source, const std::string& output, const Command& flags,
                                const Environment& environment) const {
  step(clang() +
           Command{"-std=c++17", "-nogpuinc", "-fPIC", "-I", source_path("include"), "-c", program_source(source), "-o",
                   output} +
           flags,
       environment);
  return output;
}

std::string HipProject::device_code(const std::string& source, const std::string& output, const Command& flags) const {
  return compile(source, output, Command{"--cuda-device-only"} + flags);
}

std::string HipProject::link_rdc(const Command& inputs, const std::string& output) const {
  const bool is_final = std::ranges::count(inputs, "-r") + std::ranges::count(inputs, "--emit-static-lib") == 0;
  step(clang() + Command{"-fgpu-rdc", "--hip-link", "-no-hip-rt", "-o", output} + inputs +
       (is_final ? runtime_link_flags() : Command()));
  return output;
}

std::string HipProject::link(const Command& inputs, const std::string& output) const {
  step(Command{"g++", "-std=c++20", "-I", source_path("include"), "-o", output} + inputs + runtime_link_flags());
  return output;
}

std::string HipProject::program(const std::string& source, const Command& flags) const {
  const std::string name = Path(source).stem();
  return link({compile(source, name + ".o", flags)}, name);
}

std::string HipProject::hipcc_program(const std::string& source, const Command& flags) const {
  std::string name = Path(source).stem();
  step(Command{"hipcc", "-std=c++17", "-O2", "--offload-arch=gfx906", program_source(source), "-o", name} + flags);
  return name;
}

Outcome HipProject::run(Command command, const Environment& environment) const {
  command.front() = folder_ / command.front();
  return test::run(command, {merged(environment, on_our_drop_in()), folder_.path()});
}

}  // namespace hfb::test
